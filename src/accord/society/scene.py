"""What one player may know at one moment. It is all that a player is ever handed."""

from dataclasses import dataclass

from accord.language.session import Session
from accord.language.spans import Span
from accord.society.games import SocialGame


@dataclass(frozen=True)
class Entry:
    """A line of the board, a private message or a thought. The table sets all but the text."""

    kind: str
    round: int
    """Introductions are round 0."""
    author: int | None
    audience: tuple[int, ...] | None = None
    """None for the public board."""
    text: str = ""
    recipient: int | None = None
    amount: int | None = None
    payoff: float | None = None


@dataclass(frozen=True)
class Scene:
    game: SocialGame
    seats: int
    seat: int
    round: int
    stance: str
    entries: tuple[Entry, ...]
    seed: int
    span: Span
    session: Session
