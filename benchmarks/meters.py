"""`accord energy` on long meter files: beside a bare read, and as the readings grow.

Run it from the repository root: python -m benchmarks.meters
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from accord.energy import share
from benchmarks.campus import print_header, print_row

REPEATS = 5


def write_meters(folder: Path, buildings: int, days: int, minutes: int) -> list[Path]:
    """Made-up loads of three uses and their total, with three decimals."""
    rng, count = np.random.default_rng(0), days * 24 * 60 // minutes
    stamps = np.datetime64(datetime(2023, 1, 1), "ms") + np.arange(count) * minutes * 60_000
    daily = 1.3 - np.cos(np.arange(count) * minutes / 1440 * 2 * np.pi)
    files = [folder / f"building-{number:02}.csv" for number in range(buildings)]
    for file in files:
        uses = {
            f"{use}_kw": 10 * daily * rng.uniform(0.5, 1.5, count)
            for use in ("hvac", "lights", "equipment")
        }
        frame = pl.DataFrame({"timestamp": stamps, **uses, "total_kw": sum(uses.values()) + 5})
        frame.write_csv(file, datetime_format="%Y-%m-%d %H:%M", float_precision=3)
    return files


def fastest(work: Callable[[], object]) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(once() for _ in range(REPEATS))


def beside_polars(folder: Path) -> None:
    files = write_meters(folder, 2, 365, 1)
    print_header(["Columns", "`share(...).to_dict()` (s)", "`polars.read_csv` (s)", "Times"])
    for columns in (5, 2):
        for file in files:
            pl.read_csv(file, infer_schema=False)[:, :columns].write_csv(file)
        ours = fastest(lambda: share(files, 140, "07-20").to_dict())
        bare = fastest(lambda: [pl.read_csv(file) for file in files])
        print_row([str(columns), f"{ours:.2f}", f"{bare:.3f}", f"{ours / bare:.1f}"])


def growth(folder: Path) -> None:
    """The whole command, with its report."""
    print_header(["Buildings", "Days", "Readings", "CPU (s)", "Wall (s)", "Peak memory (MB)"])
    for buildings, days in ((2, 1), (25, 365), (50, 365), (50, 730)):
        files = write_meters(folder, buildings, days, 15)
        command = [sys.executable, "-m", "accord", "energy", *files, "--out", folder]
        start = time.perf_counter()
        child = subprocess.Popen(
            [*command, "--limit-kw", str(74 * buildings)], stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            raise SystemExit("accord energy failed")
        times = [usage.ru_utime + usage.ru_stime, time.perf_counter() - start]
        sizes = [str(buildings), str(days), f"{buildings * days * 96:,}"]
        print_row([*sizes, *(f"{each:.1f}" for each in times), f"{usage.ru_maxrss / 1024:.0f}"])


def main() -> None:
    # The children first: on Linux their peak memory starts from that of this process.
    for part in (growth, beside_polars):
        with TemporaryDirectory() as folder:
            part(Path(folder))
        print()


if __name__ == "__main__":
    main()
