"""Many days, each traded on its own, added up."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np

from accord.api.names import NEGOTIATORS, uses_model
from accord.core import workers
from accord.core.arrays import Floats
from accord.core.specs import name_of
from accord.energy.comparison import Comparison, share_removed
from accord.energy.day import Day
from accord.energy.meeting import Talks
from accord.energy.service import TOLERANCE_KWH
from accord.energy.trading import Trading

_BUILDING_DAYS_FOR_A_PROCESS = 200
"""Less work than this does not repay the start of a process."""


@dataclass(frozen=True, eq=False)
class DayRecord:
    """What is kept of a day: a year of negotiations would fill the memory."""

    day: str
    by_period: dict[str, Floats]
    """Columns of kWh, each indexed [building, period]."""
    settlement: Floats
    comparison: Comparison
    unmet_mediator_kwh: float
    negotiations: int
    agreed: bool
    mediator_agreed: bool
    kwh_above_pools: float
    hours_above_limit: int
    kwh_above_limit: float

    def to_json(self) -> dict[str, Any]:
        before, after = self.comparison.standing_rights, self.comparison.negotiated
        return {
            "day": self.day,
            "allocation_kwh": self.by_period["allocation_kwh"].tolist(),
            "unmet_kwh": {"before": before.tolist(), "after": after.tolist()},
            "unmet_optimum_kwh": self.comparison.optimum,
        }


def record(day: Day) -> DayRecord:
    return DayRecord(
        day=day.loads.day,
        by_period={
            "demand_kwh": np.array([demand.total for demand in day.demands]),
            "right_kwh": day.before.allocation,
            "allocation_kwh": day.after.allocation,
            "unmet_before_kwh": day.before.unmet_by_period,
            "unmet_after_kwh": day.after.unmet_by_period,
        },
        settlement=day.trading.settlement,
        comparison=day.comparison,
        unmet_mediator_kwh=float(day.mediated.unmet.sum()),
        negotiations=len(day.trading.meetings),
        agreed=day.trading.deals > 0,
        mediator_agreed=day.mediation.deals > 0,
        kwh_above_pools=day.kwh_above_pools,
        hours_above_limit=len(day.slots_above_limit),
        kwh_above_limit=day.kwh_above_limit,
    )


@dataclass(frozen=True)
class Totals:
    records: Sequence[DayRecord]
    days_left_out: Mapping[str, str]

    @cached_property
    def comparison(self) -> Comparison:
        total: Comparison = reduce(operator.add, (each.comparison for each in self.records))
        return total

    @cached_property
    def summary(self) -> dict[str, Any]:
        def total(field: str) -> Any:
            return sum(getattr(each, field) for each in self.records)

        comparison, daily = self.comparison, [each.comparison for each in self.records]
        before, after = float(comparison.standing_rights.sum()), float(comparison.negotiated.sum())
        return {
            "days": len(self.records),
            "days_short": sum(bool(each.standing_rights.sum() > TOLERANCE_KWH) for each in daily),
            "negotiations": total("negotiations"),
            "agreements": total("agreed"),
            "mediator_agreements": total("mediator_agreed"),
            "unmet_before_kwh": before,
            "unmet_after_kwh": after,
            "unmet_mediator_kwh": total("unmet_mediator_kwh"),
            "unmet_kwh": {"before": comparison.standing_rights, "after": comparison.negotiated},
            "settlement_kwh": total("settlement"),
            "share_removed": share_removed(before, after),
            "mediator_share_removed": share_removed(before, total("unmet_mediator_kwh")),
            "comparison": comparison.to_json(),
            "share_of_optimum": comparison.share_of_optimum,
            "kwh_above_pools": total("kwh_above_pools"),
            "hours_above_limit": total("hours_above_limit"),
            "kwh_above_limit": total("kwh_above_limit"),
            "days_left_out": self.days_left_out,
            "by_day": self.records,
        }


def add_up(
    days: Sequence[Day], shown: Day, left_out: Mapping[str, str], jobs: int | None
) -> Totals:
    """`shown` has been traded already, and stands for its date if that is among the days."""
    others = [day for day in days if day.loads.day != shown.loads.day]
    work = sum(day.unmet_kwh > TOLERANCE_KWH for day in others) * shown.terms.buildings
    processes = min(
        jobs or workers.usable_cores(), work // _BUILDING_DAYS_FOR_A_PROCESS, len(others)
    )
    if processes > 1 and _is_self_contained(shown.talks):
        parts = workers.run(_records, [(others[first::processes],) for first in range(processes)])
    else:
        parts = [_records(others)]
    by_date = {each.day: each for part in [*parts, [record(shown)]] for each in part}
    return Totals([by_date[day.loads.day] for day in days], left_out)


def _records(days: Sequence[Day]) -> list[DayRecord]:
    """Each from a copy, which is dropped with its negotiations. A day that fits needs none."""

    def copy(day: Day) -> Day:
        fresh = Day(day.loads, day.terms, day.talks)
        if day.unmet_kwh <= TOLERANCE_KWH:
            fresh.trading = fresh.mediation = Trading([], day.connection.rights_kwh)
        return fresh

    return [record(copy(day)) for day in days]


def _is_self_contained(talks: Talks) -> bool:
    """A user's negotiator may learn from day to day, and a model's budget is in this process."""
    return all(
        isinstance(agent, str) and name_of(agent) in NEGOTIATORS.built_in and not uses_model(agent)
        for agent in talks.agents
    )
