"""A study's outcomes, with intervals that cover both the dialogues and the trainings' seeds."""

from collections.abc import Sequence
from dataclasses import fields, replace

import numpy as np

from accord.analysis.estimates import Estimate, clustered, sampling_error, with_errors
from accord.core.arrays import Floats
from accord.dialogue.evaluation import Outcome
from accord.studies.reporting.rows import StudyRows

Runs = Sequence[Sequence[Outcome]]
"""One model's outcomes on one task, indexed [seed, example]."""
Results = dict[tuple[str, str], dict[str, Runs]]
"""By split and task, then by model."""


def results_of(study: StudyRows) -> Results:
    found: dict[tuple[str, str], dict[str, dict[int, list[Outcome]]]] = {}
    columns = [field.name for field in fields(Outcome)]
    for cell in reversed(study.cells):
        for split, seed, *row in cell.games.select("split", "repetition", *columns).iter_rows():
            outcome = Outcome(*row)
            by_model = found.setdefault((split, outcome.task), {})
            by_model.setdefault(cell.labels["model"], {}).setdefault(seed, []).append(outcome)
    return {
        key: {model: list(runs.values()) for model, runs in by_model.items()}
        for key, by_model in found.items()
    }


def _hits(runs: Runs, stage: str = "ranker") -> Floats:
    """Indexed [seed, example]."""
    return np.array([[getattr(outcome, stage) for outcome in run] for run in runs], dtype=float)


def rate(runs: Runs, stage: str = "ranker") -> Estimate | None:
    """None if that stage was not run."""
    return None if getattr(runs[0][0], stage) is None else _estimate(_hits(runs, stage), runs)


def lead(first: Runs, second: Runs, stages: tuple[str, str] = ("ranker", "ranker")) -> Estimate:
    """Of one ranker at a stage over another, paired by example and by seed."""
    return _estimate(
        _hits(first, stages[0]) - _hits(second, stages[1]), first, are_differences=True
    )


def _estimate(values: Floats, runs: Runs, *, are_differences: bool = False) -> Estimate:
    """The mean of values that are indexed as the runs are.

    Seeds and dialogues are crossed, so their errors add. Each also holds their interaction, which
    errs on the wide side.
    """
    dialogues = np.array([outcome.dialogue for outcome in runs[0]])
    means, seeds = values.mean(0), len(values)
    fixed = clustered(means, dialogues, are_differences=are_differences)
    if seeds < 2 or not np.ptp(dialogues):
        return fixed
    errors = [
        sampling_error(means, dialogues, np.zeros_like(dialogues)),
        (float(values.mean(1).var(ddof=1)) / seeds, seeds - 1),
    ]
    both = with_errors(fixed.n, fixed.mean, errors).within(-1 if are_differences else 0, 1)
    return replace(both, low=min(both.low, fixed.low), high=max(both.high, fixed.high))
