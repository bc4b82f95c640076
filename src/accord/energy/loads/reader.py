"""A load file, read and checked as a whole."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from accord.core.files import StrPath, read_text
from accord.energy.loads.options import ReadOptions
from accord.energy.loads.series import Series, read_series
from accord.energy.loads.source import Source
from accord.energy.loads.stamps import read_stamps
from accord.energy.loads.table import read_table
from accord.energy.loads.timeline import Timeline, build_timeline

MAX_BYTES = 50_000_000


@dataclass(frozen=True, eq=False)
class LoadFile:
    """One building's readings. `notes` say how the file was read."""

    path: Path
    notes: tuple[str, ...]
    options: ReadOptions = field(repr=False)
    timeline: Timeline = field(repr=False)
    series: Sequence[Series] = field(repr=False)
    lines: Sequence[int] = field(repr=False)


def read_loads(path: StrPath, options: ReadOptions = ReadOptions()) -> LoadFile:  # noqa: B008
    """Read one building's file. Faults within a day are raised only when that day is chosen."""
    source = Source(Path(path), options)
    table = read_table(read_text(path, MAX_BYTES), source)
    stamps = read_stamps(table, source)
    timeline = build_timeline(stamps, table.lines, source)
    columns = [column for column in table.columns if column not in stamps.columns]
    series = read_series(table, columns, timeline, source)
    return LoadFile(source.path, tuple(source.notes), options, timeline, series, table.lines)
