"""The schedule as CSV."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from accord.energy.day import Day
from accord.energy.loads import USES
from accord.energy.periods import Period
from accord.energy.totals import DayRecord
from accord.energy.verdict import Verdict
from accord.energy.words import clock
from accord.rendering.cells import as_text

SCHEDULE, ALLOCATIONS = "schedule.csv", "allocations.csv"
INTERVALS, BREACHES = "intervals.csv", "breaches.csv"
DECIMALS = 6

_PLACE = ("building", "day", "period", "start_hour", "end_hour")
_Rows = Iterator[list[object]]


def sheets(verdict: Verdict, day: Day, records: Sequence[DayRecord]) -> dict[str, str]:
    """The text of each file."""
    rows = {
        SCHEDULE: _by_use(day),
        ALLOCATIONS: _by_day(records, day.terms.periods, day.loads.names),
        INTERVALS: _by_interval(day),
        BREACHES: _breaches(verdict),
    }
    return {name: _csv(each) for name, each in rows.items()}


def _by_use(day: Day) -> _Rows:
    """One day, with a row for each building, period and use."""
    columns = {
        "demand_kwh": day.demand.kwh,
        "allocated_kwh": day.after.served,
        "unmet_before_kwh": day.before.unmet,
        "unmet_after_kwh": day.after.unmet,
        "shifted_out_kwh": day.after.shifted_out,
        "shifted_in_kwh": day.after.shifted_in,
    }
    yield [*_PLACE, "use", *columns]
    amounts = np.stack([day.connection.in_period @ kwh for kwh in columns.values()], axis=-1)
    spare = day.connection.by_period(day.trading.held_kwh - day.after.served.sum(axis=2))
    for building, name in enumerate(day.loads.names):
        for index, period in enumerate(day.terms.periods):
            rows = amounts[building, index].tolist()
            rows.append([spare[building, index] * (key == "allocated_kwh") for key in columns])
            for use, row in zip((*USES, "spare"), rows, strict=True):
                yield [*_place(name, day.loads.day, period), use, *_amounts(row)]


def _by_day(records: Sequence[DayRecord], periods: Sequence[Period], names: Sequence[str]) -> _Rows:
    """Every day, with a row for each building and period."""
    yield [*_PLACE, *records[0].by_period]
    for record in records:
        amounts = np.stack(list(record.by_period.values()), axis=-1).tolist()
        for name, rows in zip(names, amounts, strict=True):
            for period, row in zip(periods, rows, strict=True):
                yield [*_place(name, record.day, period), *_amounts(row)]


def _by_interval(day: Day) -> _Rows:
    """One day, with a row for each building and interval."""
    columns = {
        "demand_kw": day.demand.total,
        "right_kw": day.connection.rights_kwh,
        "allocation_kw": day.trading.held_kwh,
        "served_kw": day.after.served.sum(axis=2),
        "unmet_kw": day.after.unmet.sum(axis=2),
    }
    yield ["building", "day", "start", *columns]
    amounts = np.stack(list(columns.values()), axis=-1) * 60 / day.loads.minutes
    for name, rows in zip(day.loads.names, amounts.tolist(), strict=True):
        for start, row in zip(day.loads.starts, rows, strict=True):
            yield [as_text(name), day.loads.day, clock(start), *_amounts(row)]


def _breaches(verdict: Verdict) -> _Rows:
    """A row for each interval beyond a limit. Export is negative."""
    yield ["start", "load_kw", "limit_kw", "beyond_kw"]
    limits = np.where(verdict.above, verdict.limit_kw, -(verdict.terms.export_limit_kw or 0))
    for at in np.flatnonzero(verdict.above | verdict.above_export).tolist():
        load, limit = verdict.load_kw[at], limits[at]
        yield [verdict.moment(at), *_amounts([load, limit, abs(load - limit)])]


def _place(name: str, day: str, period: Period) -> list[object]:
    return [as_text(name), day, as_text(period.name), period.start, period.end]


def _amounts(row: Iterable[float]) -> list[str]:
    return [f"{amount:z.{DECIMALS}f}" for amount in row]


def _csv(rows: _Rows) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()
