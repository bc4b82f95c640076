"""The parts of a day in which capacity is counted."""

import re
from dataclasses import dataclass

from accord.core.errors import quote

DEFAULT_PERIODS = "morning=06-12,afternoon=12-18,evening=18-24,night=00-06"

_PERIOD = re.compile(r"(?:(?P<name>[^=]+)=)?\s*(\d\d?)(?::00)?\s*[-\u2013]\s*(\d\d?)(?::00)?")


@dataclass(frozen=True)
class Period:
    name: str
    start: int
    end: int
    """An hour on the clock. One at or before `start` wraps round to the same day's early hours."""

    @property
    def hours(self) -> list[int]:
        length = (self.end - self.start - 1) % 24 + 1
        return [(self.start + offset) % 24 for offset in range(length)]


def parse_periods(text: str) -> tuple[Period, ...]:
    if text.strip().lower() == "hourly":
        return tuple(Period(f"{hour:02}:00", hour, hour + 1) for hour in range(24))
    periods = tuple(_period(item.strip()) for item in text.split(","))
    covered = [hour for period in periods for hour in period.hours]
    for hour in range(24):
        if covered.count(hour) != 1:
            raise ValueError(
                f"the hour from {hour:02}:00 is in {covered.count(hour)} periods. "
                "Put every hour in exactly one"
            )
    if len({period.name for period in periods}) < len(periods):
        raise ValueError("two periods have the same name")
    return periods


def _period(text: str) -> Period:
    match = _PERIOD.fullmatch(text)
    if not match or max(int(match[2]), int(match[3])) > 24:
        raise ValueError(
            f"{quote(text)} is not a period. Write hourly, or whole hours such as morning=06-12"
        )
    start, end = int(match[2]) % 24, int(match[3])
    return Period((match["name"] or f"{start:02}-{end:02}").strip(), start, end)
