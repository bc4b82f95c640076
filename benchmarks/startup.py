"""Time the README's first commands, on first use and after that, in CPU seconds.

Run it from the repository root: python -m benchmarks.startup [--against OTHER_CLONE]

First use has an empty Numba cache. Python's own bytecode is always compiled, as after pip install.
"""

import argparse
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[1]
COMMANDS = [
    "negotiate energy-trails:boards=2 --agents tom:order=1 tom:order=2 --seed 4",
    "negotiate examples/street-festival.toml --agents bayes boulware --plot {scratch}/path.svg",
    "negotiate queue-stack:round=3 --agents arguing arguing",
    "list",
]


def cpu_seconds(clone: Path, command: str, scratch: str, numba_cache: str) -> float:
    environment = os.environ | {
        "PYTHONPATH": str(clone / "src"),
        "PYTHONDONTWRITEBYTECODE": "",
        "NUMBA_CACHE_DIR": numba_cache,
    }
    words = [word.format(scratch=scratch) for word in command.split()]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run = subprocess.run(
        [sys.executable, "-m", "accord", *words],
        cwd=clone,
        env=environment,
        capture_output=True,
        text=True,
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if run.returncode:
        sys.exit(f"accord {command} failed in {clone}:\n{run.stderr}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def measure(clones: list[Path], command: str, runs: int) -> dict[str, list[float]]:
    """The median for each clone. They take turns, so that a busy machine slows them alike."""
    seconds = defaultdict[tuple[str, int], list[float]](list)
    with tempfile.TemporaryDirectory() as scratch:
        for run in range(runs):
            for index, clone in enumerate(clones):
                cache = f"{scratch}/numba-{run}-{index}"
                for use in ("first", "later", "later"):
                    seconds[use, index].append(cpu_seconds(clone, command, scratch, cache))
    return {
        use: [statistics.median(seconds[use, index]) for index in range(len(clones))]
        for use in ("first", "later")
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, help="another clone, to compare with")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    clones = [ROOT, *([options.against.resolve()] if options.against else [])]
    for clone in clones:
        subprocess.run([sys.executable, "-m", "compileall", "-q", clone / "src"], check=True)

    header = ["Command", "Use", "CPU seconds", *["Other clone", "Ratio"] * (len(clones) - 1)]
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for command in COMMANDS:
        for use, (here, *others) in measure(clones, command, options.runs).items():
            cells = [f"`{' '.join(command.split()[:2])}`", use, f"{here:.2f}"]
            cells += [f"{other:.2f} | {here / other:.2f}" for other in others]
            print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
