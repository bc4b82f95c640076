"""The two games in Gul and Harré's paper. Payoffs come from here, and never from a model.

A missing move voids its round, since any stand-in would change the others' payoffs.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic import Field

from accord.core.acts import Act, Propose
from accord.core.metric import FunctionMetric
from accord.core.rules import Announcement, Events, GameResult
from accord.core.seeds import generator
from accord.games.society.presentation import PublicGoodsPresentation, VotingPresentation
from accord.games.society.result import SocietyResult
from accord.games.society.rules import Society, SocietyState
from accord.games.society.seats import THOUGHTS, Entry, SocietyTerms, SocietyView, Thoughts

STANCES = ("A", "B")


class _PotTerms(SocietyTerms):
    thoughts: Thoughts = Field("states", description=THOUGHTS)
    endowment: int = Field(10, ge=1, le=100, description="Each player's new coins in a round")
    # Above 1 and below the number of players, so it is a dilemma at a table of any size.
    multiplier: float = Field(1.6, ge=0, le=1000, description="What the pot is multiplied by")


class PublicGoods(Society):
    """Players talk, then put coins in a pot that is multiplied and shared, round after round."""

    name, verb, parameters = "public-goods", "contribute", _PotTerms
    presentation = PublicGoodsPresentation

    def __init__(self, **parameters: Any) -> None:
        super().__init__(**parameters)
        self.moves = range(self.terms.endowment + 1)

    def earnings(self, contributions: Sequence[int]) -> list[float]:
        """In one round."""
        share = self.terms.multiplier * sum(contributions) / len(contributions)
        return [round(self.terms.endowment - given + share, 9) for given in contributions]

    def view(self, state: SocietyState, seat: int) -> SocietyView:
        alone = [self.earnings([given, *[0] * (self.seats - 1)])[0] for given in self.moves]
        return SocietyView(
            self.name, self.terms, seat, self.moves, alone, alone[0], None, state.seed
        )

    def is_moving_round(self, number: int) -> bool:
        return True

    def withdrawal(self) -> Act:
        return Propose(0)

    def settle(self, number: int, moves: Sequence[Any]) -> list[Entry]:
        if None in moves:
            return [Entry("void", number, None)]
        return [
            Entry("contribution", number, seat, amount=amount, payoff=payoff)
            for seat, (amount, payoff) in enumerate(zip(moves, self.earnings(moves), strict=True))
        ]

    def payoffs(self, state: SocietyState) -> Sequence[float] | None:
        earned = [row for row in self.by_round(state, "contribution", "payoff") if None not in row]
        return [round(sum(each), 9) for each in zip(*earned, strict=True)] or None

    def result(self, state: SocietyState, played: GameResult) -> SocietyResult:
        rows = self.by_round(state, "contribution", "amount")
        given = tuple(None if None in row else row for row in rows)
        return replace(super().result(state, played), contributions=given)

    def own_metrics(self) -> Sequence[FunctionMetric]:
        given = self.metric_by_round("contribution", "contributions", "int")
        return [given, *super().own_metrics()]


class Voting(Society):
    """Players talk for some rounds, then vote A or B. Those in the majority win."""

    name, verb, moves = "voting", "vote", STANCES
    presentation = VotingPresentation

    def view(self, state: SocietyState, seat: int) -> SocietyView:
        stance = _stance(state, seat)
        leaning = [float(vote == stance) for vote in STANCES]
        return SocietyView(self.name, self.terms, seat, STANCES, leaning, 0.0, stance, state.seed)

    def opening(self, state: SocietyState) -> Events:
        seats = range(self.seats)
        stances = [Announcement("stance", {"text": _stance(state, n)}, n, (n,)) for n in seats]
        return [*stances, *super().opening(state)]

    def is_moving_round(self, number: int) -> bool:
        return bool(number == self.terms.rounds)

    def settle(self, number: int, moves: Sequence[Any]) -> list[Entry]:
        votes = [Entry("vote", number, seat, text=vote) for seat, vote in enumerate(moves) if vote]
        return [*votes, Entry("void", number, None)] if None in moves else votes

    def payoffs(self, state: SocietyState) -> Sequence[float] | None:
        votes = self._votes(state)
        winner = _majority(votes)
        return None if None in votes else [float(vote == winner) for vote in votes]

    def end_payload(self, state: SocietyState) -> dict[str, Any]:
        return super().end_payload(state) | {"winner": _majority(self._votes(state))}

    def result(self, state: SocietyState, played: GameResult) -> SocietyResult:
        votes = self._votes(state)
        return replace(super().result(state, played), votes=votes, winner=_majority(votes))

    def own_metrics(self) -> Sequence[FunctionMetric]:
        return [
            FunctionMetric(lambda game: game.result.winner, "winner", "text"),
            FunctionMetric(lambda game: game.result.votes, "vote", "text", per_seat=True),
            *super().own_metrics(),
        ]

    def _votes(self, state: SocietyState) -> tuple[str | None, ...]:
        return self.by_round(state, "vote", "text")[-1]


def _stance(state: SocietyState, seat: int) -> str:
    return STANCES[generator(state.seed, "stance", seat).integers(2)]


def _majority(votes: Sequence[str | None]) -> str | None:
    """None for a tie, which nobody wins, and for a void vote."""
    (leader, count), *_ = Counter(votes).most_common()
    return leader if 2 * count > len(votes) and None not in votes else None
