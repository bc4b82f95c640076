"""Write the made-up buildings of `accord demo` and of campus/. No real meter is behind them."""

from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[1]
START = datetime(2025, 2, 3)

# For each use: the idle kW, then the extra kW and the hours of each busy spell.
DEMO = {
    "bakery": {
        "HVAC": (7, [(9, 3, 14)]),
        "Lights": (1, [(6, 3, 18)]),
        "Equipment": (9, [(47, 1, 8), (24, 8, 13)]),
        "Other": (3, [(3, 6, 18)]),
    },
    "sports-hall": {
        "HVAC": (12, [(11, 7, 23), (11, 15, 23)]),
        "Lights": (2, [(8, 7, 23), (12, 17, 23)]),
        "Equipment": (4, [(7, 8, 23)]),
        "Other": (3, [(6, 17, 23)]),
    },
}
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


def write(buildings: dict, folder: Path, days: int, seed: int) -> None:
    rng = np.random.default_rng(seed)
    hours = np.arange(days * 24) % 24
    cold = np.repeat(rng.uniform(0.85, 1.2, days), 24)
    for name, uses in buildings.items():
        trade = np.repeat(rng.uniform(0.92, 1.06, days), 24)
        columns = []
        for use, (idle, spells) in uses.items():
            busy = sum(extra * ((start <= hours) & (hours < end)) for extra, start, end in spells)
            load = (idle + trade * busy) * (cold if use == "HVAC" else 1)
            columns.append(load * rng.normal(1, 0.03, len(hours)))
        lines = [",".join(["Timestamp", *(f"{use} (kW)" for use in uses)])]
        for hour, loads in enumerate(np.transpose(columns)):
            stamp = f"{START + timedelta(hours=hour):%Y-%m-%d %H:%M}"
            lines.append(",".join([stamp, *(f"{load:.2f}" for load in loads)]))
        (folder / f"{name}.csv").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    write(DEMO, ROOT / "src" / "accord" / "energy" / "example", days=14, seed=1)
    write(CAMPUS, ROOT / "examples" / "campus", days=7, seed=2)
