"""Games in which players talk and then vote or contribute."""

from collections.abc import Sequence

from accord.api.names import GAMES, PLAYERS
from accord.core.errors import InputError
from accord.core.seeds import seeded_globals
from accord.language.model import gather_all
from accord.language.session import run_sync
from accord.society.games import SocialGame
from accord.society.outcome import SocietyResult
from accord.society.table import Seated, Table


def play_society(game: str, agents: Sequence[str], seed: int = 0) -> SocietyResult:
    """Play "public-goods" or "voting", with a spec string for the game and for each seat."""
    rules = GAMES.build(game)
    seated(agents)  # Imports users' modules now, so that importing cannot move the seed.
    with seeded_globals(seed):
        return play_side_by_side(rules, seated(agents), [seed])[0]


def seated(agents: Sequence[str]) -> Seated:
    if isinstance(agents, str) or not all(isinstance(agent, str) for agent in agents):
        raise InputError('Give a list with a spec for each seat, such as ["llm", "free-rider"].')
    return [(agent, PLAYERS.build(agent)) for agent in agents]


def play_side_by_side(
    game: SocialGame, players: Seated, seeds: Sequence[int]
) -> list[SocietyResult]:
    """Independent games, whose calls share batches."""
    return run_sync(
        lambda session: gather_all([Table(game, players, seed, session).play() for seed in seeds])
    )
