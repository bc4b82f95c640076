"""`bayes` at short deadlines, among firm agents, against itself, over a series, and by its order.

Run it from the repository root: ACCORD_CORPUS=FOLDER python -m benchmarks.bayes [PART ...]
It prints the tables of docs/evidence/bayes.md. Nothing here was played while tuning, except the
games of the part `many`.
"""

import argparse
import time
from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import Any

import numpy as np

import accord
from accord.agents.bayes.agent import Bayes
from accord.analysis.estimates import mean_of
from accord.core.arrays import Floats
from benchmarks import deliberation
from benchmarks.beyond_trails import instances, shown
from benchmarks.campus import print_header, print_row
from benchmarks.tournament import FIELD, unseen_variants

PORTS = tuple(f"negmas:{name}" for name in FIELD)
CLASSICS = ("boulware", "linear", "conceder", "hardliner", "tit-for-tat", "micro", "frequency")
FIRM = tuple(f"benchmarks.firm:Firm:level={level}" for level in (0.6, 0.7, 0.85))
ENTRANTS = ("bayes", "frequency", "boulware")
ORDERS = ("bayes:order=0", "bayes:order=1", "bayes")
ITSELF = (
    ("linear", 200),
    ("linear:issues=4,values=5,reservation=0.4", 200),
    ("linear:issues=4,values=5,reservation=0.4", 40),
    ("energy-trails:boards=4", 25),
    ("queue-stack:round=3", 40),
)
FIRST_SEED = 5_000
GAMES = 100
SERIES = 6


@cache
def domains() -> list[Any]:
    return list(map(accord.load, unseen_variants()[False]))


@cache
def played(first: str, second: str, rounds: int) -> Floats:
    """Utilities, indexed [domain, seat]."""
    games = (accord.negotiate(d, [first, second], n, rounds) for n, d in enumerate(domains()))
    return np.array([game.utilities for game in games])


def earned(agent: str, partners: Sequence[str], rounds: int) -> Floats:
    """By domain, the mean over the partners other than itself, from both seats."""
    others = [partner for partner in partners if partner != agent]
    firsts = [played(agent, partner, rounds)[:, 0] for partner in others]
    return np.mean(firsts + [played(partner, agent, rounds)[:, 1] for partner in others], axis=0)


def lead(differences: Floats) -> str:
    return shown(mean_of(differences), "+.3f")


def deadlines() -> None:
    print_header(["Offers", "Field", "`bayes`", "Lead over `frequency`", "Lead over `boulware`"])
    fields = {"NegMAS's nine": PORTS, "The classics": CLASSICS, "Both": PORTS + CLASSICS}
    for rounds, (name, field) in product((10, 20, 40), fields.items()):
        own, *others = (earned(a, list(dict.fromkeys(field + ENTRANTS)), rounds) for a in ENTRANTS)
        print_row([str(rounds), name, f"{own.mean():.3f}", *(lead(own - o) for o in others)])


def firm() -> None:
    field = ["bayes", "frequency", "boulware", "linear", "tit-for-tat", "micro", *FIRM]
    means = {agent: earned(agent, field, 200) for agent in field}
    print_header(["Agent", "Mean utility", "Behind `bayes`", "`bayes` gets", "It gets"])
    for agent in sorted(field, key=lambda each: -means[each].mean()):
        name = f"Firm at {float(agent.split('=')[1]):.0%}" if agent in FIRM else f"`{agent}`"
        cells = ["", "", ""]
        if agent != "bayes":
            duel = earned("bayes", [agent], 200), earned(agent, ["bayes"], 200)
            cells = [lead(means["bayes"] - means[agent]), *(f"{d.mean():.2f}" for d in duel)]
        print_row([name, f"{means[agent].mean():.3f}", *cells])


def shares(agent: str, spec: str, rounds: int, games: int) -> Floats:
    """Of the mediator's joint gain, against itself."""
    drawn = instances(spec, games, FIRST_SEED)
    results = (accord.negotiate(domain, [agent] * 2, seed, rounds) for seed, domain in drawn)
    return np.array([result.share_of_mediator for result in results])


def itself() -> None:
    print_header(["Domain", "Offers", "`bayes`", "Agreements", "`frequency`"])
    for spec, rounds in ITSELF:
        own, plain = (shares(agent, spec, rounds, GAMES) for agent in ("bayes", "frequency"))
        means = [shown(mean_of(each), ".3f") for each in (own, plain)]
        print_row([f"`{spec}`", str(rounds), means[0], f"{(own > 0).sum()}", means[1]])


def many() -> None:
    agents, seeds = ("bayes", "frequency", "random"), range(100, 120)
    print_header(["Game", "Seats", "Deals that suit all", *(f"`{agent}`" for agent in agents)])
    for game in deliberation.games():
        drawn = [deliberation.domain_of(game, seed) for seed in seeds]
        seats, utilities = drawn[0].seats, drawn[0].utilities
        suit = ([drawn[0].reservation(n) for n in range(seats)] <= utilities.T).all(axis=1)
        cells = [f"`{game}`", str(seats), f"{suit.sum()} of {len(suit):,}"]
        for agent in agents:
            games = map(accord.negotiate, drawn, [[agent] * seats] * len(drawn), seeds)
            cells.append(f"{sum(each.outcome == 'agreement' for each in games)} of {len(drawn)}")
        print_row(cells)


def series() -> None:
    """A mind that keeps what it learns, less a fresh one in the same games after the first."""
    partners = ("boulware", "frequency", "hardliner", FIRM[1], *PORTS[:2])
    print_header(["Each game has", "Lead of a mind that remembers"])
    for is_same in (True, False):
        leads = np.zeros((len(domains()), len(partners), SERIES))
        for number, place in np.ndindex(leads.shape[:2]):
            mind, seat = Bayes(), (number + place) % 2
            for game in range(SERIES):
                domain = domains()[(number + (0 if is_same else game)) % len(domains())]
                kept, fresh = (
                    accord.negotiate(domain, [own, partners[place]][:: 1 - 2 * seat], game, 10)
                    for own in (mind, "bayes")
                )
                leads[number, place, game] = kept.utilities[seat] - fresh.utilities[seat]
        name = "The same domain" if is_same else "Another domain"
        print_row([name, lead(leads[..., 1:].mean(axis=(1, 2)))])


def ablation() -> None:
    partners = ("boulware", "frequency", "tit-for-tat", "micro", *PORTS[:2])
    print_header(["Measure", "Order 0", "Order 1 adds", "Order 2 adds"])
    rows = {
        f"Utility on ANAC, {rounds} offers": [earned(a, partners, rounds) for a in ORDERS]
        for rounds in (20, 200)
    }
    for spec, rounds in (ITSELF[2], ITSELF[3], ITSELF[4]):
        name = f"Share against itself, `{spec.split(':')[0]}`"
        rows[name] = [shares(agent, spec, rounds, GAMES) for agent in ORDERS]
    for name, (zero, one, two) in rows.items():
        print_row([name, f"{zero.mean():.3f}", lead(one - zero), lead(two - one)])


def speed() -> None:
    """A partner that never accepts makes it play every turn."""
    accord.negotiate("linear", ["bayes:conceal=1", "bayes"], rounds=10)
    print_header(["Agent", "Median CPU seconds", "Slowest of 20", "Mean offers"])
    for agent in ("bayes", "bayes:conceal=1", "frequency"):
        seconds, offers = [], []
        for seed in range(20):
            domain = accord.load("linear:issues=4,values=10,opposition=0.9", seed)
            start = time.process_time()
            offers.append(len(accord.negotiate(domain, [agent, "hardliner"], seed, 200).offers))
            seconds.append(time.process_time() - start)
        times = f"{np.median(seconds):.3f}", f"{max(seconds):.3f}"
        print_row([f"`{agent}`", *times, f"{np.mean(offers):.0f}"])


def main() -> None:
    parts = {f.__name__: f for f in (deadlines, firm, itself, many, series, ablation, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)} (default: all)")
    for name in parser.parse_args().parts or parts:
        print(f"\n{name}\n")
        parts[name]()


if __name__ == "__main__":
    main()
