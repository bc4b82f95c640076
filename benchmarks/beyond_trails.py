"""How `tom` does where there are no chips, beside the classic negotiators.

Run it from the repository root: python -m benchmarks.beyond_trails [--anac]
`--anac` needs ACCORD_CORPUS. `tom`'s constants were chosen on ANAC 2010 and 2011, and on instances
from seed 1,000 on.
"""

import argparse
from itertools import count, islice, product
from typing import Any

import numpy as np

import accord
from accord.analysis.estimates import Estimate, mean_of
from benchmarks.tournament import unseen_variants

DOMAINS = (
    "linear:issues=4,values=5,reservation=0.4",
    "hypercube:issues=4,values=6,reservation=0.3",
    "casino",
    "queue-stack:round=3",
)
AGENTS = ("tom:order=0", "tom:order=1", "tom:order=2", "boulware")
RIVAL = "linear"
ROUNDS = 40
FIELD = ("boulware", "linear", "conceder", "hardliner", "tit-for-tat", "micro", "frequency")
ENTRANTS = ("tom:order=1", "random", "boulware")
DEADLINES = (10, 100, 1000)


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


def shown(estimate: Estimate, style: str = ".2f") -> str:
    return f"{estimate.mean:{style}} [{estimate.low:{style}}, {estimate.high:{style}}]"


def generated(specs: list[str], agents: list[str], games: int, first_seed: int) -> None:
    print("| Domain | Agent | Joint gain | Agreements | Offers | Own gain against `linear` |")
    print("|---|---|---|---|---|---|")
    for spec in specs:
        drawn = instances(spec, games, first_seed)
        for number, agent in enumerate(agents):
            cells = ["" if number else f"`{spec.partition(':')[0]}`", f"`{agent}`"]
            print(f"| {' | '.join(cells + measure(agent, drawn))} |", flush=True)


def utilities(agent: str, domain: Any, number: int, rounds: int) -> list[float]:
    """Against each of the field: Boulware from both seats, and the others from alternate ones."""
    means = []
    for place, partner in enumerate(FIELD):
        earned = []
        for seat in (0, 1) if partner == "boulware" else ((number + place) % 2,):
            result = accord.negotiate(
                domain, [agent, partner][:: -1 if seat else 1], number, rounds
            )
            earned.append(result.utilities[seat])
        means.append(float(np.mean(earned)))
    return means


def anac() -> None:
    names = [f"`{agent}`" for agent in ENTRANTS]
    leads = [f"Lead over {name}" for name in names[1:]]
    print(f"| {' | '.join(['Discount', 'Offers', 'Against', names[0], *leads])} |")
    print("|---" * (4 + len(leads)) + "|")
    for (is_discounted, folders), rounds in product(unseen_variants().items(), DEADLINES):
        domains = list(map(accord.load, folders))
        earned = np.array(
            [
                [utilities(agent, domain, number, rounds) for number, domain in enumerate(domains)]
                for agent in ENTRANTS
            ]
        )
        against = {"`boulware`": earned[..., 0], "The field": earned.mean(axis=2)}
        for partners, (own, *others) in against.items():
            cells = ["Yes" if is_discounted else "No", f"{rounds:,}", partners, f"{own.mean():.3f}"]
            cells += [shown(mean_of(own - other), "+.3f") for other in others]
            print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--anac", action="store_true", help="play ANAC 2012 instead")
    parser.add_argument("--games", type=int, default=30)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--agents", nargs="+", default=AGENTS)
    parser.add_argument("--domains", nargs="+", default=DOMAINS)
    options = parser.parse_args()
    if options.anac:
        anac()
    else:
        generated(options.domains, options.agents, options.games, options.first_seed)


if __name__ == "__main__":
    main()
