"""An agent that keeps a mental-state graph, and ranks what to say and do by it."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
