"""Payoffs in games with their own rules: of each table's seats, and of each agent over them all."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from accord.analysis.estimates import Estimate, mean_of
from accord.core.arrays import Floats
from accord.studies.reporting.formats import number, p_value, versus
from accord.studies.reporting.measures import Measure
from accord.studies.reporting.page import Table
from accord.studies.reporting.round_robin import culprits
from accord.studies.reporting.rows import CellRows
from accord.studies.reporting.statistics import compared, holm

_PER_SEAT = Measure("payoff", "Payoff per seat", pl.mean_horizontal(pl.col(r"^payoff_\d+$")))


@dataclass(frozen=True)
class PayoffStanding:
    agent: str
    payoff: Estimate
    """Over all its seats and partners."""
    behind: Estimate | None
    """The leader's payoff less this agent's, paired."""
    failed: int
    """The trials that failed through its fault."""


@dataclass(frozen=True)
class PairingPayoffs:
    agents: list[str]
    games: int
    failed: int
    by_seat: list[Estimate]
    difference: Estimate | None
    """Its payoff per seat less the baseline's, paired."""
    p_holm: float


@dataclass(frozen=True)
class Payoffs:
    game: str
    standings: list[PayoffStanding]
    pairings: list[PairingPayoffs]


def payoffs_of(game: str, cells: list[CellRows], baseline: Sequence[str]) -> Payoffs:
    """Of one condition. Without the baseline among its cells, the first takes its place."""
    base = next((cell for cell in cells if cell.agents == list(baseline)), cells[0])
    tests = [(None, math.nan) if c is base else _PER_SEAT.difference(c, base) for c in cells]
    pairings = [
        PairingPayoffs(
            cell.agents,
            len(cell.games),
            len(cell.failures),
            [Measure("", "", pl.col(column)).estimate(cell) for column in _columns(cell)],
            difference,
            p,
        )
        for cell, (difference, _), p in zip(cells, tests, holm([p for _, p in tests]), strict=True)
    ]
    return Payoffs(game, _standings(cells), pairings)


def _columns(cell: CellRows) -> list[str]:
    return [f"payoff_{seat}" for seat in range(len(cell.agents))]


def _standings(cells: list[CellRows]) -> list[PayoffStanding]:
    at_fault = culprits(cells)
    scores = _scores(cells, at_fault)
    failed = Counter(agent for cell in at_fault for agents in cell.values() for agent in agents)
    means = {agent: mean_of(own[~np.isnan(own)]) for agent, own in scores.items()}
    order = sorted(means, key=lambda a: -round(means[a].mean, 12) if means[a].n else math.inf)
    return [
        PayoffStanding(
            agent,
            means[agent],
            compared(scores[order[0]], scores[agent])[0] if place else None,
            failed[agent],
        )
        for place, agent in enumerate(order)
    ]


def _scores(cells: list[CellRows], at_fault: list[dict[int, set[str]]]) -> dict[str, Floats]:
    """Each agent's mean payoff in each repetition that every table has run, or NaN for none.

    A failed trial gives the agent at fault the least that any agent got in that seat, so that
    failing never pays. For the others it does not count, and nor does a void game.
    """
    run = ({*cell.games["repetition"], *cell.failures} for cell in cells)
    repetitions = sorted(set.intersection(*run))
    if all(cell.is_repeated and not (cell.failures and len(cell.games)) for cell in cells):
        repetitions = repetitions[:1]
    index = pl.DataFrame({"repetition": repetitions}, schema={"repetition": pl.Int64})
    least = pl.concat([cell.games.select(r"^payoff_\d+$") for cell in cells]).min()
    seats = defaultdict(list)
    for cell, faults in zip(cells, at_fault, strict=True):
        means = cell.games.group_by("repetition").agg(pl.col(_columns(cell)).mean())
        by_trial = index.join(means, on="repetition", how="left", maintain_order="left")
        for agent, column in zip(cell.agents, _columns(cell), strict=True):
            own = [repetition for repetition, agents in faults.items() if agent in agents]
            floor = least[column].cast(pl.Float64).to_numpy()[0]
            values = by_trial[column].cast(pl.Float64).to_numpy()
            seats[agent].append(np.where(np.isin(repetitions, own), floor, values))
    return {
        agent: np.ma.masked_invalid(np.array(values)).mean(axis=0).filled(np.nan)
        for agent, values in seats.items()
    }


def standings_table(found: Payoffs, is_round_robin: bool) -> Table:
    has_failures = any(each.failed for each in found.standings)
    rows = [
        [
            each.agent,
            f"{each.payoff.n:,}",
            number(each.payoff),
            number(each.behind) if each.behind else "",
            *[f"{each.failed:,}"] * has_failures,
        ]
        for each in found.standings
    ]
    note = "Each agent's mean payoff over all its seats and partners, with 95% intervals."
    if not is_round_robin:
        note += " This is no round robin, so the agents may have had different seats and partners."
    if has_failures:
        note += " A failed trial gives the agent at fault the least that any got in its seat."
    headers = ["Agent", "Observations", "Payoff", "Behind the leader"]
    return Table(
        f"Standings: {found.game}", note, headers + ["Trials it failed"] * has_failures, rows
    )


def pairings_table(found: Payoffs) -> Table:
    has_failures = any(each.failed for each in found.pairings)
    rows = [
        [
            versus(each.agents),
            f"{each.games:,}",
            *[f"{each.failed:,}"] * has_failures,
            " / ".join(map(number, each.by_seat)),
            number(each.difference, signed=True) if each.difference else "baseline",
            p_value(each.p_holm) if each.difference else "",
        ]
        for each in found.pairings
    ]
    note = (
        "An observation is a trial, and trials that all went exactly alike count once. Differences "
        "are paired, with Holm's correction. A void game has no payoffs, and is left out."
    )
    headers = ["Pairing", "Games", *["Failed trials"] * has_failures, "Payoffs by seat"]
    headers += ["Per seat, over the baseline", "p"]
    return Table(f"Payoffs: {found.game}", note, headers, rows)
