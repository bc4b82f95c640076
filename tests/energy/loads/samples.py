"""Small load files for the tests to write, and what they should read as."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

import numpy as np

from accord.energy.buildings import Entry, read_buildings
from accord.energy.campus import Campus
from accord.energy.days import Calendar
from accord.energy.loads import Load

DAY = "2024-07-21"
HEADER = "timestamp,hvac_kw,lights_kw,equipment_kw,total_kw"


def loads_at(index: int) -> tuple[float, float, float, float]:
    """HVAC, lights, equipment and total, in kW."""
    hvac, lights, equipment = 1200.5 + index * 7 % 11, 2.25 + index % 5, 30.0 + index % 3
    return hvac, lights, equipment, hvac + lights + equipment + 4


EXPECTED = [[*loads_at(hour)[:3], 4] for hour in range(24)]
TOTALS = [sum(uses) for uses in EXPECTED]


def times(first: str = DAY, count: int = 24, minutes: int = 60) -> list[datetime]:
    start = datetime.fromisoformat(first)
    return [start + timedelta(minutes=minutes * index) for index in range(count)]


def zoned(day: str, zone: str, count: int, minutes: int = 60) -> list[datetime]:
    """Evenly spaced instants from local midnight, on the zone's clock."""
    start = datetime.fromisoformat(day).replace(tzinfo=ZoneInfo(zone)).astimezone(UTC)
    return [
        (start + timedelta(minutes=minutes * index)).astimezone(ZoneInfo(zone))
        for index in range(count)
    ]


def rows(stamps: Iterable[object] | None = None) -> list[str]:
    stamps = times() if stamps is None else stamps
    return [",".join(map(str, (stamp, *loads_at(index)))) for index, stamp in enumerate(stamps)]


def totals(stamps: Iterable[object], header: str = "timestamp,kW") -> list[str]:
    return [header, *(f"{stamp},{loads_at(index)[3]}" for index, stamp in enumerate(stamps))]


class Day(NamedTuple):
    """Some buildings' day, hour by hour."""

    day: str
    hours: tuple[int, ...]
    kwh: np.ndarray
    notes: list[str]


def select_day(loads: Sequence[Load], day: str) -> Day:
    calendar = Calendar(loads)
    number = calendar.find(day)
    campus = Campus(dict(zip("abc", loads, strict=False)), calendar, [number], 60)
    found = campus.loads_on(number)
    notes = [*calendar.notes, *(note for load in loads for note in load.notes)]
    return Day(found.day, tuple((found.starts // 60).tolist()), found.kwh.round(9), notes)


class Folder:
    """Writes files and reads them back."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def write(self, lines: Iterable[str], name: str = "site.csv") -> Path:
        path = self.path / name
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
        return path

    def read_all(self, lines: Iterable[str], name: str = "site.csv", **options: Any) -> list[Load]:
        entry = Entry([self.write(lines, name)])
        return list(read_buildings([entry], options).values())

    def read(self, lines: Iterable[str], name: str = "site.csv", **options: Any) -> Load:
        (load,) = self.read_all(lines, name, **options)
        return load

    def day(self, lines: Iterable[str], day: str = DAY, **options: Any) -> Day:
        return select_day([self.read(lines, **options)], day)

    def kwh(self, lines: Iterable[str], day: str = DAY, **options: Any) -> list[list[float]]:
        return self.day(lines, day, **options).kwh[0].tolist()

    def total(self, lines: Iterable[str], day: str = DAY, **options: Any) -> list[float]:
        return self.day(lines, day, **options).kwh[0].sum(axis=1).round(9).tolist()


def says(holder: Load | Day, words: str) -> bool:
    return any(words in note for note in holder.notes)
