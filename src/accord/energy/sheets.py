"""The schedule as CSV."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from accord.energy.day import Day
from accord.energy.loads import USES
from accord.energy.periods import Period
from accord.energy.totals import DayRecord
from accord.rendering.cells import as_text

ALLOCATIONS = "allocations.csv"
DECIMALS = 6

_PLACE = ("building", "day", "period", "start_hour", "end_hour")


def by_use(day: Day, names: Sequence[str]) -> str:
    """One day, with a row for each building, period and use."""
    return _csv(_use_rows(day, names))


def by_day(records: Sequence[DayRecord], periods: Sequence[Period], names: Sequence[str]) -> str:
    """Every day, with a row for each building and period."""
    return _csv(_day_rows(records, periods, names))


def _use_rows(day: Day, names: Sequence[str]) -> Iterator[list[object]]:
    for building, name in enumerate(names):
        service = day.after.services[building]
        columns = {
            "demand_kwh": day.demands[building].kwh,
            "allocated_kwh": service.served,
            "unmet_before_kwh": day.before.services[building].unmet,
            "unmet_after_kwh": service.unmet,
            "shifted_out_kwh": service.shifted_out,
            "shifted_in_kwh": service.shifted_in,
        }
        if not building:
            yield [*_PLACE, "use", *columns]
        for index, period in enumerate(day.terms.periods):
            spare = day.after.allocation[building, index] - service.served[index].sum()
            rows = np.array([column[index] for column in columns.values()]).T.tolist()
            rows.append([spare if key == "allocated_kwh" else 0 for key in columns])
            for use, row in zip((*USES, "spare"), rows, strict=True):
                yield [*_place(name, day.loads.day, period), use, *_amounts(row)]


def _day_rows(
    records: Sequence[DayRecord], periods: Sequence[Period], names: Sequence[str]
) -> Iterator[list[object]]:
    yield [*_PLACE, *records[0].by_period]
    for record in records:
        amounts = np.stack(list(record.by_period.values()), axis=-1).tolist()
        for name, rows in zip(names, amounts, strict=True):
            for period, row in zip(periods, rows, strict=True):
                yield [*_place(name, record.day, period), *_amounts(row)]


def _place(name: str, day: str, period: Period) -> list[object]:
    return [as_text(name), day, as_text(period.name), period.start, period.end]


def _amounts(row: Iterable[float]) -> list[str]:
    return [f"{amount:z.{DECIMALS}f}" for amount in row]


def _csv(rows: Iterable[list[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()
