"""Write the made-up buildings of `accord demo` and of campus/. No real meter is behind them."""

from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[1]
LABEL = "# Made-up readings. No real meter is behind them."

# For each use: the idle kW, then the extra kW and the hours of each busy spell.
DEMO = {
    "bakery": {
        "HVAC": (7, [(9, 3, 14)]),
        "Lights": (1, [(6, 3, 18)]),
        "Equipment": (9, [(43, 2, 8.5), (22, 8.5, 13)]),
        "Other": (3, [(3, 6, 18)]),
    },
    "sports-hall": {
        "HVAC": (12, [(16, 6.5, 23), (9, 15, 23)]),
        "Lights": (2, [(8, 7, 23), (12, 17, 23)]),
        "Equipment": (4, [(7, 8, 23), (14, 17.5, 21)]),
        "Other": (3, [(6, 17, 23)]),
    },
    "school": {
        "HVAC": (6, [(14, 7.25, 16)]),
        "Lights": (1, [(9, 7.5, 17)]),
        "Equipment": (3, [(13, 7.75, 16), (18, 10.5, 13.5)]),
        "Other": (2, []),
    },
}
CLOSED_AT_WEEKENDS = {"school"}
SOLAR_KW = {"school": 220}
CAMPUS = {
    "laboratory": {
        "HVAC": (30, [(25, 7, 19)]),
        "Lights": (3, [(9, 7, 20)]),
        "Equipment": (28, [(30, 9, 17)]),
        "Other": (6, []),
    },
    "library": {
        "HVAC": (8, [(16, 8, 23)]),
        "Lights": (2, [(10, 8, 23), (8, 17, 23)]),
        "Equipment": (3, [(8, 9, 22)]),
        "Other": (2, []),
    },
    "canteen": {
        "HVAC": (4, [(10, 6, 15)]),
        "Lights": (1, [(4, 6, 15)]),
        "Equipment": (9, [(26, 6, 9), (48, 10, 14)]),
        "Other": (2, [(6, 12, 15)]),
    },
    "halls": {
        "HVAC": (16, [(14, 6, 9), (20, 17, 23)]),
        "Lights": (3, [(12, 17, 24)]),
        "Equipment": (7, [(12, 7, 9), (30, 18, 22)]),
        "Other": (4, []),
    },
}


def write(
    buildings: dict, folder: Path, start: datetime, days: int, minutes: int, seed: int
) -> None:
    rng, steps = np.random.default_rng(seed), 24 * 60 // minutes
    times = [start + timedelta(minutes=minutes * step) for step in range(days * steps)]
    hours = np.arange(len(times)) % steps * minutes / 60
    cold = np.repeat(rng.uniform(0.85, 1.2, days), steps)
    for name, uses in buildings.items():
        trade = np.repeat(rng.uniform(0.92, 1.06, days), steps)
        if name in CLOSED_AT_WEEKENDS:
            trade *= [time.weekday() < 5 for time in times]
        columns = {}
        for use, (idle, spells) in uses.items():
            busy = sum(extra * ((first <= hours) & (hours < end)) for extra, first, end in spells)
            load = (idle + trade * busy) * (cold if use == "HVAC" else 1)
            columns[use] = load * rng.normal(1, 0.03, len(hours))
        if name in SOLAR_KW:
            sun = np.maximum(np.cos((hours - 12.5) / 5.5 * np.pi / 2), 0) * (abs(hours - 12.5) < 6)
            clear = np.repeat(rng.uniform(0.1, 0.95, days), steps) * rng.uniform(
                0.85, 1, len(hours)
            )
            columns["Solar"] = SOLAR_KW[name] * sun**2 * clear
        lines = [",".join(["Timestamp", *(f"{use} (kW)" for use in columns)])]
        for time, loads in zip(times, np.transpose(list(columns.values())), strict=True):
            lines.append(",".join([f"{time:%Y-%m-%d %H:%M}", *(f"{load:.2f}" for load in loads)]))
        (folder / f"{name}.csv").write_text("\n".join([LABEL, *lines]) + "\n")


if __name__ == "__main__":
    example = ROOT / "src" / "accord" / "energy" / "example"
    write(DEMO, example, datetime(2025, 3, 3), days=14, minutes=15, seed=1)
    write(CAMPUS, ROOT / "examples" / "campus", datetime(2025, 2, 3), days=7, minutes=60, seed=2)
