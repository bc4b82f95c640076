"""Building load files, as people have them, read into hourly kWh by use."""

from accord.energy.loads.days import DayLoads, all_days, parse_day, parse_range, select_day
from accord.energy.loads.options import USES, ReadOptions
from accord.energy.loads.reader import LoadFile, read_loads

__all__ = [
    "USES",
    "DayLoads",
    "LoadFile",
    "ReadOptions",
    "all_days",
    "parse_day",
    "parse_range",
    "read_loads",
    "select_day",
]
