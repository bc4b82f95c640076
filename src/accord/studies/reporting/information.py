"""Mutual information between a treatment and what players did, with a permutation test."""

from dataclasses import dataclass

import numpy as np
from scipy.special import xlogy

from accord.core.arrays import Floats
from accord.core.seeds import generator

PERMUTATIONS = 1999


@dataclass(frozen=True)
class Information:
    nats: float
    by_chance: float
    """Its mean with the treatments shuffled: the upward bias at this sample size."""
    p: float


def mutual_information(joint: Floats) -> float:
    """Of a table of counts, in nats."""
    shares = joint / max(joint.sum(), 1)
    margins = (shares.sum(axis=0), shares.sum(axis=1))
    return max(float(xlogy(shares, shares).sum() - sum(xlogy(m, m).sum() for m in margins)), 0)


def tested_information(counts: Floats) -> Information:
    """From how often each value occurred, indexed [seed, treatment, value].

    A game's rounds depend on each other, and games of one seed share their random draws.
    So the test swaps whole games, and only between the treatments of one seed.
    """
    seeds, treatments, _ = counts.shape
    observed, rng = mutual_information(counts.sum(axis=0)), generator(0, "permutations")
    places, rows = np.tile(np.arange(treatments), (seeds, 1)), np.arange(seeds)[:, None]
    shuffled = np.array(
        [
            mutual_information(counts[rows, rng.permuted(places, axis=1)].sum(axis=0))
            for _ in range(PERMUTATIONS)
        ]
    )
    as_large = int(np.count_nonzero(shuffled >= observed - 1e-12))
    return Information(observed, float(shuffled.mean()), (as_large + 1) / (PERMUTATIONS + 1))
