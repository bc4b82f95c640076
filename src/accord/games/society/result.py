"""What a game in a society came to."""

from dataclasses import dataclass, field
from typing import Any

from accord.core.events import Event, to_json


@dataclass(frozen=True)
class SocietyResult:
    game: str
    agents: tuple[str, ...]
    seed: int
    payoffs: tuple[float, ...] | None
    """Over the whole game. None if the vote, or every round, was void."""
    contributions: tuple[tuple[int, ...] | None, ...]
    """By round and seat. A round in which a player made no move is void, and None."""
    states: tuple[tuple[str | None, ...], ...]
    """By round and seat, where thoughts are compressed."""
    votes: tuple[str | None, ...]
    winner: str | None
    """None for a tie or a void vote."""
    calls: int
    tokens: int
    failures: int
    """Replies that stayed unusable, of players and of their sub-agents."""
    events: tuple[Event, ...] = field(repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        summary: dict[str, Any] = to_json({k: v for k, v in vars(self).items() if k != "events"})
        return {**summary, "events": [event.to_dict() for event in self.events]}
