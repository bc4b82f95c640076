"""Games in the Game Description Language. This package knows nothing of negotiation."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from accord.gdl.game import Game as Game
    from accord.gdl.game import RulesError as RulesError
    from accord.gdl.loading import load as load
    from accord.gdl.loading import loads as loads
    from accord.gdl.search import Value as Value
    from accord.gdl.search import explore as explore
    from accord.gdl.search import solve as solve

_EXPORTS = {
    "game": ("Game", "RulesError"),
    "loading": ("load", "loads"),
    "search": ("Value", "explore", "solve"),
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'accord.gdl' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"accord.gdl.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
