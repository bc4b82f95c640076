"""Load files in, schedules out: buildings negotiate their shares of a grid connection."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
