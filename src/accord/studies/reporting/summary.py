"""A study's rows as conditions, in each of which pairings are compared with a baseline."""

import json
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from accord.analysis.estimates import Estimate, mean_of
from accord.core.arrays import Floats
from accord.core.errors import InputError, suggest
from accord.core.files import StrPath
from accord.studies.reporting.measures import MEASURES
from accord.studies.reporting.statistics import holm
from accord.studies.results import Failure, open_results


@dataclass(frozen=True, eq=False)
class CellRows:
    config: dict[str, Any]
    games: pl.DataFrame
    failed: int

    @property
    def agents(self) -> list[str]:
        return list(self.config["agents"])


@dataclass(frozen=True, eq=False)
class StudyRows:
    spec: dict[str, Any]
    cells: list[CellRows]
    planned: int
    stored: int
    failures: list[Failure]
    package_versions: list[str]

    @property
    def negotiations(self) -> list[CellRows]:
        """A paper's experiment may have other kinds of trial."""
        return [cell for cell in self.cells if "agents" in cell.config]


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


@dataclass(frozen=True)
class Standing:
    agent: str
    utility: Estimate
    behind: Estimate | None
    """The leader's paired advantage."""


def load_study(folder: StrPath) -> StudyRows:
    with open_results(folder) as results:
        frame = results.frame().drop(pl.selectors.starts_with("domain", "agent_", "error"))
        by_cell, cells = frame.partition_by("cell", as_dict=True), []
        for position, config in enumerate(results.configs):
            rows = by_cell.get((position,), frame.clear())
            games = rows.filter(pl.col("status") == "ok")
            cells.append(CellRows(config, games, len(rows) - len(games)))
        counts = (results.planned, results.stored)
        return StudyRows(results.spec, cells, *counts, results.failures(), results.package_versions)


def summarise(study: StudyRows, baseline: Sequence[str] | None = None) -> list[Condition]:
    """Without a baseline here or in the study, each condition's first pairing is its baseline."""
    chosen = list(baseline or study.spec.get("baseline") or [])
    if chosen and all(cell.agents != chosen for cell in study.negotiations):
        played = dict.fromkeys(" ".join(cell.agents) for cell in study.negotiations)
        raise InputError(
            f"--baseline: no pairing is {json.dumps(chosen)}. {suggest(' '.join(chosen), played)}"
        )
    groups, round_robin = _by_condition(study), "agents" in study.spec
    return [_condition(name, cells, chosen, round_robin) for name, cells in groups.items()]


def _by_condition(study: StudyRows) -> dict[str, list[CellRows]]:
    groups = defaultdict(list)
    for cell in study.negotiations:
        groups[_condition_name(cell.config)].append(cell)
    return groups


def _condition_name(config: dict[str, Any]) -> str:
    parts = [config["domain"]]
    if config["rounds"] is not None:
        parts.append(f"{config['rounds']} rounds")
    if config["offer_cost"] is not None:
        parts.append(f"offer cost {config['offer_cost']}")
    return ", ".join(parts)


def _condition(name: str, cells: list[CellRows], chosen: list[str], round_robin: bool) -> Condition:
    base = next((index for index, cell in enumerate(cells) if cell.agents == chosen), 0)
    findings: list[dict[str, Finding]] = [{} for _ in cells]
    for key, measure in MEASURES.items():
        samples = [measure.sample(cell.games) for cell in cells]
        p_values = measure.test(samples, base) if measure.test else [math.nan] * len(cells)
        for index, (p, p_holm) in enumerate(zip(p_values, holm(p_values), strict=True)):
            games = cells[index].games
            difference = None if index == base else measure.difference(games, cells[base].games)
            findings[index][key] = Finding(measure.estimator(samples[index]), difference, p, p_holm)
    chances = pl.concat([cell.games["belief_chance"] for cell in cells]).drop_nulls().to_numpy()
    pairings = [
        Pairing(cell.agents, len(cell.games), cell.failed, measures)
        for cell, measures in zip(cells, findings, strict=True)
    ]
    ranking = _ranking(cells) if round_robin else {}
    return Condition(name, cells[base].agents, mean_of(chances).mean, pairings, ranking)


def standings(study: StudyRows) -> list[Standing]:
    """A round robin's agents by mean utility over all its conditions. Empty for other studies."""
    if "agents" not in study.spec or not study.negotiations:
        return []
    tables = [_by_instance(cells, "utility") for cells in _by_condition(study).values()]
    everywhere = [agent for agent in tables[0] if all(agent in table for table in tables)]
    utilities = {agent: np.concatenate([table[agent] for table in tables]) for agent in everywhere}
    ranked = _best_first({agent: mean_of(values) for agent, values in utilities.items()})
    leader = next(iter(ranked), "")
    return [
        Standing(
            agent,
            utility,
            None if agent == leader else mean_of(utilities[leader] - utilities[agent]),
        )
        for agent, utility in ranked.items()
    ]


def _ranking(cells: list[CellRows]) -> dict[str, Estimate]:
    gains = _by_instance(cells, "gain")
    return _best_first({agent: mean_of(values) for agent, values in gains.items()})


def _best_first(estimates: dict[str, Estimate]) -> dict[str, Estimate]:
    return dict(
        sorted(estimates.items(), key=lambda item: -item[1].mean if item[1].n else math.inf)
    )


def _by_instance(cells: list[CellRows], column: str) -> dict[str, Floats]:
    """Each agent's mean over its seats and partners, for the instances that every pairing finished.

    Counting the others would let an agent that fails in its bad games rise in the ranking.
    """
    instance = ["repetition", "game"]
    instances = pl.concat([cell.games.select(instance) for cell in cells])
    complete = instances.group_by(instance).len().filter(pl.col("len") == len(cells))
    seats = defaultdict(list)
    for cell in cells:
        games = cell.games.join(complete, on=instance, how="semi", maintain_order="left")
        for seat, agent in enumerate(cell.agents):
            seats[agent].append(games[f"{column}_{seat}"].to_numpy())
    return {agent: np.mean(values, axis=0) for agent, values in seats.items()}
