"""Write the two made-up buildings that `accord demo` uses. No real meter is behind them."""

from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parents[1] / "src" / "accord" / "energy" / "example"
START = datetime(2025, 2, 3)
DAYS = 14

# For each use: the idle kW, then the extra kW and the hours of each busy spell.
BUILDINGS = {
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


def main() -> None:
    rng = np.random.default_rng(1)
    hours = np.arange(DAYS * 24) % 24
    cold = np.repeat(rng.uniform(0.85, 1.2, DAYS), 24)
    for name, uses in BUILDINGS.items():
        trade = np.repeat(rng.uniform(0.92, 1.06, DAYS), 24)
        columns = []
        for use, (idle, spells) in uses.items():
            busy = sum(extra * ((start <= hours) & (hours < end)) for extra, start, end in spells)
            load = (idle + trade * busy) * (cold if use == "HVAC" else 1)
            columns.append(load * rng.normal(1, 0.03, len(hours)))
        lines = [",".join(["Timestamp", *(f"{use} (kW)" for use in uses)])]
        for hour, loads in enumerate(np.transpose(columns)):
            stamp = f"{START + timedelta(hours=hour):%Y-%m-%d %H:%M}"
            lines.append(",".join([stamp, *(f"{load:.2f}" for load in loads)]))
        (FOLDER / f"{name}.csv").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
