"""The trials that look for the reason why the mediator does not lead."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.stats import rankdata

from accord.analysis.bargaining import TOLERANCE
from accord.api.games import play_queue_stack
from accord.api.names import load
from accord.api.playing import negotiate
from accord.core.arrays import Floats
from accord.core.seeds import generator
from accord.core.trial import ColumnType, Record, Trial
from accord.domains.queue_stack.domain import QueueStack
from accord.papers.argumentation import trials
from accord.papers.argumentation.expected_reward import ExpectedReward, Revalued, expected_reward
from accord.papers.argumentation.mediators import NASH, RULES, SUM

VERSION = 1
OURS, EXACT_AT_THE_END = "our utility", "ours, exact in the last round"
PRIVATE, TRUE = "private reward", "true reward"

PREDICTORS = {
    "ours": "Our utility",
    "private": "Private reward",
    "size": "Resources received less given",
    "again": "One half of the rollouts, against the other",
}
PICKS = {
    "none": "No deal",
    "random": "A random deal in which both gain utility",
    "arguments": "The arguing agents' deal",
    "ours": "The mediator's, on our utility",
    "private": "The mediator's, on private reward",
    "true": "The mediator's, on true reward",
}


class _WithRollouts(Trial):
    """`rollouts` is their number for a true reward, and `private_rollouts` for a private one."""

    def version(self) -> dict[str, Any]:
        return {"Accord's rules": trials.VERSION, "the expected rewards": VERSION}

    def warm_up(self) -> None:
        self._reward()

    def _reward(self) -> ExpectedReward:
        game, config = _first_round(0), self.config
        return expected_reward(
            game.rules, game.weights, config["window"], config["private_rollouts"]
        )


class RevaluedGame(_WithRollouts):
    """A game on another `utility`, settled by the `seats`, by a mediator's `rule` or by nobody."""

    def columns(self) -> dict[str, ColumnType]:
        return {"payoff_0": "int", "payoff_1": "int", "agreed": "float"}

    def run(self, seed: int) -> Iterator[Record]:
        domain, reward = _first_round(seed), self._reward()
        judges = {PRIVATE: reward.private, EXACT_AT_THE_END: reward.exact_at_the_end}
        if judge := judges.get(self.config["utility"]):
            domain = Revalued.of(domain, judge)
        if self.config["seats"]:
            game = play_queue_stack(domain, self.config["seats"], seed)
            rewards, agreed = game.rewards, [each.deal is not None for each in game.rounds]
        else:
            rewards, agreed = self._mediated(domain, generator(seed, "rollouts"))
        yield Record({"payoff_0": rewards[0], "payoff_1": rewards[1], "agreed": np.mean(agreed)})

    def _mediated(
        self, domain: QueueStack, rng: np.random.Generator
    ) -> tuple[tuple[int, ...], list[bool]]:
        config, agreed = self.config, []
        while True:
            utilities = domain.utilities
            if config["utility"] == TRUE:
                utilities = self._reward().true(domain, config["rollouts"], rng)
            deal = RULES[config["rule"]](utilities) if config["rule"] else 0
            agreed.append(deal > 0)
            holdings = domain.settled(domain.deals[deal])
            if domain.number == domain.rules.rounds:
                return tuple(held.rewards for held in holdings), agreed
            domain = domain.next_round(holdings)


class DealValues(_WithRollouts):
    """How the utility ranks the deals of a mediated game, in one of the `rounds`.

    Deals are picked on one set of rollouts and scored on another, so noise flatters no pick.
    """

    def columns(self) -> dict[str, ColumnType]:
        ranks = (f"{kind}_{name}" for kind in ("rank", "acceptable_rank") for name in PREDICTORS)
        regrets = (f"regret_{name}" for name in PICKS)
        return dict.fromkeys((*ranks, *regrets, "noise", "spread"), "float")

    def run(self, seed: int) -> Iterator[Record]:
        rng, reward = generator(seed, "rollouts"), self._reward()
        number = rng.choice(self.config["rounds"])
        domain = play_queue_stack(_first_round(seed), None, seed).rounds[number - 1].domain
        ours, private = domain.utilities, Revalued.of(domain, reward.private).utilities
        picking, scoring = (reward.true(domain, self.config["rollouts"], rng) for _ in range(2))
        true = (picking + scoring) / 2
        acceptable = np.flatnonzero((ours - ours[:, :1] > TOLERANCE).all(axis=0))
        given = np.array(domain.deals).sum(axis=2).T
        pairs = {
            "ours": (ours, true),
            "private": (private, true),
            "size": (given[::-1] - given, true),
            "again": (picking, scoring),
        }
        measured = {}
        for name, (guess, truth) in pairs.items():
            measured[f"rank_{name}"] = _rank_correlation(guess, truth)
            measured[f"acceptable_rank_{name}"] = _rank_correlation(
                guess[:, acceptable], truth[:, acceptable]
            )
        argued = negotiate(domain, ["arguing"] * 2, seed).deal
        picks = {
            "none": 0,
            "random": acceptable if acceptable.size else 0,
            "arguments": domain.deals.index(argued) if argued else 0,
            "ours": RULES[NASH](ours),
            "private": RULES[NASH](private),
            "true": RULES[NASH](picking),
        }
        joint = scoring.sum(axis=0)
        regrets = joint[RULES[SUM](picking)] - joint
        measured |= {f"regret_{name}": float(regrets[pick].mean()) for name, pick in picks.items()}
        measured["noise"] = float(((picking - scoring) / 2).std(axis=1).mean())
        measured["spread"] = float(true.std(axis=1).mean())
        yield Record(measured)


def _first_round(seed: int) -> QueueStack:
    domain = load("queue-stack", seed)
    assert isinstance(domain, QueueStack)
    return domain


def _rank_correlation(first: Floats, second: Floats) -> float | None:
    """Spearman's, averaged over the seats whose values vary in both. None for under three deals."""
    if first.shape[1] < 3:
        return None
    seats = zip(rankdata(first, axis=1), rankdata(second, axis=1), strict=True)
    found = [np.corrcoef(ranks)[0, 1] for ranks in seats if np.ptp(ranks, axis=1).all()]
    return float(np.mean(found)) if found else None
