"""How `tom` does where there are no chips, beside `boulware`.

Run it from the repository root: python -m benchmarks.beyond_trails
"""

import argparse
from itertools import count, islice
from typing import Any

import numpy as np

import accord
from accord.analysis.estimates import Estimate, mean_of

DOMAINS = (
    "linear:issues=4,values=5,reservation=0.4",
    "hypercube:issues=4,values=6,reservation=0.3",
    "casino",
    "queue-stack:round=3",
)
AGENTS = ("tom:order=0", "tom:order=1", "tom:order=2", "boulware")
RIVAL = "linear"
ROUNDS = 40


def instances(spec: str, games: int, first_seed: int) -> list[tuple[int, Any]]:
    """The first in which some deal gains both seats something."""
    loaded = ((seed, accord.load(spec, seed)) for seed in count(first_seed))
    return list(islice((each for each in loaded if gains_of(each[1]).min(axis=0).max() > 0), games))


def gains_of(domain: Any) -> Any:
    return domain.utilities - np.array([[domain.reservation(0)], [domain.reservation(1)]])


def measure(agent: str, games: list[tuple[int, Any]]) -> list[str]:
    joint, agreed, offers, own = [], [], [], []
    for number, (seed, domain) in enumerate(games):
        result = accord.negotiate(domain, [agent, agent], seed, ROUNDS)
        joint.append(result.share_of_mediator)
        agreed.append(result.outcome == "agreement")
        offers.append(len(result.offers))
        seat = number % 2
        result = accord.negotiate(domain, [agent, RIVAL][:: -1 if seat else 1], seed, ROUNDS)
        own.append(result.gains[seat] / gains_of(domain)[seat].max())
    shares = [shown(mean_of(np.array(each))) for each in (joint, own)]
    return [shares[0], f"{sum(agreed)}", f"{np.mean(offers):.1f}", shares[1]]


def shown(estimate: Estimate) -> str:
    return f"{estimate.mean:.2f} [{estimate.low:.2f}, {estimate.high:.2f}]"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--agents", nargs="+", default=AGENTS)
    parser.add_argument("--domains", nargs="+", default=DOMAINS)
    options = parser.parse_args()

    print("| Domain | Agent | Joint gain | Agreements | Offers | Own gain against `linear` |")
    print("|---|---|---|---|---|---|")
    for spec in options.domains:
        games = instances(spec, options.games, options.first_seed)
        for number, agent in enumerate(options.agents):
            cells = ["" if number else f"`{spec.partition(':')[0]}`", f"`{agent}`"]
            print(f"| {' | '.join(cells + measure(agent, games))} |", flush=True)


if __name__ == "__main__":
    main()
