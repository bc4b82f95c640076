"""NEM12, the Australian market's format: a record for each channel, then one for each day."""

import csv
import re
from collections import defaultdict
from dataclasses import replace

import numpy as np

from accord.core.arrays import Floats
from accord.core.errors import quote
from accord.energy.loads.clock import clock_of_offsets
from accord.energy.loads.dates import DAY, HOUR
from accord.energy.loads.load import Load, gridded
from accord.energy.loads.options import USES
from accord.energy.loads.source import Source
from accord.energy.loads.units import UNITS, kwh_per_reading

_OPENING = re.compile(r'\s*(?:"?100"?,"?NEM12|"?200"?,[^\n]*\n"?300"?,"?\d{8})', re.IGNORECASE)
_SIGNS = {"E": 1, "B": -1, "N": 1}
"""By a channel's first letter: drawn from the grid, fed into it, and net."""
_MARKET_TIME = 10 * HOUR

_Days = dict[int, dict[str, Floats]]
"""A connection's kWh, by day and channel."""


def is_nem12(text: str) -> bool:
    return _OPENING.match(text) is not None


def read_nem12(text: str, source: Source) -> list[Load]:
    """A building for each connection point."""
    points: dict[str, _Days] = defaultdict(lambda: defaultdict(dict))
    point, channel, size, count, kwh = "", "", 0.0, 0, np.zeros(0)
    for line, row in enumerate(csv.reader(text.split("\n")), 1):
        try:
            if row[:1] == ["200"]:
                point, channel, count = row[1], row[4].upper(), 24 * 60 // int(row[8])
                unit = UNITS.get(row[7].lower())
                size = _SIGNS.get(channel[0], 0) * kwh_per_reading(unit, 24 / count) if unit else 0
                if count % 24 or not size:
                    size = 0
                    source.note(f"Ignored channel {quote(channel)} in {quote(row[7])}.")
            elif row[:1] == ["300"] and size:
                day = np.datetime64(f"{row[1][:4]}-{row[1][4:6]}-{row[1][6:]}", "D").astype(int)
                kwh = size * np.array([float(cell or "nan") for cell in row[2 : 2 + count]])
                # The quality of the day follows its readings, and N means that there are none.
                if not row[2 + count][0].isalpha() or np.isinf(kwh).any():
                    raise ValueError
                kwh[: count * row[2 + count].startswith("N")] = np.nan
                points[point][int(day)][channel] = kwh
            elif row[:1] == ["400"] and size and row[3].startswith("N"):
                kwh[int(row[1]) - 1 : int(row[2])] = np.nan
        except (ValueError, IndexError, ZeroDivisionError):
            raise source.error(
                f"this NEM12 record {row[0]} is incomplete or damaged. Download the file again.",
                line,
            ) from None
    if not points:
        raise source.error("this NEM12 file has no readings of energy drawn or fed in.")
    source.note("NEM12: the load is the E channels less the B channels.")
    loads = [replace(_load(days, source), name=name) for name, days in points.items()]
    return loads if len(loads) > 1 else [replace(loads[0], name="")]


def _load(days: _Days, source: Source) -> Load:
    starts, seconds, energy, net_kwh = [], [], [], 0.0
    has_import = any(name[0] == "E" for channels in days.values() for name in channels)
    for day, channels in sorted(days.items()):
        drawn = any(name[0] == "E" for name in channels)
        is_net = not drawn and any(name[0] == "N" for name in channels)
        used = [kwh for name, kwh in channels.items() if (name[0] == "N") == is_net]
        net_kwh += sum(float(np.nansum(kwh)) for kwh in used)
        if drawn or is_net or not has_import:
            count = int(np.gcd.reduce([len(kwh) for kwh in used]))
            energy.append(np.sum([kwh.reshape(count, -1).sum(axis=1) for kwh in used], axis=0))
            starts.append(day * DAY + np.arange(count) * (DAY // count))
            seconds.append(np.full(count, DAY // count))
    walls, lengths = np.concatenate(starts), np.concatenate(seconds)
    kw = np.zeros((len(walls), len(USES)))
    kw[:, -1] = np.concatenate(energy) * HOUR / lengths
    instants, clock = clock_of_offsets(walls, np.full(len(walls), _MARKET_TIME), walls, source)
    return replace(gridded(instants, lengths, kw, None, clock, source), net_kwh=net_kwh, kind="net")
