"""How well negotiators' opponent models rank the deals, at the end of a game and during it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol, Self

import numpy as np

from accord.core.acts import Act
from accord.core.arrays import Floats
from accord.core.capabilities import CommonParts, is_listed
from accord.core.domain import Domain, View
from accord.core.errors import InputError
from accord.core.isolation import Copier
from accord.core.negotiator import Context, Negotiator, Turn
from accord.core.origins import is_built_in
from accord.core.seating import Agent
from accord.core.seeds import SeededGlobals, generator
from accord.games.result import Result

PERCENTS = range(10, 101, 10)
"""The times at which a tracked model is read."""
MAX_DEALS = 10_000
"""A model is asked about a sample of this size, where there are more."""

Accuracies = tuple[float | None, ...]
"""For each seat, or None for one whose model ranks nothing."""


class Examiner:
    """Compares opponent models with the true utilities of one domain."""

    def __init__(self, domain: Domain[Any]) -> None:
        self._domain = domain

    def accuracies(self, agents: Sequence[Agent]) -> Accuracies:
        return tuple(self.accuracy(agent, seat) for seat, agent in enumerate(agents))

    def accuracy(self, agent: Agent, seat: int) -> float | None:
        """(1 + Kendall's tau-b) / 2, as a mean over the partners that the agent can rank for."""
        model = getattr(agent.negotiator, "estimate_utilities", None)
        if model is None or getattr(model, "__func__", None) is Negotiator.estimate_utilities:
            return None
        from scipy.stats import kendalltau

        deals, truths = self.sample
        taus = []
        for partner, truth in enumerate(truths):
            if partner == seat or not deals:
                continue
            with SeededGlobals(0):  # Its draws must not move the game's.
                own = list(deals) if is_built_in(agent.negotiator) else Copier().copy(deals)
                estimates = model(partner, own)
            if estimates is not None:
                estimates = checked_estimates(estimates, agent.name, len(deals))
                taus.append(kendalltau(estimates, truth).statistic)
        ranked = [tau for tau in taus if not np.isnan(tau)]
        return (1 + float(np.mean(ranked))) / 2 if ranked else None

    @cached_property
    def sample(self) -> tuple[list[Any], Floats]:
        """Deals, and their utilities indexed [seat, deal], in which rounding breaks no tie."""
        domain, rng = self._domain, generator(0, "opponent models")
        view = domain.view(0)
        deals: list[Any] = []
        if is_listed(domain):
            count = len(domain.deals)
            kept = rng.choice(count, min(count, MAX_DEALS), replace=False)
            deals = [domain.deals[index] for index in kept.tolist()]
            return deals, np.asarray(domain.utilities, dtype=float)[:, kept].round(12)
        if isinstance(view, CommonParts):
            sizes = [len(part.values) for part in view.parts]
            for codes in rng.integers(sizes, size=(MAX_DEALS, len(sizes))).tolist():
                with suppress(InputError):  # A hard constraint forbids it.
                    deals.append(domain.parse_deal(view.decode(codes)))
        truths = [[domain.utility(seat, deal) for deal in deals] for seat in range(domain.seats)]
        return deals, np.array(truths, dtype=float).round(12)


def checked_estimates(estimates: Any, name: str, count: int) -> Floats:
    with suppress(TypeError, ValueError):
        numbers: Floats = np.asarray(estimates, dtype=float)
        if numbers.shape == (count,) and not np.isnan(numbers).any():
            return numbers
    raise InputError(
        f"The opponent model of {name} must give a number for each of the {count:,} deals, "
        "and no NaN."
    )


class Readings(Protocol):
    """The accuracies of one game's opponent models."""

    @property
    def final(self) -> Accuracies: ...

    @property
    def by_time(self) -> Mapping[int, Accuracies]:
        """For each of PERCENTS."""


@dataclass(frozen=True)
class _Taken:
    final: Accuracies
    by_time: Mapping[int, Accuracies]


class TrackedResult(Result):
    """A result that also says how accurate the opponent models were."""

    readings: Readings

    @classmethod
    def of(cls, result: Result, readings: Readings) -> Self:
        tracked = object.__new__(cls)
        vars(tracked).update(vars(result), readings=readings)
        return tracked


class Tracker:
    """Reads the opponent models of one game as it goes."""

    def seat(self, domain: Domain[Any], agents: Sequence[Agent]) -> list[Agent]:
        """The agents to play in their place."""
        self._examiner, self._agents = Examiner(domain), agents
        # By identity, so that the episode still sees a negotiator that is seated twice.
        tracked = {id(agent.negotiator): _Tracked(agent, self._examiner) for agent in agents}
        self._tracked = [tracked[id(agent.negotiator)] for agent in agents]
        return [replace(a, negotiator=each) for a, each in zip(agents, self._tracked, strict=True)]

    def readings(self) -> Readings:
        """Once the game is over. A time that it did not reach has the final accuracy."""
        final = self._examiner.accuracies(self._agents)
        seats = list(zip(self._tracked, final, strict=True))
        by_time = {
            percent: tuple(each.readings.get(percent, last) for each, last in seats)
            for percent in PERCENTS
        }
        return _Taken(final, by_time)


class _Tracked(Negotiator):
    """A negotiator whose model is read after its first move from each time on."""

    def __init__(self, agent: Agent, examiner: Examiner) -> None:
        assert agent.negotiator is not None
        self._agent, self._examiner = agent, examiner
        self.__wrapped__ = inner = agent.negotiator
        self.needs, self.protocol = inner.needs, inner.protocol
        self.most_seats, self.uses_model = inner.most_seats, inner.uses_model
        self.readings: dict[int, float | None] = {}

    def start(self, view: View[Any], context: Context) -> None:
        self.__wrapped__.start(view, context)

    def observe(self, seat: int, act: Act) -> None:
        self.__wrapped__.observe(seat, act)

    def act(self, turn: Turn) -> Act:
        act = self.__wrapped__.act(turn)
        passed = (percent for percent in PERCENTS if percent / 100 <= turn.time)
        if due := [percent for percent in passed if percent not in self.readings]:
            self.readings |= dict.fromkeys(due, self._examiner.accuracy(self._agent, turn.seat))
        return act
