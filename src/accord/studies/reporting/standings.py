"""A round robin's entrants in order, in one condition and over all its domains."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass

import numpy as np

from accord.analysis.estimates import Estimate, mean_of, with_errors
from accord.core.arrays import Floats, Ints
from accord.studies.reporting.round_robin import Scoreboard, Scores, culprits, scoreboard
from accord.studies.reporting.rows import CellRows, StudyRows

Domain = Sequence[Scoreboard]
"""One domain's conditions."""


@dataclass(frozen=True)
class Standing:
    agent: str
    advantage: Estimate
    advantage_behind: Estimate | None
    """The leader's advantage less this agent's, paired."""
    utility: Estimate
    behind: Estimate | None
    """The leader's utility less this agent's, paired."""
    failed: int
    """The trials that failed through its fault."""
    failure_cost: float
    """The advantage that it would gain if those had gone as its other games did."""


def ranked_by_gain(cells: list[CellRows]) -> dict[str, Estimate]:
    """Of one condition."""
    gains = {agent: mean_of(own.gain) for agent, own in scoreboard(cells).entrants.items()}
    return dict(sorted(gains.items(), key=lambda item: -item[1].mean if item[1].n else math.inf))


def standings(study: StudyRows) -> list[Standing]:
    """By advantage, for the agents that entered every condition. Empty for other studies."""
    conditions = list(study.conditions.values()) if "agents" in study.spec else []
    domains = _domains(conditions)
    failed = Counter(
        agent
        for cells in conditions
        for cell in culprits(cells)
        for agents in cell.values()
        for agent in agents
    )
    return ranked(domains, failed) if domains else []


def ranked(domains: Sequence[Domain], failed: Counter[str]) -> list[Standing]:
    boards = [board for domain in domains for board in domain]

    def mean(score: Callable[[Scores], Floats], agent: str, less: str | None = None) -> Estimate:
        def values(board: Scoreboard) -> Floats:
            return score(board.entrants[agent]) - (score(board.entrants[less]) if less else 0)

        return _over_domains(domains, values)

    advantages = {
        agent: mean(lambda own: own.advantage, agent)
        for agent in boards[0].entrants
        if all(agent in board.entrants for board in boards)
    }
    order = sorted(advantages, key=lambda agent: -round(advantages[agent].mean, 12))
    found = []
    for agent in order:
        leader, forfeited = order[0], mean(lambda own: own.forfeited, agent).mean
        cost = advantages[agent].mean * forfeited / (1 - forfeited) if forfeited < 1 else math.nan
        found.append(
            Standing(
                agent,
                advantages[agent],
                None if agent == leader else mean(lambda own: own.advantage, leader, agent),
                mean(lambda own: own.utility, agent),
                None if agent == leader else mean(lambda own: own.utility, leader, agent),
                failed[agent],
                cost,
            )
        )
    return found


def _domains(conditions: list[list[CellRows]]) -> list[Domain]:
    """Those with any result. Two names for one domain give the same results, and count once."""
    by_spec = defaultdict(list)
    for cells in conditions:
        if len((board := scoreboard(cells)).repetitions):
            by_spec[cells[0].config["domain"]].append(board)

    def results(domain: Domain) -> tuple[bytes, ...]:
        return tuple(
            np.array(astuple(own)).tobytes() for b in domain for own in b.entrants.values()
        )

    return list({results(domain): domain for domain in by_spec.values()}.values())


def _over_domains(domains: Sequence[Domain], values: Callable[[Scoreboard], Floats]) -> Estimate:
    """The mean of the domains' means, with the error of what was drawn at random.

    Seeds were drawn, and each is shared by all the domains. Fixed domains were drawn too, if there
    are several. The two are crossed, so noise within a fixed domain shows in both errors, and is
    taken out of the second.
    """
    seeds = np.unique(np.concatenate([board.repetitions for each in domains for board in each]))
    means = np.array([np.mean([values(board).mean() for board in each]) for each in domains])
    deviations = np.array(
        [np.mean([_deviations(values(b), b.repetitions, seeds) for b in d], 0) for d in domains]
    )
    fixed = np.array([all(b.is_fixed or len(b.repetitions) == 1 for b in d) for d in domains])
    n_fixed, n_seeds = int(fixed.sum()) if fixed.sum() > 1 else 0, len(seeds)
    errors, counted_twice = [], 0.0
    weight = n_fixed / len(domains) ** 2
    if n_fixed:
        errors.append((weight * float(means[fixed].var(ddof=1)), n_fixed - 1))
    if n_fixed and n_seeds > 1:
        noise = deviations[fixed].var(axis=0, ddof=1).sum() / (n_seeds - 1)
        counted_twice = weight * float(noise) / n_seeds
    if n_seeds > 1:
        between_seeds = float(deviations.mean(axis=0).var(ddof=1)) / n_seeds
        errors.append((max(between_seeds - counted_twice, 0), n_seeds - 1))
    n = n_fixed + (n_seeds if n_fixed < len(domains) else 0)
    return with_errors(n, float(means.mean()), errors)


def _deviations(values: Floats, own_seeds: Ints, seeds: Ints) -> Floats:
    """From their mean, for each seed, and scaled up to make good any missing seeds."""
    deviations = np.zeros(len(seeds))
    deviations[np.searchsorted(seeds, own_seeds)] = values - values.mean()
    return deviations * len(seeds) / len(own_seeds)
