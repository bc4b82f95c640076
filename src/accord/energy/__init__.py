"""Load files in, schedules out: buildings negotiate their shares of a grid connection."""

from accord.energy.schedule import Schedule
from accord.energy.sharing import share

__all__ = ["Schedule", "share"]
