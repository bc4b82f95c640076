"""What is measured of one negotiation. docs/reference/studies.md defines each column."""

from typing import Any

import numpy as np

from accord.analysis.bargaining import TOLERANCE
from accord.analysis.summary import frontier_of
from accord.api.negotiation import Result
from accord.core.capabilities import HasGoals, Hypothesised
from accord.core.events import EventLog, goal_beliefs
from accord.core.trial import ColumnType

_FOR_EACH_SEAT = ("utility", "gain", "mediator_gain", "belief_correct")
_COMMUNICATION = ("steps", "proposal_units", "arguments", "argument_units")


def columns(seats: int, is_argued: bool) -> dict[str, ColumnType]:
    by_seat = (f"{name}_{seat}" for name in _FOR_EACH_SEAT for seat in range(seats))
    numbers = (*by_seat, "belief_chance", "cost", "frontier_distance", "share_of_mediator")
    return {
        "game": "int",
        "outcome": "text",
        "rounds": "int",
        **dict.fromkeys(numbers, "float"),
        **dict.fromkeys(_COMMUNICATION if is_argued else (), "int"),
    }


def measure(result: Result) -> dict[str, Any]:
    goals = result.domain.goals if isinstance(result.domain, HasGoals) else None
    beliefs = _final_beliefs(result.log) if goals else {}
    measured: dict[str, Any] = {
        "outcome": result.outcome,
        "rounds": len(result.offers),
        "cost": result.cost,
        "belief_chance": _chance(result) if goals else None,
        "frontier_distance": _frontier_distance(result),
        "share_of_mediator": result.share_of_mediator,
        **(result.communication or {}),
    }
    for seat, gain in enumerate(result.gains):
        measured[f"utility_{seat}"] = result.utilities[seat]
        measured[f"gain_{seat}"] = gain
        measured[f"mediator_gain_{seat}"] = result.mediator and result.mediator.gains[seat]
        if goals and seat in beliefs:
            measured[f"belief_correct_{seat}"] = _correctness(beliefs[seat], goals[1 - seat])
    return measured


def _chance(result: Result) -> float | None:
    view = result.domain.view(0)
    return 1 / len(view.hypotheses.names) if isinstance(view, Hypothesised) else None


def _final_beliefs(log: EventLog) -> dict[int | None, dict[str, float]]:
    return {event.actor: goals for event in log if (goals := goal_beliefs(event))}


def _correctness(beliefs: dict[str, float], truth: str) -> float:
    """A tie for the top earns a share, so that uniform beliefs score exactly chance."""
    top = max(beliefs.values())
    likeliest = [goal for goal, belief in beliefs.items() if belief >= top - TOLERANCE]
    return (truth in likeliest) / len(likeliest)


def _frontier_distance(result: Result) -> float | None:
    frontier = frontier_of(result.domain)
    if frontier is None:
        return None
    gaps = frontier.utilities.T - result.undiscounted_utilities
    return float(np.sqrt((gaps**2).sum(axis=1).min()))
