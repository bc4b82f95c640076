"""What a game in a society came to, read from its events."""

from dataclasses import dataclass, field
from typing import Any

from accord.core.events import Event, to_json
from accord.language.spans import usage
from accord.society.games import PublicGoods, SocialGame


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


def result_of(game: SocialGame, seed: int, events: tuple[Event, ...]) -> SocietyResult:
    agents, end = tuple(events[0].payload["agents"]), events[-1].payload
    seats, rounds = range(len(agents)), range(1, game.rounds + 1)
    said = {(e.kind, e.payload.get("round"), e.actor): e.payload for e in events}

    def row(kind: str, number: int, key: str) -> tuple[Any, ...]:
        return tuple(said.get((kind, number, seat), {}).get(key) for seat in seats)

    is_pooled = isinstance(game, PublicGoods)
    given = [row("contribution", number, "amount") for number in rounds] if is_pooled else []
    return SocietyResult(
        game=game.name,
        agents=agents,
        seed=seed,
        payoffs=end["payoffs"] and tuple(end["payoffs"]),
        contributions=tuple(None if None in amounts else amounts for amounts in given),
        states=tuple(row("thought", n, "text") for n in rounds if game.thoughts == "states"),
        votes=() if is_pooled else row("vote", game.rounds, "text"),
        winner=end.get("winner"),
        events=events,
        **usage((event.kind, event.payload) for event in events),
    )
