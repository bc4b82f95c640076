"""`accord energy`: its default negotiator, how close campuses come to the optimum, and its speed.

Run it from the repository root: ACCORD_CORPUS=FOLDER python -m benchmarks.campus [PART ...]
"""

import argparse
import json
import resource
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from accord.core.arrays import Floats
from accord.core.seeds import generator
from accord.energy import loads
from accord.energy.comparison import LABELS, Comparison
from accord.energy.day import Day
from accord.energy.meeting import Talks
from accord.energy.sharing import DEFAULT_AGENT
from accord.energy.terms import Terms
from benchmarks.campus_negotiators import negotiators
from benchmarks.corpus import corpus_folder

HOURS = tuple(range(24))
SETTINGS: dict[str, dict[str, Any]] = {
    "Four periods": {},
    "Hourly": {"periods": "hourly"},
    "Hourly, one-shot": {"periods": "hourly", "protocol": "one-shot"},
    "Hourly, 20% of equipment shiftable": {"periods": "hourly", "shiftable": "equipment=0.2"},
    "Four periods, `random` negotiators": {"agent": "random"},
}
LARGER_CAMPUSES = (10, 20, 50)


def reference_files() -> list[Path]:
    return sorted(corpus_folder("buildings").glob("*.csv"))


def reference_year() -> tuple[list[str], Floats]:
    """The days, and kWh indexed [day, building, hour, use]."""
    days, _ = loads.all_days([loads.read_loads(file) for file in reference_files()])
    return [day.day for day in days], np.array([day.kwh for day in days])


def varied(year: Floats, buildings: int) -> Floats:
    """The reference buildings in turn, each rescaled and moved by some weeks and hours."""
    rng, copies = generator(0, "campus", buildings), []
    for index in range(buildings):
        hourly = year[:, index % year.shape[1]].reshape(-1, len(loads.USES))
        moved = np.roll(hourly, 24 * 7 * rng.integers(-3, 4) + rng.integers(-2, 3), axis=0)
        copies.append(rng.uniform(0.5, 1.5) * moved.reshape(len(year), 24, -1))
    return np.stack(copies, axis=1)


def campuses(year: Floats) -> Iterator[Floats]:
    references = range(year.shape[1])
    for size in references[1:]:
        yield from (year[:, list(chosen)] for chosen in combinations(references, size + 1))
    yield from (varied(year, size) for size in LARGER_CAMPUSES)


def negotiated_days(year: Floats, setting: dict[str, Any], *, equal: bool) -> Iterator[Comparison]:
    """Two drawn days of each campus, at a limit of 75-95% of that day's joint peak."""
    rng, setting = generator(0, "days"), dict(setting)
    agent = setting.pop("agent", DEFAULT_AGENT)
    for campus in campuses(year):
        buildings = campus.shape[1]
        shares = None if equal else campus.sum(axis=(0, 2, 3))
        for kwh in campus[rng.choice(len(campus), 2, replace=False)]:
            limit_kw = rng.uniform(0.75, 0.95) * kwh.sum(axis=(0, 2)).max()
            terms = Terms(buildings=buildings, limit_kw=limit_kw, shares=shares, **setting)
            talks = Talks([agent] * buildings, 0, None)
            yield Day(loads.DayLoads("", HOURS, kwh), terms, talks).comparison


def optimum() -> None:
    _, year = reference_year()
    ways = list(LABELS)[1:]
    headers = ["Setting", "Starting shares", *(f"{LABELS[way]} (MWh)" for way in ways)]
    print_header([*headers, "Share of the optimum", "On the worst day", "Days with a gain to make"])
    for name, setting in SETTINGS.items():
        for start in ("equal", "by yearly demand"):
            days = list(negotiated_days(year, setting, equal=start == "equal"))
            unmet = {way: sum(np.sum(getattr(day, way)) for day in days) for way in LABELS}
            before = unmet["standing_rights"]
            share = (before - unmet["negotiated"]) / (before - unmet["optimum"])
            each = [day.share_of_optimum for day in days if day.share_of_optimum is not None]
            print_row(
                [name, f"{start} ({before / 1000:.1f} MWh unmet)"]
                + [f"{unmet[way] / 1000:.1f}" for way in ways]
                + [f"{share:.1%}", f"{min(each):.1%}", f"{len(each)} of {len(days)}"]
            )


def write_campus(days: Sequence[str], campus: Floats, folder: Path) -> list[Path]:
    files = [folder / f"building-{number:02}.csv" for number in range(campus.shape[1])]
    stamps = [f"2023-{day} {hour:02}:00" for day in days for hour in HOURS]
    for file, kwh in zip(files, campus.swapaxes(0, 1), strict=True):
        rows = zip(stamps, kwh.reshape(len(stamps), -1).tolist(), strict=True)
        lines = (",".join([stamp, *(f"{kw:.3f}" for kw in uses)]) for stamp, uses in rows)
        header = ",".join(["time", *(f"{use} kW" for use in loads.USES)])
        file.write_text("\n".join([header, *lines]))
    return files


def timed(files: Sequence[Path], campus: Floats, options: str, folder: Path) -> list[str]:
    """The whole command, hourly and from equal shares, at 80% of the year's joint peak."""
    limit_kw = f"{0.8 * campus.sum(axis=(1, 3)).max():.0f}"
    command = [sys.executable, "-m", "accord", "energy", *files, "--limit-kw", limit_kw]
    command += ["--periods", "hourly", "--json", "--out", folder, *options.split()]
    wall, cpu = time.perf_counter(), children_seconds()
    result = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    wall, cpu = time.perf_counter() - wall, children_seconds() - cpu
    totals = result["all_days"] or {
        **result,
        "days": 1,
        "negotiations": len(result["negotiations"]),
    }
    figures = [f"{totals['negotiations']:,}", f"{totals['share_of_optimum']:.1%}"]
    return [
        str(len(files)),
        str(totals["days"]),
        f"`{options}`",
        *figures,
        f"{wall:.0f}",
        f"{cpu:.0f}",
    ]


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def speed() -> None:
    days, year = reference_year()
    fifty = varied(year, 50)
    print_header(
        [
            "Buildings",
            "Days",
            "Options",
            "Negotiations",
            "Share of the optimum",
            "Wall (s)",
            "CPU (s)",
        ]
    )
    with TemporaryDirectory() as name:
        folder = Path(name)
        many = write_campus(days, fifty, folder)
        timed(reference_files(), year, "--day 07-20", folder)  # Fills the cache of compiled code.
        print_row(timed(many, fifty, "--day 07-20", folder))
        for options in (
            "--days 01-01..03-31",
            "--days 01-01..06-30",
            "--all-days",
            "--all-days --shiftable equipment=0.2",
        ):
            print_row(timed(reference_files(), year, options, folder))


def print_header(cells: Sequence[str]) -> None:
    print_row(cells)
    print("|---" * len(cells) + "|")


def print_row(cells: Sequence[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parts = {part.__name__: part for part in (negotiators, optimum, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)} (default: all)")
    chosen = parser.parse_args().parts or list(parts)
    if unknown := set(chosen) - set(parts):
        parser.error(f"there is no part {unknown.pop()!r}")
    if chosen != ["negotiators"]:
        corpus_folder("buildings")  # Fail before the first part, not after it.
    for name in chosen:
        parts[name]()
        print()


if __name__ == "__main__":
    main()
