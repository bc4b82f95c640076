"""Negotiations and analysis, beside NegMAS with the same utilities.

Run it from the repository root: ACCORD_CORPUS=FOLDER python -m benchmarks.against_negmas
"""

import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from negmas.preferences.ops import nash_points, pareto_frontier
from negmas.sao import BoulwareTBNegotiator, SAOMechanism

import accord
from benchmarks.corpus import corpus_folder

STEPS = 1_000
"""In NegMAS, each seat makes an offer in every step."""
BOULWARE = "boulware:exponent=0.25"
"""The curve of NegMAS's Boulware."""


def median_seconds(work: Callable[[], Any], repeats: int) -> tuple[float, Any]:
    """After one run that is not timed, so that both sides have their caches and compiled code."""
    result, seconds = work(), []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds), result


def negotiations(folder: Path) -> None:
    domain = accord.load(folder)
    space, ufuns = accord.to_negmas_domain(domain)

    def theirs() -> int:
        mechanism = SAOMechanism(outcome_space=space, n_steps=STEPS)
        for ufun in ufuns:
            mechanism.add(BoulwareTBNegotiator(), ufun=ufun)
        mechanism.run()
        return len(mechanism.trace)

    def ours(place: Any, rounds: int) -> Callable[[], int]:
        return lambda: len(accord.negotiate(place, [BOULWARE] * 2, rounds=rounds).offers)

    slow, offers = median_seconds(theirs, 5)
    print(f"{folder.name}: NegMAS, {STEPS:,} steps: {1 / slow:.3g} a second, {offers:,} offers")
    for label, work in {
        f"rounds={2 * STEPS}, the same length": ours(domain, 2 * STEPS),
        f"rounds={2 * STEPS}, reading the folder each time": ours(folder, 2 * STEPS),
        f"rounds={STEPS}": ours(domain, STEPS),
    }.items():
        fast, offers = median_seconds(work, 50)
        print(f"  {label}: {1 / fast:.3g} a second, {offers:,} offers, {slow / fast:.0f} times")


def analysis(folder: Path) -> None:
    space, ufuns = accord.to_negmas_domain(folder)

    def theirs() -> Any:
        frontier, _ = pareto_frontier(ufuns, list(space.enumerate()), sort_by_welfare=False)
        return nash_points(ufuns, frontier, ranges=[(0, 1)] * 2)[0][0]

    slow, their_nash = median_seconds(theirs, 3)
    fast, our_nash = median_seconds(lambda: accord.analyze(folder).nash, 50)
    np.testing.assert_allclose(our_nash, their_nash, atol=1e-6)
    print(
        f"{folder.name}, frontier and Nash point: NegMAS {slow:.3g} s, Accord {1e3 * fast:.3g} ms "
        f"with reading the folder, {slow / fast:.0f} times"
    )


if __name__ == "__main__":
    anac = corpus_folder("anac")
    negotiations(anac / "2011" / "Laptop")
    negotiations(anac / "2012" / "EnergyA")
    analysis(anac / "2012" / "EnergyA")
