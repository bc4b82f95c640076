"""A study's rows as conditions, in each of which pairings are compared with a baseline."""

import json
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from accord.core.errors import InputError, suggest
from accord.core.files import StrPath
from accord.studies.reporting.measures import MEASURES
from accord.studies.reporting.statistics import Estimate, holm, mean_of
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
    if chosen and all(cell.agents != chosen for cell in study.cells):
        played = dict.fromkeys(" ".join(cell.agents) for cell in study.cells)
        raise InputError(
            f"--baseline: no pairing is {json.dumps(chosen)}. {suggest(' '.join(chosen), played)}"
        )
    groups = defaultdict(list)
    for cell in study.cells:
        groups[_condition_name(cell.config)].append(cell)
    round_robin = "agents" in study.spec
    return [_condition(name, cells, chosen, round_robin) for name, cells in groups.items()]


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


def _ranking(cells: list[CellRows]) -> dict[str, Estimate]:
    """An instance is one observation, and counts only if every pairing finished it.

    Otherwise an agent that fails in its bad games would rise in the ranking.
    """
    instances = pl.concat([cell.games.select("repetition", "game") for cell in cells])
    complete = instances.group_by("repetition", "game").len().filter(pl.col("len") == len(cells))
    seats = defaultdict(list)
    for cell in cells:
        games = cell.games.join(
            complete, on=["repetition", "game"], how="semi", maintain_order="left"
        )
        for seat, agent in enumerate(cell.agents):
            seats[agent].append(games.select("repetition", "game", gain=f"gain_{seat}"))
    means = {
        agent: pl.concat(frames).group_by("repetition", "game", maintain_order=True).mean()
        for agent, frames in seats.items()
    }
    gains = {agent: mean_of(frame["gain"].to_numpy()) for agent, frame in means.items()}
    return dict(sorted(gains.items(), key=lambda item: -item[1].mean if item[1].n else math.inf))
