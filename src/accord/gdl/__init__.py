"""Games in the Game Description Language. This package knows nothing of negotiation."""

from typing import TYPE_CHECKING

from accord.core.exports import lazily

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
__all__, __getattr__, __dir__ = lazily(__name__, _EXPORTS)
