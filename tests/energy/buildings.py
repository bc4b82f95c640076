"""Small load files for tests."""

import numpy as np

from accord.energy import share
from accord.energy.campus import DayLoads
from accord.energy.day import Day
from accord.energy.terms import Terms
from accord.energy.trading import Talks


def write_day(path, night, morning, afternoon, evening):
    """A day with steady kW in each period: half HVAC, a quarter each lights and equipment."""
    lines = ["time,hvac kW,lights kW,equipment kW"]
    for hour in range(24):
        load = (night, morning, afternoon, evening)[hour // 6]
        lines.append(f"2025-01-17 {hour:02}:00,{load / 2},{load / 4},{load / 4}")
    path.write_text("\n".join(lines))
    return path


def early_and_late(folder):
    """At 100 kW in equal shares, one is 30 kWh short in the morning, the other 18 at evening."""
    return [
        write_day(folder / "early.csv", 20, 55, 30, 20),
        write_day(folder / "late.csv", 20, 30, 30, 53),
    ]


def three_buildings(folder):
    """At 150 kW in equal shares: 180 kWh short in the morning, 60 at evening, and one with room.

    In the morning the other two have only 150 kWh to spare.
    """
    return [
        write_day(folder / "bakery.csv", 20, 80, 30, 20),
        write_day(folder / "gym.csv", 20, 35, 30, 60),
        write_day(folder / "store.csv", 10, 40, 10, 10),
    ]


def made_up_day(kwh, terms, agents, seed=0):
    """From kWh indexed [building, interval, use], which fill a day."""
    minutes = 24 * 60 // kwh.shape[1]
    names = [str(number) for number in range(len(kwh))]
    loads = DayLoads(0, "01-01", names, minutes, np.arange(kwh.shape[1]) * minutes, kwh)
    return Day(loads, Terms(buildings=len(kwh), **terms), Talks(agents, seed, None))


def bargain(*arguments, **options):
    """As the thesis does: for spare capacity too."""
    return share(*arguments, spare="negotiate", **options)
