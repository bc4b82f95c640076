"""Measure the runner and the store: scaling with jobs, cost per trial, and memory.

Run it from the repository root on an idle machine: python -m benchmarks.studies
"""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from accord.core.trial import ColumnType, Record, Trial
from accord.studies.plan import Cell, Plan
from accord.studies.runner import RunOptions, run_plan
from accord.studies.study_file import plan_study

_METRICS = {f"metric_{number}": 1000.0 + number for number in range(16)}


class Nothing(Trial):
    """Does no work and returns a negotiation's worth of metrics, so all its time is overhead."""

    def columns(self) -> dict[str, ColumnType]:
        return dict.fromkeys(_METRICS, "float")

    def run(self, seed: int) -> Iterator[Record]:
        yield Record(_METRICS)


def plan_of(work: str, trials: int) -> Plan:
    if work == "nothing":
        cell = Cell("benchmarks.studies:Nothing", {}, {}, trials)
        return Plan(work, 0, (cell,), {}, Path.cwd())
    pairing = ["tom:order=1", "tom:order=1"]
    return plan_study({"repetitions": trials, "domains": ["energy-trails"], "pairings": [pairing]})


def run_here(work: str, trials: int, jobs: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        summary = run_plan(plan_of(work, trials), Path(folder), RunOptions(jobs))
        seconds = time.perf_counter() - started
    if (summary.ran, summary.failed) != (trials, 0):
        sys.exit(f"The run went wrong: {summary}")
    unit = 1e6 if sys.platform == "darwin" else 1e3
    peaks = (resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    print(json.dumps([seconds, *(usage.ru_maxrss / unit for usage in peaks)]))


def measure(work: str, trials: int, jobs: int) -> list[float]:
    """Seconds with start-up, and the peak MB of runner and worker, in a process of their own."""
    command = [sys.executable, "-m", "benchmarks.studies", "--one", work, str(trials), str(jobs)]
    return list(json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=3000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--one", nargs=3, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.one:
        return run_here(options.one[0], *map(int, options.one[1:]))

    measure("games", 1, 1)  # Fills the cache of compiled code.
    pairs = [
        [measure("games", options.games, jobs)[0] for jobs in (1, 2)]
        for _ in range(options.repeats)
    ]
    one, two = map(statistics.median, zip(*pairs, strict=True))
    print(f"{options.games:,} games of {1e3 * one / options.games:.1f} ms: ", end="")
    print(f"{one:.1f} s with 1 job, {two:.1f} s with 2: {one / two:.2f} times the throughput")
    print("Each pair of runs:", ", ".join(f"{first / second:.2f}" for first, second in pairs))
    print("\n| Empty trials | Time per trial | Runner's peak | Worker's peak |\n|---|---|---|---|")
    for trials in (100_000, 1_000_000):
        seconds, runner, worker = measure("nothing", trials, 1)
        print(
            f"| {trials:,} | {1e3 * seconds / trials:.3f} ms | {runner:.0f} MB | {worker:.0f} MB |"
        )
    return None


if __name__ == "__main__":
    main()
