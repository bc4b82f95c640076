"""A table's series of readings: one for each column, meter and register, as mean power."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from accord.core.arrays import Bools, Floats, Ints
from accord.core.errors import quote
from accord.energy.loads import registers
from accord.energy.loads.clock import as_datetime
from accord.energy.loads.dates import HOUR
from accord.energy.loads.meanings import Meaning, meaning_of, unit_of
from accord.energy.loads.series import Series, pivot
from accord.energy.loads.source import Source, column_option
from accord.energy.loads.stamps import Stamps
from accord.energy.loads.table import Table
from accord.energy.loads.timeline import Timeline, build_timeline, describe_span
from accord.energy.loads.units import is_power, kwh_per_reading, scales_unit, unit_in_title
from accord.energy.loads.vocabulary import concepts


@dataclass(frozen=True, eq=False)
class Channel:
    name: str
    meter: str
    """Empty unless the rows name their meter."""
    meaning: Meaning
    chosen: str | None
    """The role that --column gives it."""
    says_total: bool
    has_unit: bool
    kind: str
    """One of energy, register and power."""
    kw: Floats
    """For each stamp of the timeline, with NaN for a gap."""
    seconds: Ints
    unplaced_kwh: float = 0.0
    """What a register counted while its readings were missing."""

    @property
    def role(self) -> str | None:
        return self.meaning.role

    @property
    def kwh(self) -> float:
        return float(np.nansum(self.kw * self.seconds)) / HOUR + self.unplaced_kwh


def read_channels(table: Table, stamps: Stamps, source: Source) -> tuple[list[Channel], Timeline]:
    found, stamps = pivot(table, stamps, source)
    # Some loggers add an empty row at the odd moment at which they restart.
    kept = np.flatnonzero(
        (stamps.walls % 300 == 0) | ~np.isnan([each.values for each in found]).all(axis=0)
    )
    if 1 < len(kept) < len(stamps.walls):
        found, stamps = (
            [replace(each, values=each.values[kept]) for each in found],
            stamps.rows(kept),
        )
    timeline = build_timeline(stamps, source)
    arranged = [timeline.arranged(each.values) for each in found]
    found = [
        replace(each, values=values) for each, (values, _) in zip(found, arranged, strict=True)
    ]
    _check_duplicates(np.any([clash for _, clash in arranged], axis=0), timeline, source)
    found = [each for each in found if not _sums_another(each, found, source)]
    counting = _registers(found, source)
    if all(counting):
        # A register is read at an instant, so its stamps mark neither starts nor ends.
        source.timing_question = None
        source.notes[:] = [note for note in source.notes if not note.startswith("Each stamp")]
    channels = [
        _channel(each, counts, found, table.title, timeline, source)
        for each, counts in zip(found, counting, strict=True)
    ]
    return channels, timeline


def _check_duplicates(clashes: Bools, timeline: Timeline, source: Source) -> None:
    if clashes.any():
        instant = timeline.instants[clashes][:1]
        when = as_datetime((instant + timeline.clock.shift(instant))[0])
        fault = (
            f"{clashes.sum():,} of the times have rows that disagree, from {when:%Y-%m-%d %H:%M}"
        )
        if clashes.mean() > 0.1:
            raise source.error(
                f"{fault}. If a column tells meters apart, give --column NAME=meter. Otherwise "
                "keep one row for each time.",
                timeline.lines[clashes.argmax()],
            )
        source.note(f"{fault}, and are left out. If the clocks change then, give --timezone.")
    elif len(timeline.order) > len(timeline.firsts):
        source.note(f"{len(timeline.order) - len(timeline.firsts):,} repeated rows count once.")


def _sums_another(series: Series, found: Sequence[Series], source: Source) -> bool:
    """Whether it is the running total of another column, which then counts in its place."""
    rises = np.diff(series.values[:500])
    if series.chosen or (rises < 0).any():
        return False
    if not np.nansum(rises):  # Some exports have a column for a register, and leave it at 0.
        is_unused = "register" in concepts(series.heading) and not np.nansum(series.values)
        return is_unused and any("register" not in concepts(each.heading) for each in found)
    for other in found:
        own = other.values[:500]
        if other is not series and any(
            np.allclose(rises, each, 0.01, equal_nan=True) for each in (own[1:], own[:-1])
        ):
            source.note(f"Ignored {quote(series.name)}: it adds up {quote(other.name)}.")
            return True
    return False


def _registers(found: Sequence[Series], source: Source) -> list[bool]:
    def verdict(series: Series) -> bool | None:
        unit, is_named = (
            series.unit or unit_of(series.heading),
            "register" in concepts(series.heading),
        )
        if series.chosen == "register":
            return True
        if unit and is_power(unit) and not is_named:
            return False
        return registers.is_register(series.values, is_named)

    verdicts = list(map(verdict, found))
    counting = []
    for series, counts in zip(found, verdicts, strict=True):
        unit = series.unit or unit_of(series.heading)
        if any(verdicts) and not counts and not (unit and is_power(unit)):
            # Beside other registers, one that stands still is a register too.
            readings = series.values[~np.isnan(series.values)]
            counts = True if len(readings) and (np.diff(readings) >= 0).all() else counts
        if counts is None and not series.chosen:
            source.ask(
                f"column {quote(series.name)} may be a cumulative meter register, or the use in "
                f"each interval. Give {column_option(series.name, 'register')} for the first, or "
                f"{column_option(series.name, _own_role(series))} for the second."
            )
        counting.append(bool(counts))
    return counting


def _own_role(series: Series) -> str:
    role = meaning_of(series.heading).role
    return role if role and role not in ("net", "battery") else "total"


def _channel(
    series: Series,
    counts: bool,
    beside: Sequence[Series],
    title: list[str],
    timeline: Timeline,
    source: Source,
) -> Channel:
    values, unplaced = series.values, 0.0
    seconds = timeline.lengths_for(values)
    unit, has_unit = _unit(series, beside, title, counts, int(seconds.min()), source)
    size, kind = kwh_per_reading(unit, 1), "power" if is_power(unit) else "energy"
    if counts:
        kind = "register"
        is_net = series.chosen == "register" and not registers.is_register(values, is_named=True)
        rises, spanned = registers.increments(values, is_net)
        lengths = seconds[1:] if timeline.marks_ends else seconds[:-1]
        is_late = np.diff(timeline.instants) > lengths
        unplaced = size * float(np.nansum(spanned) + np.nansum(rises[is_late]))
        rises[is_late] = np.nan
        values = np.r_[np.nan, rises] if timeline.marks_ends else np.r_[rises, np.nan]
    if kind == "energy" and timeline.stray_line:
        raise source.error(
            "this stamp breaks the rhythm of the others, or their distance does not divide an "
            "hour, so it is unknown how long each reading's energy took. Export one regular "
            "interval, such as 15 minutes.",
            timeline.stray_line,
        )
    kw = values * size if kind == "power" else values * size * HOUR / seconds
    meaning = meaning_of(series.heading)
    if series.chosen not in (None, "building", "register"):
        meaning = meaning._replace(role=series.chosen, reason="")
    elif series.chosen and meaning.role in (None, "ignore"):
        meaning = meaning._replace(role="total", reason="")
    says_total = "total" in concepts(series.heading)
    return Channel(
        series.name, series.meter, meaning, series.chosen, says_total, has_unit, kind, kw, seconds,
        unplaced,
    )  # fmt: skip


def _unit(
    series: Series,
    beside: Sequence[Series],
    title: list[str],
    counts: bool,
    step: int,
    source: Source,
) -> tuple[str, bool]:
    """From the statement that is nearest to the number, and whether it is this column's own."""
    given = source.options.unit
    in_title = [line for line in title if re.search(r"(?i)\b(?:in|units?)\b", line)]
    own = series.unit or unit_of(series.heading)
    # "kW x 10" may mean that the numbers were multiplied, or that they have to be.
    if scaled := next(filter(scales_unit, [series.heading] + in_title * (not own)), None):
        if not given:
            source.ask(
                f"{quote(scaled)} gives a multiple of a unit. Give the --unit that the numbers "
                "are in, such as --unit MW for thousands of kW, or export them without a factor."
            )
        source.note(f"{quote(scaled)} is read as {given}, according to --unit.")
        return given or "kW", True
    if stated := own or unit_in_title(title):
        source.note(f"Readings are in {stated}{'' if own else ', according to the title'}.")
        source.overrule("unit", stated, f"the file says {stated}")
        return stated, True
    if given:
        source.note(f"Readings without a unit are in {given}, according to --unit.")
        return given, True
    others = {unit for each in beside if (unit := each.unit or unit_of(each.heading))}
    if len(others) == 1:
        return others.pop(), False
    if step == HOUR and others <= {"kW", "kWh"} and not counts:
        source.note("Hourly readings without a unit are taken as kW, which equals kWh.")
    elif counts:
        source.ask("a cumulative meter register has no unit. Give --unit kWh or --unit Wh.")
    else:
        source.ask(
            f"there is a reading every {describe_span(step)} but no unit. Give --unit kW or W for "
            "mean power, or --unit kWh or Wh for the energy in each interval."
        )
    return "kW", step < HOUR or counts
