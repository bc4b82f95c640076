"""The cost of the loop itself: games of Boulware, whose own moves take about a microsecond.

python -m benchmarks.loop [--against OTHER/src] times another source tree in the same run.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from functools import partial

import accord

_TURNS = 5
"""Each tree is timed this many times, in turn with the other, and the least counts."""


class OwnBoulware(accord.Negotiator):
    """A user's negotiator, to which the loop hands copies."""

    def __init__(self) -> None:
        self._inner = accord.negotiator("boulware")

    def start(self, view: accord.View, context: accord.Context) -> None:
        self._inner.start(view, context)

    def act(self, turn: accord.Turn) -> accord.Act:
        return self._inner.act(turn)


def measure() -> dict[str, float]:
    """Milliseconds of CPU for one game."""
    times = {}
    for spec, rounds, agent in [
        ("linear", 20, "boulware"),
        ("linear", 200, "boulware"),
        ("linear", 10_000, "boulware"),
        ("linear:seats=3", 200, "boulware"),
        ("colored-trails", 100, "boulware"),
        ("linear", 200, "own class"),
    ]:
        domain = accord.load(spec, seed=3)
        agents = [OwnBoulware() if agent == "own class" else agent for _ in range(domain.seats)]
        play = partial(accord.negotiate, domain, agents, 0, rounds)
        offers, games, batches = len(play().offers), max(1, 2000 // rounds), []
        for _ in range(9):
            started = time.process_time()
            for _ in range(games):
                play()
            batches.append((time.process_time() - started) / games * 1000)
        times[f"{spec}, {agent}, {offers:,} offers"] = min(batches)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", help="the src folder of another checkout")
    parser.add_argument("--once", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.once:
        print(json.dumps(measure()))
        return
    trees = [{}, *([{"PYTHONPATH": options.against}] if options.against else [])]
    command = [sys.executable, "-m", "benchmarks.loop", "--once"]
    runs = [
        [json.loads(subprocess.check_output(command, env=os.environ | tree)) for tree in trees]
        for _ in range(_TURNS)
    ]
    print("| Game | ms |" + " The other tree's | Ratio |" * bool(options.against))
    for game in runs[0][0]:
        own, *other = (min(run[tree][game] for run in runs) for tree in range(len(trees)))
        print(f"| {game} | {own:.3f} |" + "".join(f" {ms:.3f} | {own / ms:.2f} |" for ms in other))


if __name__ == "__main__":
    main()
