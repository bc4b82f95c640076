"""The built-in metrics, which make the columns of a study's rows. Rules may add their own."""

from collections.abc import Sequence

import numpy as np

from accord.analysis.bargaining import TOLERANCE
from accord.analysis.summary import frontier_of
from accord.core.capabilities import HasGoals, Hypothesised
from accord.core.events import goal_beliefs
from accord.core.metric import FunctionMetric, entries_of, metric
from accord.core.trial import Record
from accord.language.spans import USAGE_COLUMNS, usage


@metric("text")
def outcome(game: Record) -> str:
    """Agreement, withdrawal or timeout."""
    return str(game.result.outcome)


@metric("int")
def rounds(game: Record) -> int:
    """The offers made."""
    return len(game.result.offers)


@metric(per_seat=True)
def utility(game: Record) -> Sequence[float]:
    """Each seat's utility, discounted, and before the cost of the offers."""
    return tuple(game.result.utilities)


@metric(per_seat=True)
def gain(game: Record) -> Sequence[float]:
    """Each seat's utility over its reservation value."""
    return tuple(game.result.gains)


@metric(per_seat=True)
def mediator_gain(game: Record) -> Sequence[float]:
    """The gain that the Nash mediator gives each seat."""
    return tuple(game.result.mediator.gains) if game.result.mediator else ()


@metric(per_seat=True)
def belief_correct(game: Record) -> dict[int, float]:
    """Whether the goal that a seat believed most at its last turn is its partner's."""
    if not isinstance(domain := game.result.domain, HasGoals) or not domain.goals:
        return {}
    last = {event.actor: goals for event in game.events if (goals := goal_beliefs(event))}
    return {
        seat: _correctness(last[seat], domain.goals[1 - seat]) for seat in (0, 1) if seat in last
    }


@metric()
def belief_chance(game: Record) -> float | None:
    """The chance of guessing the partner's goal."""
    if not isinstance(domain := game.result.domain, HasGoals) or not domain.goals:
        return None
    view = game.result.domain.view(0)
    return 1 / len(view.hypotheses.names) if isinstance(view, Hypothesised) else None


@metric()
def cost(game: Record) -> float:
    """What the offers cost each seat."""
    return float(game.result.cost)


@metric()
def frontier_distance(game: Record) -> float | None:
    """From the outcome to the nearest Pareto-optimal deal, in undiscounted utility."""
    frontier = frontier_of(game.result.domain)
    if frontier is None:
        return None
    gaps = frontier.utilities.T - game.result.undiscounted_utilities
    return float(np.sqrt((gaps**2).sum(axis=1).min()))


@metric()
def share_of_mediator(game: Record) -> float | None:
    """The joint gain over the Nash mediator's."""
    share: float | None = game.result.share_of_mediator
    return share


@metric(per_seat=True)
def payoff(game: Record) -> Sequence[float]:
    """Each seat's, in a game with its own rules."""
    return tuple(game.result.payoffs or ())


def _usage(name: str) -> FunctionMetric:
    def total(game: Record) -> int:
        return usage((event.kind, event.payload) for event in game.events)[name]

    return FunctionMetric(total, name, "int")


def _correctness(beliefs: dict[str, float], truth: str) -> float:
    """A tie for the top earns a share, so that uniform beliefs score exactly chance."""
    top = max(beliefs.values())
    likeliest = [goal for goal, belief in beliefs.items() if belief >= top - TOLERANCE]
    return (truth in likeliest) / len(likeliest)


NEGOTIATION = (
    *(outcome, rounds, utility, gain, mediator_gain, belief_correct),
    *(belief_chance, cost, frontier_distance, share_of_mediator),
)
USAGE = tuple(map(_usage, USAGE_COLUMNS))
calls, tokens, failures = USAGE
USAGE_IF_ANY = entries_of("usage", USAGE_COLUMNS)
"""As a negotiation counts them: null where no model was called."""
