"""Whether talk pays, and what a liar gains. It prints the tables of docs/evidence/talk.md.

Run it from the repository root: python -m benchmarks.talk
"""

import argparse
from functools import cache
from itertools import product

import numpy as np

import accord
from accord.analysis.estimates import mean_of
from accord.core.arrays import Floats
from accord.studies.reporting.formats import number

DOMAINS = ("casino", "items")
DEADLINES = (6, 10)
CANDID = "bayes:voice=candid"
LISTENERS = {"trusting": CANDID, "wary": f"{CANDID},voice_trust=0.2"}


@cache
def gains(domain: str, rounds: int, speaker: str, listener: str, games: int) -> Floats:
    """Indexed [speaker or listener, game]. The two change seats with every game."""
    table = np.empty((2, games))
    for seed in range(games):
        order = 1 if seed % 2 else -1
        result = accord.negotiate(domain, [speaker, listener][::order], seed, rounds)
        table[:, seed] = result.gains[::order]
    return table


def talk_rows(games: int) -> list[list[str]]:
    rows = [["Domain", "Offers", "Silent", "Talking", "Talking - silent", "Deals"]]
    for domain, rounds in product(DOMAINS, DEADLINES):
        silent, talking = (
            gains(domain, rounds, agent, agent, games).sum(axis=0) for agent in ("bayes", CANDID)
        )
        means = [f"{silent.mean():.1f}", f"{talking.mean():.1f}", paired(talking - silent)]
        deals = f"{np.mean(silent > 0):.0%}, {np.mean(talking > 0):.0%}"
        rows.append([f"`{domain}`", str(rounds), *means, deals])
    return rows


def lie_rows(games: int) -> list[list[str]]:
    rows = [["Domain", "Listener", "Candid", "Lying", "Lying - candid", "Listener's change"]]
    for domain, listener in product(DOMAINS, LISTENERS):
        candid, lying = (
            gains(domain, DEADLINES[0], speaker, LISTENERS[listener], games)
            for speaker in (CANDID, "bayes:voice=lying")
        )
        means = [f"{candid[0].mean():.1f}", f"{lying[0].mean():.1f}"]
        rows.append([f"`{domain}`", listener, *means, *map(paired, lying - candid)])
    return rows


def paired(differences: Floats) -> str:
    return number(mean_of(differences), signed=True)


def print_table(rows: list[list[str]]) -> None:
    heading, *lines = (f"| {' | '.join(row)} |" for row in rows)
    print(heading, "|---" * len(rows[0]) + "|", *lines, "", sep="\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000, help="in each cell of the first table")
    games = parser.parse_args().games
    print_table(talk_rows(games))
    print_table(lie_rows(games // 5))


if __name__ == "__main__":
    main()
