"""Agents that negotiate and reason about other minds.

The names that this package and `accord.dialogue`, `.energy`, `.gdl` and `.studies` export are
public, and no others. `__init__.pyi` lists them. Each loads on first use, so that importing the
package costs nothing.
"""

import lazy_loader

from accord._version import __version__ as __version__

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
