"""One day of one file as hourly kWh by use, with its gaps, duplicates and totals checked."""

import numpy as np
from numpy.typing import NDArray

from accord.core.errors import InputError, quote
from accord.energy.loads.clock import Times, as_datetime
from accord.energy.loads.columns import column_option
from accord.energy.loads.dates import HOUR
from accord.energy.loads.options import USES
from accord.energy.loads.reader import LoadFile
from accord.energy.loads.series import Series
from accord.energy.loads.source import error_at

Floats = NDArray[np.float64]

# Sums in another order, or through another unit, differ only below this many decimals.
DECIMALS = 9
GAPS_HINT = "Give --gaps interpolate or --gaps zero, or choose another --day."

_ROUNDING_KWH = 1e-6
# Sub-meters that exceed the total by less than this are within metering error.
_TOLERATED_SHARE, _TOLERATED_KW = 0.02, 0.05


class Day:
    """The rows of a file that fall on one day."""

    def __init__(self, file: LoadFile, day: int, label: str) -> None:
        self._file, self._label = file, label
        timeline = file.timeline
        self.hours = timeline.clock.hours_of(day)
        self._starts = np.arange(self.hours[0], self.hours[-1] + HOUR, timeline.step)
        self._first: Times = np.searchsorted(timeline.starts, self._starts, side="left")
        self._count: Times = (
            np.searchsorted(timeline.starts, self._starts, side="right") - self._first
        )
        self._odd_hours = [at for at in timeline.clock.changes_elsewhere if at in self._starts]
        self.notes: list[str] = []

    def kwh(self) -> Floats:
        """The day as an array [hour, use]."""
        series = self._file.series
        readings = np.array([self._readings(one) for one in series])
        self._check_total(readings)
        self._fill_gaps(readings)
        roles = np.array([one.role for one in series])
        hourly = readings.reshape(len(series), len(self.hours), -1).sum(axis=2)
        kwh = np.stack([hourly[roles == use].sum(axis=0) for use in USES], axis=1)
        if "total" in roles:
            kwh[:, -1] = hourly[roles == "total"][0] - kwh[:, :-1].sum(axis=1)
        if self._odd_hours:
            self._note(
                "the missing or doubled hour is not read as a clock change; if it is one, give "
                "your --timezone"
            )
        if repeats := int((self._count > 1).sum()):
            self._note(f"dropped duplicate rows in {_intervals(repeats)}")
        return np.where(kwh > 0, kwh, 0.0).round(DECIMALS)

    def _readings(self, series: Series) -> Floats:
        present = self._count > 0
        values = np.full(len(self._starts), np.nan)
        values[present] = series.kwh[self._first[present]]
        for interval in np.flatnonzero(self._count > 1).tolist():
            values[interval] = self._agreed(series, interval)
        if (negative := values < -_ROUNDING_KWH).any():
            interval = int(negative.argmax())
            row = self._first[interval]
            raise self._error(
                f"{self._cell(series, row)} in column {quote(series.column.name)} is a negative "
                f"load, at {self._when(interval)}. Export consumption without generation, or "
                "choose another --day.",
                row,
            )
        return values

    def _agreed(self, series: Series, interval: int) -> float:
        rows = self._first[interval] + np.arange(self._count[interval])
        rows = rows[~np.isnan(series.kwh[rows])]
        if not len(rows):
            return np.nan
        if len(differing := rows[series.kwh[rows] != series.kwh[rows[0]]]):
            raise self._error(
                f"duplicate readings for {self._when(interval)}: column "
                f"{quote(series.column.name)} has {self._cell(series, differing[0])} here and "
                f"{self._cell(series, rows[0])} on line {self._line(rows[0])}. Keep one row for "
                "each time, or choose another --day." + self._zone_hint(interval),
                differing[0],
            )
        return float(series.kwh[rows[0]])

    def _check_total(self, readings: Floats) -> None:
        series = self._file.series
        index = next((i for i, one in enumerate(series) if one.role == "total"), None)
        if index is None:
            return
        total = readings[index]
        parts = np.nansum(np.delete(readings, index, axis=0), axis=0)
        slack = _TOLERATED_SHARE * parts + _TOLERATED_KW * self._file.timeline.step / HOUR
        if (short := total < parts - slack).any():
            interval = int(short.argmax())
            column = series[index].column
            raise self._error(
                f"the total {quote(column.name)} is below the sum of its parts at "
                f"{self._when(interval)}: {total[interval]:g} against {parts[interval]:g} kWh. "
                f"Check the units, give {column_option(column, 'ignore')}, or ignore a part that "
                "is counted twice.",
                self._first[interval],
            )

    def _fill_gaps(self, readings: Floats) -> None:
        missing = np.isnan(readings)
        gaps = np.flatnonzero(missing.any(axis=0))
        if not len(gaps):
            return
        policy = self._file.options.gaps
        if policy == "refuse":
            raise self._gap_error(gaps, missing)
        for series, values, absent in zip(self._file.series, readings, missing, strict=True):
            if absent.any():
                values[absent] = 0 if policy == "zero" else self._interpolated(series, absent)
        how = "with zero" if policy == "zero" else "by interpolation"
        self._note(f"filled gaps in {_intervals(len(gaps))} {how}, from {self._when(gaps[0])}")

    def _interpolated(self, series: Series, absent: NDArray[np.bool_]) -> Floats:
        if absent.all():
            raise self._error(
                f"column {quote(series.column.name)} has no readings on {self._label} to "
                f"interpolate between. Give --gaps zero or {column_option(series.column, 'ignore')}"
                ", or choose another --day."
            )
        known = series.kwh >= -_ROUNDING_KWH
        starts = self._file.timeline.starts
        return np.interp(self._starts[absent], starts[known], series.kwh[known])

    def _gap_error(self, gaps: NDArray[np.intp], missing: NDArray[np.bool_]) -> InputError:
        interval = int(gaps[0])
        row = self._first[interval]
        extent = f" (and in {len(gaps) - 1} more that day)" if len(gaps) > 1 else ""
        gap = f"a gap in the interval from {self._when(interval)}{extent}"
        if not self._count[interval]:
            nearest = min(row, len(self._file.timeline.rows) - 1)
            return self._error(
                f"{gap}: its row, next to this line, is missing. {GAPS_HINT}"
                + self._zone_hint(interval),
                nearest,
            )
        series = self._file.series[int(missing[:, interval].argmax())]
        hint = GAPS_HINT
        if np.isnan(series.kwh).all():
            hint = f"It has no readings at all; give {column_option(series.column, 'ignore')}."
        cell = self._cell(series, row)
        return self._error(f"{gap}: column {quote(series.column.name)} has {cell}. {hint}", row)

    def _zone_hint(self, interval: int) -> str:
        if any(0 <= self._starts[interval] - first < HOUR for first in self._odd_hours):
            return " Some time zones change their clocks then; if yours does, give its --timezone."
        return ""

    def _when(self, interval: int) -> str:
        wall = self._file.timeline.clock.wall(self._starts)[interval]
        return f"{as_datetime(wall):%H:%M} on {self._label}"

    def _line(self, row: int) -> int:
        return self._file.lines[int(self._file.timeline.rows[row])]

    def _cell(self, series: Series, row: int) -> str:
        cell = series.column.cells[self._file.timeline.rows[row]]
        return quote(cell) if cell else "an empty cell"

    def _error(self, message: str, row: int | None = None) -> InputError:
        return error_at(self._file.path, message, None if row is None else self._line(row))

    def _note(self, clause: str) -> None:
        self.notes.append(f"{self._file.path.name}: {clause}.")


def _intervals(count: int) -> str:
    return f"{count} interval{'' if count == 1 else 's'}"
