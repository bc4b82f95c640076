"""Time the fast path beside the plain reference, on four-board Energy Trails.

Run it from the repository root on an idle machine: python -m benchmarks.theory_of_mind
"""

import argparse
import resource
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import accord
from accord.domains.trails.profiles import thesis_catalogue
from tests.reference import scoring
from tests.reference.tom import PlainTom

THESIS_SECONDS = {"set-up": 10, "order-1 move": 350, "order-2 move": 55}


class Timed(accord.Negotiator):
    """Times each move of another negotiator, with the belief updates that lead up to it."""

    def __init__(self, inner: accord.Negotiator) -> None:
        self.inner, self.moves, self.pending = inner, list[float](), 0.0

    def start(self, view: Any, context: accord.Context) -> None:
        self.inner.start(view, context)

    def observe(self, seat: int, act: accord.Act) -> None:
        self.pending += timed(lambda: self.inner.observe(seat, act))[0]

    def act(self, turn: accord.Turn) -> accord.Act:
        seconds, act = timed(lambda: self.inner.act(turn))
        self.moves.append(self.pending + seconds)
        self.pending = 0.0
        return act


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def set_up(spec: str, seed: int) -> Any:
    """Everything before the first move: the game, all seven profiles' scores, and both agents."""
    domain = accord.load(spec, seed)
    for seat in (0, 1):
        accord.negotiator("tom:order=2").start(domain.view(seat), accord.Context(seed, 1, print))
    return domain


def plain_set_up(domain: Any) -> None:
    scenario = domain.to_dict()
    for profile in thesis_catalogue(len(domain.boards), 4).values():
        wanted = [tuple(map(int, counts)) for counts in profile.compositions]
        score = scoring.energy_scorer(
            domain.boards, wanted, profile.main, domain.splits.pool, scenario["scores"]
        )
        for hand, _ in domain.deals:
            score(hand)


def moves(
    domain: Any, make: Callable[[], accord.Negotiator], rounds: int
) -> tuple[list[float], Any]:
    """The seconds of every move of a game between two such agents, and its offers."""
    agents = [Timed(make()), Timed(make())]
    result = accord.negotiate(domain, agents, rounds=rounds)
    return agents[0].moves + agents[1].moves, result.offers


def measure_fast(spec: str, seed: int) -> dict[str, list[float]]:
    seconds, domain = timed(partial(set_up, spec, seed))
    agents = {
        "order-1 move": "tom:order=1",
        "order-2 move": "tom:order=2",
        "order-2 move, shortcut": "tom:order=2,shortcut=true",
    }
    return {"set-up": [seconds]} | {
        work: moves(domain, partial(accord.negotiator, agent), 25)[0]
        for work, agent in agents.items()
    }


def measure_plain(spec: str, seed: int) -> dict[str, float]:
    """Opening moves only, each checked against the fast agent's."""
    domain = accord.load(spec, seed)
    times = {"set-up": timed(partial(plain_set_up, domain))[0]}
    for work, order in (("order-1 move", 1), ("order-2 move, shortcut", 2)):
        (times[work],), offers = moves(domain, partial(PlainTom, order, 0.8, True, True), 1)
        fast = partial(accord.negotiator, f"tom:order={order},shortcut=true")
        if moves(domain, fast, 1)[1] != offers:
            sys.exit(f"The plain and the fast agent disagree on the {work} of seed {seed}.")
    # Exact order 2 repeats the shortcut's work for every offer that gains: too long to run.
    gaining = int((domain.view(0).own_gains > 0).sum())
    times["order-2 move"] = gaining * (times["order-2 move, shortcut"] - times["order-1 move"])
    return times


def shown(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds * 1e3:.3g} ms"
    return f"{seconds:.3g} s" if seconds < 1000 else f"{seconds / 3600:.2g} h"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--plain-games", type=int, default=3, help="about 2 minutes each")
    parser.add_argument("--domain", default="energy-trails:boards=4")
    options = parser.parse_args()

    measure_fast("energy-trails:boards=1", 0)  # Loads or compiles every kernel.
    fast = [measure_fast(options.domain, seed) for seed in range(options.games)]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    peak_mb = peak / (1e6 if sys.platform == "darwin" else 1e3)
    plain = [measure_plain(options.domain, seed) for seed in range(options.plain_games)]

    print("| Work | Fast, median | Fast, slowest | Plain | Thesis | Against the thesis |")
    print("|---|---|---|---|---|---|")
    for work in fast[0]:
        median = statistics.median(statistics.mean(game[work]) for game in fast)
        cells = [work, shown(median), shown(max(max(game[work]) for game in fast))]
        cells.append(shown(statistics.median(game[work] for game in plain)) if plain else "")
        if plain and work == "order-2 move":
            cells[-1] += " (estimated)"
        thesis = THESIS_SECONDS.get(work)
        cells += [f"{thesis} s", f"{thesis / median:,.0f} times"] if thesis else ["", ""]
        print(f"| {' | '.join(cells)} |")
    print(f"\nPeak memory of the fast path: {peak_mb:.0f} MB")


if __name__ == "__main__":
    main()
