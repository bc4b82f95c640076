"""The wall clock that a file keeps, and its changes in spring and autumn.

Times are whole seconds since 1970. An *instant* runs on without a break; a *wall* time is what
the clock shows. Instants are UTC only in a file whose stamps have offsets.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo

import numpy as np
from numpy.typing import NDArray

from accord.energy.loads.dates import DAY, HOUR, MINUTE
from accord.energy.loads.options import zone_names
from accord.energy.loads.source import Source

Times = NDArray[np.int64]

# One zone for each rule that is taken on trust. Some zone or other changes its clocks on so many
# nights that trusting them all would hide real gaps. The US and Canada change at one local hour.
_WIDESPREAD_ZONES = (
    "Europe/London",
    "Europe/Berlin",
    "Europe/Helsinki",
    "America/New_York",
    "Australia/Sydney",
    "Pacific/Auckland",
)


@dataclass(frozen=True)
class Clock:
    changes: tuple[int, ...] = ()  # The instants at which the next offset takes over.
    offsets: tuple[int, ...] = (0,)
    knows_utc: bool = False
    # The instants of missing or doubled hours that would be a clock change in another zone.
    changes_elsewhere: tuple[int, ...] = ()

    def offset(self, instants: Times) -> Times:
        period = np.searchsorted(self.changes, instants, side="right")
        return np.array(self.offsets, dtype=np.int64)[period]

    def wall(self, instants: Times) -> Times:
        return instants + self.offset(instants)

    def hours_of(self, day: int) -> Times:
        """The instants at which the hours of a day begin."""
        first, last = day * DAY - max(self.offsets), (day + 1) * DAY - min(self.offsets)
        instants = np.arange(first, last, HOUR, dtype=np.int64)
        return np.compress(self.wall(instants) // DAY == day, instants)


def as_datetime(wall: int) -> datetime:
    return datetime(1970, 1, 1) + timedelta(seconds=int(wall))


def clock_of_zone(instants: Times, zone: str) -> Clock:
    """The zone's clock, over the days around these UTC instants."""
    days = np.unique(instants // DAY)
    days = np.unique(np.concatenate([days - 1, days, days + 1]))
    # Every zone changes its clocks on the hour or the half hour of UTC.
    probes = (days[:, None] * DAY + np.arange(0, DAY, HOUR // 2)).ravel().tolist()
    place = ZoneInfo(zone)
    changes: list[int] = []
    offsets: list[int] = []
    for probe in probes:
        offset = _seconds(datetime.fromtimestamp(probe, place).utcoffset())
        if not offsets or offset != offsets[-1]:
            changes.append(probe)
            offsets.append(offset)
    return Clock(tuple(changes[1:]), tuple(offsets), knows_utc=True)


def clock_of_offsets(
    instants: Times, offsets: Times, lines: Sequence[int], source: Source
) -> Clock:
    """The clock that the stamps' own offsets describe."""
    order = np.argsort(instants, kind="stable")
    instants, offsets = instants[order], offsets[order]
    changes: list[int] = []
    kept = [int(offsets[0])]
    for row in np.flatnonzero(np.diff(offsets)) + 1:
        old, new = int(offsets[row - 1]), int(offsets[row])
        if abs(new - old) != HOUR or (changes and instants[row] - changes[-1] < DAY):
            raise source.error(
                f"the offset moves from {format_offset(old)} to {format_offset(new)}, which is no "
                "ordinary clock change. Give --timezone to put every stamp on one clock.",
                lines[order[row]],
            )
        # The change lies somewhere between the two stamps; real zones show at which hour.
        latest = (int(instants[row]) + old) // HOUR * HOUR
        earliest = max(int(instants[row - 1]) + old, latest - DAY)
        walls = range(latest, min(earliest, latest) - 1, -HOUR)
        changes.append(
            max(walls, key=lambda at: _zones_changing(at, new - old, _all_zones(), old)) - old
        )
        kept.append(new)
    return Clock(tuple(changes), tuple(kept), knows_utc=True)


def infer_clock(starts: Times, step: int, ending: bool, zone: str | None) -> tuple[Times, Clock]:
    """Instants and a clock for wall times, oldest first, that may skip or repeat an hour."""
    walls, counts = np.unique(starts, return_counts=True)
    skips = walls[:-1][np.diff(walls) == step + HOUR] + step
    doubled = walls[counts > 1]
    runs = np.split(doubled, np.flatnonzero(np.diff(doubled) != step) + 1)
    repeats = [run[0] for run in runs if len(run) == HOUR // step]
    oddities = [(int(wall), HOUR) for wall in skips] + [(int(wall), -HOUR) for wall in repeats]

    instants = starts.copy()
    changes: list[int] = []
    offsets = [0]
    elsewhere: list[int] = []
    trusted = [ZoneInfo(name) for name in ([zone] if zone else _WIDESPREAD_ZONES)]
    for first, shift in sorted(oddities):
        # The interval that ends at the change may be stamped on the old clock or on the new.
        hours = [wall for wall in (first, first + step * ending) if wall % HOUR == 0]
        moments = [hour + HOUR * (shift < 0) for hour in hours]
        zones = {at: _zones_changing(at, shift, _all_zones()) for at in moments}
        accepted = [at for at in moments if _zones_changing(at, shift, trusted)]
        if not accepted:
            if any(zones.values()):
                elsewhere.append(first - offsets[-1])
            continue
        after = starts >= first + HOUR
        if shift < 0:
            inside = np.flatnonzero((starts >= first) & ~after)
            _, first_pass = np.unique(starts[inside], return_index=True)
            after[np.delete(inside, first_pass)] = True
        instants[after] -= shift
        changes.append(max(accepted, key=zones.__getitem__) - offsets[-1])
        offsets.append(offsets[-1] + shift)
    return instants, Clock(tuple(changes), tuple(offsets), changes_elsewhere=tuple(elsewhere))


def zone_changes_on(day: int, zone: str) -> bool:
    place = ZoneInfo(zone)
    return any(_shift(place, as_datetime(day * DAY + hour * HOUR)) for hour in range(24))


def format_offset(offset: int) -> str:
    hours, minutes = divmod(abs(offset) // MINUTE, 60)
    return f"UTC{'-' if offset < 0 else '+'}{hours:02}:{minutes:02}"


def _zones_changing(
    wall: int, shift: int, zones: Sequence[ZoneInfo], offset: int | None = None
) -> int:
    """How many of the zones move their clocks by `shift` on reaching this wall time."""
    first = as_datetime(wall + min(shift, 0))
    last = first + timedelta(minutes=59)
    return sum(
        _shift(place, first) == shift == _shift(place, last)
        and offset in (None, _seconds(place.utcoffset(first)))
        for place in zones
    )


def _shift(zone: ZoneInfo, wall: datetime) -> int:
    """How far the clocks move, if they skip or repeat this wall time; otherwise 0."""
    return _seconds(zone.utcoffset(wall.replace(fold=1))) - _seconds(zone.utcoffset(wall))


def _seconds(offset: timedelta | None) -> int:
    return int(offset.total_seconds()) if offset else 0


@cache
def _all_zones() -> list[ZoneInfo]:
    return [ZoneInfo(name) for name in zone_names().values()]
