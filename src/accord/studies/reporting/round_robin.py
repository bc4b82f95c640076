"""What each entrant of a round robin scored in one condition, repetition by repetition."""

from collections import Counter
from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from accord.analysis.estimates import linearised
from accord.core.arrays import Floats, Ints
from accord.studies.reporting.rows import CellRows


@dataclass(frozen=True, eq=False)
class Scores:
    """One entrant's means over its seats and partners, for each repetition."""

    gain: Floats
    utility: Floats
    advantage: Floats
    forfeited: Floats
    """The share of its games that it failed."""


@dataclass(frozen=True, eq=False)
class Scoreboard:
    repetitions: Ints
    is_fixed: bool
    """Whether every repetition played the same instance, as far as the mediator's gains show."""
    entrants: dict[str, Scores]


def culprits(cells: list[CellRows]) -> list[dict[int, set[str]]]:
    """For each cell, the entrants at fault in each repetition that failed.

    A hang or a dead process names no seat. It is laid to whoever at that table sat at the most
    failures that were not another's, and in a tie to all of those.
    """
    suspects = [
        {
            repetition: set(cell.agents if seat is None else cell.agents[seat : seat + 1])
            for repetition, seat in cell.failures.items()
        }
        for cell in cells
    ]
    counts = Counter(agent for cell in suspects for agents in cell.values() for agent in agents)

    def likeliest(agents: set[str]) -> set[str]:
        return {agent for agent in agents if counts[agent] == max(map(counts.__getitem__, agents))}

    return [{number: likeliest(agents) for number, agents in cell.items()} for cell in suspects]


def scoreboard(cells: list[CellRows]) -> Scoreboard:
    """A failed trial is no deal for the entrant at fault.

    In that repetition the others are scored as if it had not entered, so that all of them meet
    the same partners. One that is left with no partner keeps all its games.
    """
    entrants = list(dict.fromkeys(agent for cell in cells for agent in cell.agents))
    tables = np.array([[entrants.index(agent) for agent in cell.agents] for cell in cells])
    repetitions = _complete(cells)
    # Each is indexed [table, repetition, seat], with NaN for a trial that failed.
    gain, utility, mediator = np.stack([_by_trial(cell, repetitions) for cell in cells], axis=1)
    failed = np.isnan(gain)
    utility = np.where(failed, np.nanmean(utility - gain, axis=0), utility)
    gain = np.nan_to_num(gain)
    scale = _scale(gain, mediator)
    at_fault = _at_fault(cells, entrants, repetitions)
    scores = {}
    for number, agent in enumerate(entrants):
        table, seat = np.nonzero(tables == number)
        partners = tables[table]
        counts = ~(at_fault[partners] & (partners != number)[..., None]).any(axis=1)
        counts |= ~counts.any(axis=0)
        weights = counts[..., None] * (seat[:, None, None] == np.arange(tables.shape[1]))
        gains, utilities, failures = (
            np.average(each[table], axis=0, weights=weights) for each in (gain, utility, failed)
        )
        by_seat = gains, utilities, _advantage(gains, scale), failures * at_fault[number, :, None]
        scores[agent] = Scores(*(each.mean(axis=1) for each in by_seat))
    return Scoreboard(repetitions, _is_fixed(cells), scores)


def _complete(cells: list[CellRows]) -> Ints:
    """The repetitions that every table has run, and some table finished. Copies count once."""
    finished = [set(cell.games["repetition"]) for cell in cells]
    run = (done | cell.failures.keys() for done, cell in zip(finished, cells, strict=True))
    complete = sorted(reduce(set.intersection, run, set().union(*finished)))
    repeats = all(cell.is_repeated and not (cell.failures and len(cell.games)) for cell in cells)
    return np.array(complete[: 1 if repeats else None], dtype=np.int64)


def _by_trial(cell: CellRows, repetitions: Ints) -> Floats:
    """The means over a trial's games of gain, utility and the mediator's gain."""
    seats = range(len(cell.agents))
    columns = [f"{name}_{seat}" for name in ("gain", "utility", "mediator_gain") for seat in seats]
    trials, starts, games = np.unique(
        cell.games["repetition"].to_numpy(), return_index=True, return_counts=True
    )
    values = np.full((len(repetitions), len(columns)), np.nan)
    means = np.add.reduceat(cell.games[columns].to_numpy(), starts) / games[:, None]
    values[np.isin(repetitions, trials)] = means[np.isin(trials, repetitions)]
    return values.reshape(len(repetitions), 3, len(seats)).swapaxes(0, 1)


def _at_fault(cells: list[CellRows], entrants: list[str], repetitions: Ints) -> NDArray[np.bool_]:
    """Indexed [entrant, repetition]."""
    failed: dict[str, list[int]] = {agent: [] for agent in entrants}
    for cell in culprits(cells):
        for repetition, agents in cell.items():
            for agent in agents:
                failed[agent].append(repetition)
    return np.array([np.isin(repetitions, own) for own in failed.values()])


def _scale(gain: Floats, mediator: Floats) -> Floats:
    """The mediator's gain, or for a seat where that is less, half the best gain of any table.

    So a domain whose Nash deal gives a seat next to nothing cannot outweigh the others.
    """
    fair, half = (np.fmax.reduce(each, initial=0) for each in (mediator, gain / 2))
    return np.asarray(np.where(fair.sum(axis=0) >= half.sum(axis=0), fair, half))


def _advantage(gains: Floats, scale: Floats) -> Floats:
    """Each seat's total gain over the total of its scale, or -1 for a loss greater than that."""
    advantage = np.zeros_like(gains)
    for seat, (own, unit) in enumerate(zip(gains.T, scale.T, strict=True)):
        if own.sum() < -unit.sum():
            advantage[:, seat] = -1
        elif unit.any():
            advantage[:, seat] = linearised(own, unit)
    return advantage


def _is_fixed(cells: list[CellRows]) -> bool:
    """A report may run none of the study's code, so it cannot ask the domain."""
    columns = [f"mediator_gain_{seat}" for seat in range(len(cells[0].agents))]
    gains = np.concatenate([cell.games[columns].to_numpy() for cell in cells])
    return bool(np.allclose(gains, gains[:1], rtol=1e-9, atol=0, equal_nan=True))
