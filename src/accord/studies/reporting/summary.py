"""A study's rows as conditions, in each of which pairings are compared with a baseline."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from accord.analysis.estimates import Estimate, mean_of
from accord.core.errors import InputError, suggest
from accord.studies.reporting.measures import MEASURES
from accord.studies.reporting.rows import CellRows, StudyRows
from accord.studies.reporting.standings import ranked_by_gain
from accord.studies.reporting.statistics import holm


@dataclass(frozen=True)
class Finding:
    """One measure of one pairing. The comparisons are with the baseline."""

    estimate: Estimate
    difference: Estimate | None
    p: float
    p_holm: float


@dataclass(frozen=True)
class Pairing:
    agents: list[str]
    games: int
    failed: int
    measures: dict[str, Finding]


@dataclass(frozen=True)
class Condition:
    name: str
    baseline: list[str]
    belief_chance: float
    pairings: list[Pairing]
    agents: dict[str, Estimate]
    """In a round robin, each agent's gain over all its seats and partners."""


def summarise(study: StudyRows, baseline: Sequence[str] | None = None) -> list[Condition]:
    """Without a baseline here or in the study, each condition's first pairing is its baseline."""
    chosen = list(baseline or study.spec.get("baseline") or [])
    cells = [*study.negotiations, *study.of("game", "person-game", "society")]
    if chosen and all(cell.agents != chosen for cell in cells):
        played = dict.fromkeys(" ".join(cell.agents) for cell in cells)
        raise InputError(
            f"--baseline: no pairing is {json.dumps(chosen)}. {suggest(' '.join(chosen), played)}"
        )
    groups, round_robin = study.conditions, "agents" in study.spec
    return [_condition(name, cells, chosen, round_robin) for name, cells in groups.items()]


def _condition(name: str, cells: list[CellRows], chosen: list[str], round_robin: bool) -> Condition:
    base = next((cell for cell in cells if cell.agents == chosen), cells[0])
    pairings = [Pairing(cell.agents, len(cell.games), len(cell.failures), {}) for cell in cells]
    for key, measure in MEASURES.items():
        tests = [(None, math.nan) if c is base else measure.difference(c, base) for c in cells]
        corrected = holm([p for _, p in tests])
        for index, (difference, p) in enumerate(tests):
            estimate = measure.estimate(cells[index])
            pairings[index].measures[key] = Finding(estimate, difference, p, corrected[index])
    chances = pl.concat([cell.games["belief_chance"] for cell in cells]).drop_nulls().to_numpy()
    ranking = ranked_by_gain(cells) if round_robin else {}
    return Condition(name, base.agents, mean_of(chances).mean, pairings, ranking)
