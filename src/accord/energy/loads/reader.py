"""A load file, read and checked as a whole."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from accord.core.errors import InputError, TooLargeError, quote, suggest
from accord.core.files import WORKBOOK_MARKS, StrPath, decode, read_bytes
from accord.energy.loads.balance import balance
from accord.energy.loads.buildings import by_building
from accord.energy.loads.channels import read_channels
from accord.energy.loads.dates import HOUR, MINUTE
from accord.energy.loads.day_rows import unfolded
from accord.energy.loads.joining import joined
from accord.energy.loads.load import Load, gridded, with_gaps_filled
from accord.energy.loads.nem12 import is_nem12, read_nem12
from accord.energy.loads.options import ReadOptions
from accord.energy.loads.series import listed
from accord.energy.loads.source import Source, column_option
from accord.energy.loads.stamps import read_stamps
from accord.energy.loads.table import read_table
from accord.energy.loads.timeline import describe_span
from accord.energy.loads.workbooks import PARQUET_MARK, parquet_as_text, sheets_as_text

MAX_BYTES = 200_000_000


def read_loads(path: StrPath, options: ReadOptions = ReadOptions()) -> list[Load]:  # noqa: B008
    """The buildings in one file. An `InputError` lists all that the file leaves open."""
    raw, name = read_bytes(path, MAX_BYTES), str(path)
    if raw.startswith(WORKBOOK_MARKS):
        return _read_workbook(sheets_as_text(raw, name), name, options)
    text = parquet_as_text(raw, name) if raw.startswith(PARQUET_MARK) else decode(raw, path)
    return _read_text(text, Source(name, options))


def read_together(
    paths: Sequence[StrPath], options: ReadOptions, meters: Sequence[str] | None = None
) -> list[Load]:
    """The buildings in files that belong together.

    With a list of `meters`, there is one building: of those meters, or of all if it is empty.
    """
    if len(paths) == 1 and meters is None:
        return read_loads(paths[0], options)
    unfilled = options.model_copy(update={"gaps": "skip"})
    loads = [load for path in paths for load in read_loads(path, unfilled)]
    names = list(dict.fromkeys(load.name for load in loads))
    for meter in meters or ():
        if meter not in names:
            known = (
                suggest(meter, names) if any(names) else "It holds one building: leave out meter."
            )
            raise InputError(f"{paths[0]}: no meter {quote(meter)}. {known}")
    groups = {"": [load for load in loads if not meters or load.name in meters]}
    if meters is None and all(names):
        groups = {name: [load for load in loads if load.name == name] for name in names}
    if meters and len(meters) == 1:
        groups = {meters[0]: groups[""]}
    return [replace(joined(own, options), name=name) for name, own in groups.items()]


def _read_workbook(sheets: dict[str, str], name: str, options: ReadOptions) -> list[Load]:
    if options.sheet and options.sheet not in sheets:
        raise InputError(
            f"{name}: no sheet {quote(options.sheet)}. {suggest(options.sheet, sheets)}"
        )
    outcomes: dict[str, list[Load] | InputError] = {}
    faults = [InputError(f"{name}: the workbook is empty.")]
    for sheet in [options.sheet] if options.sheet else sheets:
        source = Source(f"{name}, sheet {quote(sheet)}" if len(sheets) > 1 else name, options)
        source.note(f"The readings are on sheet {quote(sheet)}.")
        try:
            outcomes[sheet] = _read_text(sheets[sheet], source)
        except InputError as error:
            faults.append(error)
            # A cover page or a summary by day is passed over, but not a sheet of readings.
            if source.has_readings or isinstance(error, TooLargeError):
                outcomes[sheet] = error
    if len(outcomes) > 1:
        raise InputError(
            f"{name}: the sheets {listed(list(outcomes))} all hold readings. Choose one with "
            "--sheet NAME. To use several, give the file once for each, with --sheet A,B."
        )
    outcome = next(iter(outcomes.values()), faults[-1])
    if isinstance(outcome, InputError):
        raise outcome
    return outcome


def _read_text(text: str, source: Source) -> list[Load]:
    loads = read_nem12(text, source) if is_nem12(text) else _read_table(text, source)
    if source.questions:
        raise source.refusal()

    def finished(load: Load) -> Load:
        notes = (_interval(load), *source.notes, *load.notes)
        return with_gaps_filled(replace(load, notes=notes, timing_question=source.timing_question))

    return list(map(finished, loads))


def _read_table(text: str, source: Source) -> list[Load]:
    table = unfolded(read_table(text, source), source)
    stamps, table = read_stamps(table, source)
    source.has_readings = True
    channels, timeline = read_channels(table, stamps, source)
    for name, role in source.options.columns.items():
        alone = Source(source.name, ReadOptions(columns={name: role}))
        known = [*(c.name for c in table.columns), *(c.name for c in channels)]
        if not alone.chosen_role(*known) and not any(each.chosen == role for each in channels):
            say = source.ask if name.startswith(f"{Path(source.name).name}:") else source.note
            say(f"{column_option(name, role)} is not applied: there is no such column.")
    hours, loads = timeline.hours_of_day, []
    for name, own in by_building(channels, hours, source).items():
        own_source = replace(source, notes=[])
        net = balance(own, hours, table.title, own_source)
        starts = timeline.instants - net.seconds * timeline.marks_ends
        step = None
        if (
            timeline.stray_line
            or (starts % net.seconds)[net.seconds <= HOUR].any()
            or timeline.step < MINUTE
        ):
            step = max(timeline.step, MINUTE)
            own_source.note("The readings are shared out over regular intervals of the clock.")
        if (net.seconds > HOUR).any() and not timeline.stray_line:
            own_source.note("Readings that cover more than an hour are left out of the checks.")
        load = gridded(starts, net.seconds, net.kw, step, timeline.clock, source)
        notes = tuple(own_source.notes)
        loads.append(
            replace(
                load,
                name=name,
                has_year=stamps.has_year,
                net_kwh=net.net_kwh,
                kind=net.kind,
                notes=notes,
            )
        )
    return loads


def _interval(load: Load) -> str:
    lengths = [describe_span(MINUTE * each) for each in np.unique(load.minutes).tolist() if each]
    return f"One reading every {' or '.join(lengths)}."
