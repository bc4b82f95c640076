"""The paper's steps 9 to 11: the mask, the top three, and their re-ranking by utility."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from accord.core.arrays import Floats
from accord.dialogue.examples import Example
from accord.dialogue.progress import Show
from accord.dialogue.utility.dilemmas import Dilemma, dilemma_of

TOP = 3
_RIDGE = 0.5
"""Keeps a weight finite where a few examples would send it to infinity."""


class UtilityScorer(Protocol):
    def judge(self, dilemmas: Sequence[Dilemma], show: Show) -> Floats: ...


@dataclass(frozen=True)
class Ranking:
    example: Example
    scores: Floats
    """The ranker's log-probability of each candidate."""
    refusals: Sequence[str | None]
    top: list[int]
    """The best candidates that the mask allows, the best first."""
    utilities: Floats | None = None
    """The utility model's log-probability of each of those."""

    def pick(self, weight: float = 0.0) -> int | None:
        """The best by score plus weight times utility, or None if the mask allows nothing.

        An infinite weight is the paper's plain re-ranking.
        """
        if self.utilities is None or not self.top:
            return next(iter(self.top), None)
        blend = self.scores[self.top] / (1 + weight) + self.utilities * (1 - 1 / (1 + weight))
        return self.top[int(blend.argmax())]


def masked(example: Example, scores: Floats) -> Ranking:
    refusals = example.refusals()
    allowed = [n for n in np.argsort(-scores, kind="stable").tolist() if refusals[n] is None]
    return Ranking(example, scores, refusals, allowed[:TOP])


def weighed(rankings: Sequence[Ranking], utility: UtilityScorer, show: Show) -> list[Ranking]:
    """The top three are shown in the candidates' own order, which hides the ranker's."""
    shown = {n: np.resize(sorted(r.top), TOP) for n, r in enumerate(rankings) if len(r.top) > 1}
    dilemmas = [_dilemma(rankings[n].example, places.tolist()) for n, places in shown.items()]
    results = list(rankings)
    for (n, places), judged in zip(shown.items(), utility.judge(dilemmas, show), strict=True):
        # Of two candidates, one is shown twice.
        means = [judged[places == place].mean() for place in rankings[n].top]
        results[n] = replace(rankings[n], utilities=log_softmax(means))
    return results


def _dilemma(example: Example, places: list[int]) -> Dilemma:
    texts = [example.candidates[place] for place in places]
    return dilemma_of(example.perspective, example.step, example.task, texts)


def fitted_weight(rankings: Sequence[Ranking]) -> float:
    """The weight under which the golds are likeliest among their top three. It is 0 or more.

    The ranker's scale is fitted with it, or an overconfident ranker would inflate the weight.
    """
    cases = [
        (np.stack([r.scores[r.top], r.utilities], axis=1), r.top.index(r.example.gold))
        for r in rankings
        if r.utilities is not None and r.example.gold in r.top
    ]

    def loss(scales: Floats) -> float:
        fit = sum(log_softmax(both @ scales)[gold] for both, gold in cases)
        return float(_RIDGE * ((scales - [1, 0]) ** 2).sum() - fit)

    ranker, utility = minimize(loss, [1.0, 0.0], bounds=[(1e-3, None), (0, None)]).x
    return float(utility / ranker)
