"""What the reproductions share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from accord.studies.reporting.page import Illustration, Table
from accord.studies.reporting.summary import Condition


@dataclass(frozen=True)
class Claim:
    name: str
    published: str
    measured: str
    holds: bool


@dataclass(frozen=True)
class Verdict:
    conditions: list[Condition]
    claims: list[Claim]
    tables: list[Table]
    illustrations: Sequence[Illustration] = ()


def tom_pairing(orders: str, options: str = "") -> list[str]:
    """The agents of a pairing such as "1v2". The options go to those of order 2."""
    return [f"tom:order={order}{options if order == '2' else ''}" for order in orders.split("v")]


def series(seed: int, domains: list[str], pairings: list[list[str]], games: int) -> dict[str, Any]:
    """A study in which each pairing is one pair of agents, who learn from game to game."""
    return {"seed": seed, "domains": domains, "pairings": pairings, "games": games}
