"""Quicker ways to the same results, for what NegMAS negotiators do most.

They lean on private names of the pinned NegMAS versions. The tests play each kind of negotiator
with them and in a plain SAOMechanism, and compare every offer.
"""

import copy
import random
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Any

from negmas.outcomes import DiscreteCartesianOutcomeSpace
from negmas_genius_agents.utils import SortedOutcomeSpace

from accord.agents.negmas.outcomes import Outcome
from accord.agents.negmas.random_streams import RandomStreams


class QuickGrid(DiscreteCartesianOutcomeSpace):  # type: ignore[misc]
    @cached_property
    def _choices(self) -> list[tuple[Sequence[Any], int, int]]:
        columns = (list(issue.all) for issue in self.issues)
        return [(values, len(values), len(values).bit_length()) for values in columns]

    def random_outcome(self) -> Outcome:
        """The draws of `random.choice`, without its calls. AgentK asks a thousand times a turn."""
        outcome, draw = [], random.getrandbits
        for values, count, bits in self._choices:
            code = draw(bits)
            while code >= count:
                code = draw(bits)
            outcome.append(values[code])
        return tuple(outcome)


@cache
def with_quick_ufun(agent_class: Any) -> type[Any]:
    """NegMAS runs an import statement each time that a negotiator reads `self.ufun`."""
    ufun = agent_class.ufun.getter(lambda agent: agent._preferences)
    return type(agent_class.__name__, (agent_class,), {"ufun": ufun})


class Rankings:
    """The outcomes by utility, which nearly every negotiator sorts before its first move.

    Each is sorted once, off the game's stream, so that the first game is like any other.
    """

    def __init__(self, plain_ufun: Callable[[], Any]) -> None:
        self._plain_ufun = plain_ufun
        self._sorted: dict[tuple[Any, ...], dict[str, Any]] = {}

    def restore(self, inverter: Any) -> None:
        """Give an inverter what its `init` would work out. Its cursor stays its own."""
        options = ("levels", "max_cache_size", "rational_only", "_eps", "_rel_eps")
        key = type(inverter), *(getattr(inverter, option) for option in options)
        if key not in self._sorted:
            model = copy.copy(inverter)
            model._ufun = RandomStreams(0).run(self._plain_ufun)
            RandomStreams(0).run(model.init)
            self._sorted[key] = {name: getattr(model, name) for name in _SORTED_FIELDS}
        vars(inverter).update(self._sorted[key])

    @cached_property
    def _bids(self) -> tuple[Any, list[Any]]:
        ufun = RandomStreams(0).run(self._plain_ufun)
        bids = RandomStreams(0).run(lambda: list(SortedOutcomeSpace(ufun).outcomes))
        return ufun.invert()._genius_sorted, bids

    def prepare(self, ufun: Any) -> None:
        """Before an ANAC agent starts: it looks here for an order with the ties already broken."""
        ufun.invert()._genius_sorted = self._bids[0]

    def share_bids(self, agent: Any) -> None:
        """After it starts: its own lazy list walks through every outcome for each slice."""
        for field in vars(agent).values():
            if (
                isinstance(field, SortedOutcomeSpace)
                and field.ufun is agent.ufun
                and field.outcomes
            ):
                field._outcomes = self._bids[1]


_SORTED_FIELDS = (
    *("outcomes", "utils", "_near_range", "_last_rational", "_initialized"),
    *("_worst", "_best", "_min", "_max", "_range", "_offset"),
)
