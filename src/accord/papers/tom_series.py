"""Series of games between theory-of-mind agents, which two of the experiments play."""

from dataclasses import replace
from typing import Any

from accord.papers.paper import Claim
from accord.studies.reporting.rows import StudyRows

_SERIES = 6
"""A series is one observation, so an interval needs several."""


def tom_pairing(orders: str, options: str = "") -> list[str]:
    """The agents of a pairing such as "1v2". The options go to those of order 2."""
    return [f"tom:order={order}{options if order == '2' else ''}" for order in orders.split("v")]


def series(seed: int, domains: list[str], pairings: list[list[str]], games: int) -> dict[str, Any]:
    """A study in which each pairing plays several series, learning from game to game in each."""
    study = {"seed": seed, "domains": domains, "pairings": pairings}
    return {**study, "games": games, "repetitions": _SERIES}


def unless_one_series(study: StudyRows, claims: list[Claim]) -> list[Claim]:
    """The claims, without verdicts if each cell has one series, as in a store of Accord 0.1."""
    if study.planned > len(study.cells):
        return claims
    return [replace(claim, holds=None) for claim in claims]
