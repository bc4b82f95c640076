"""Many days, each shared out on its own, added up."""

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
from accord.energy.service import TOLERANCE_KWH, shortfall
from accord.energy.trading import Talks
from accord.energy.verdict import Verdict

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
    shifted_kwh: float
    negotiations: int
    deals: int
    mediator_deals: int
    kwh_above_pools: float

    def to_json(self) -> dict[str, Any]:
        before, after = self.comparison.standing_rights, self.comparison.negotiated
        return {
            "day": self.day,
            "allocation_kwh": self.by_period["allocation_kwh"].tolist(),
            "unmet_kwh": {"before": before.tolist(), "after": after.tolist()},
            "unmet_optimum_kwh": self.comparison.optimum,
        }


def record(day: Day) -> DayRecord:
    rights, held = day.connection.rights_kwh, day.trading.held_kwh
    after = shortfall(day.demand, held)
    columns = {
        "demand_kwh": day.demand.total,
        "right_kwh": rights,
        "allocation_kwh": held,
        "unmet_before_kwh": shortfall(day.demand, rights).unmet,
        "unmet_after_kwh": after.unmet,
    }
    return DayRecord(
        day=day.loads.day,
        by_period={name: day.connection.by_period(kwh) for name, kwh in columns.items()},
        settlement=day.settlement,
        comparison=day.comparison,
        unmet_mediator_kwh=float(day.unmet(day.mediation.held_kwh).sum()),
        shifted_kwh=float(after.shifted.sum()),
        negotiations=len(day.trading.meetings),
        deals=day.trading.deals,
        mediator_deals=day.mediation.deals,
        kwh_above_pools=day.kwh_above_pools,
    )


@dataclass(frozen=True)
class Totals:
    verdict: Verdict
    records: Sequence[DayRecord]
    days_left_out: Mapping[str, str]

    def total(self, field: str) -> Any:
        return reduce(operator.add, (getattr(each, field) for each in self.records))

    @cached_property
    def comparison(self) -> Comparison:
        total: Comparison = self.total("comparison")
        return total

    def to_json(self) -> dict[str, Any]:
        comparison, daily = self.comparison, [each.comparison for each in self.records]
        before, after = float(comparison.standing_rights.sum()), float(comparison.negotiated.sum())
        return {
            "days": len(self.records),
            "days_short": sum(bool(each.standing_rights.sum() > TOLERANCE_KWH) for each in daily),
            **self.verdict.to_json(),
            "negotiations": self.total("negotiations"),
            "agreements": sum(each.deals > 0 for each in self.records),
            "mediator_agreements": sum(each.mediator_deals > 0 for each in self.records),
            "unmet_before_kwh": before,
            "unmet_after_kwh": after,
            "unmet_mediator_kwh": self.total("unmet_mediator_kwh"),
            "unmet_kwh": {"before": comparison.standing_rights, "after": comparison.negotiated},
            "settlement_kwh": self.total("settlement"),
            "share_removed": share_removed(before, after),
            "mediator_share_removed": share_removed(before, self.total("unmet_mediator_kwh")),
            "comparison": comparison.to_json(),
            "share_of_optimum": comparison.share_of_optimum,
            "kwh_above_pools": self.total("kwh_above_pools"),
            "days_left_out": self.days_left_out,
            "by_day": self.records,
        }


def add_up(verdict: Verdict, shown: Day, jobs: int | None) -> Totals:
    """Over the verdict's days. `shown` has been traded already, and stands for its own date."""
    campus, by_day, to_trade = verdict.campus, {}, {}
    for number in np.unique(verdict.days).tolist():
        day = Day(campus.loads_on(number), shown.terms, shown.talks)
        if day.loads.number == shown.loads.number:
            by_day[number] = record(shown)
        elif day.may_negotiate:
            to_trade[number] = day
        else:
            day.skip_talks()
            by_day[number] = record(day)
    work = len(to_trade) * shown.terms.buildings // _BUILDING_DAYS_FOR_A_PROCESS
    processes = min(jobs or workers.usable_cores(), work, len(to_trade))
    days = list(to_trade.values())
    if processes > 1 and _is_self_contained(shown.talks):
        parts = workers.run(_records, [(days[first::processes],) for first in range(processes)])
    else:
        parts = [_records(days)]
    for part in parts:
        by_day |= part
    empty = sorted(set(campus.days[verdict.unchecked].tolist()) - by_day.keys())
    left_out = {campus.calendar.label(day): campus.why_left_out(day) for day in empty}
    return Totals(verdict, [by_day[number] for number in sorted(by_day)], left_out)


def _records(days: Sequence[Day]) -> dict[int, DayRecord]:
    """Each from a copy, which is dropped with its negotiations."""
    return {day.loads.number: record(Day(day.loads, day.terms, day.talks)) for day in days}


def _is_self_contained(talks: Talks) -> bool:
    """A user's negotiator may learn from day to day, and a model's budget is in this process."""
    return all(
        isinstance(agent, str) and name_of(agent) in NEGOTIATORS.built_in and not uses_model(agent)
        for agent in talks.agents
    )
