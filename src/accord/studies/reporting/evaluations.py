"""How well each agent answered each set of questions."""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from scipy import stats

from accord.analysis.estimates import Estimate, rate_difference, rate_of
from accord.core.arrays import Floats
from accord.rendering.figures import COLOURS, INK, shortened
from accord.studies.reporting.formats import number, p_value
from accord.studies.reporting.labels import short_names
from accord.studies.reporting.page import Illustration, Table
from accord.studies.reporting.statistics import holm
from accord.studies.reporting.summary import CellRows, StudyRows

_NOTE = (
    "Brackets are 95% intervals: Wilson's, and Agresti and Min's for a difference over the same "
    "questions. p is McNemar's exact test with Holm's correction. An answer that stayed unusable "
    "counts as wrong. Guessing scores {chance:.1%}."
)


@dataclass(frozen=True)
class Score:
    questions: str
    agent: str
    accuracy: Estimate
    chance: float
    difference: Estimate | None
    """From the first agent's accuracy."""
    p_holm: float
    groups: dict[str, Estimate]
    calls: int
    failures: int


def scores(study: StudyRows) -> list[Score]:
    by_set = defaultdict(list)
    for cell in study.cells:
        if "questions" in cell.config and len(cell.games):
            by_set[cell.config["questions"]].append(cell)
    return [score for cells in by_set.values() for score in _compared(cells)]


def paired(games: pl.DataFrame, baseline: pl.DataFrame) -> Floats:
    """For each question that both were asked: 1 if only the first is right, and so on."""
    keys = ["repetition", "game"]
    pairs = games.select(*keys, "correct").join(baseline.select(*keys, "correct"), on=keys)
    return (pairs["correct"] - pairs["correct_right"]).to_numpy()


def _compared(cells: list[CellRows]) -> list[Score]:
    changes = [paired(cell.games, cells[0].games) for cell in cells]
    p_values = holm([math.nan, *map(_mcnemar, changes[1:])])
    return [
        Score(
            cell.config["questions"],
            cell.config["agent"],
            rate_of(cell.games["correct"].to_numpy()),
            float(cell.games["chance"].to_numpy().mean()),
            None if cell is cells[0] else rate_difference(change),
            p,
            {
                str(group): rate_of(rows["correct"].to_numpy())
                for (group,), rows in cell.games.sort("group").group_by(
                    "group", maintain_order=True
                )
            },
            int(cell.games["calls"].sum()),
            int(cell.games["failures"].sum()),
        )
        for cell, change, p in zip(cells, changes, p_values, strict=True)
    ]


def _mcnemar(changes: Floats) -> float:
    discordant = int(np.count_nonzero(changes))
    return float(stats.binomtest(int((changes > 0).sum()), discordant).pvalue) if discordant else 1


def sections(all_scores: list[Score]) -> tuple[list[Table], list[Illustration]]:
    tables, illustrations = [], []
    names = short_names(score.agent for score in all_scores)
    for index, name in enumerate(dict.fromkeys(score.questions for score in all_scores), 1):
        own = [score for score in all_scores if score.questions == name]
        tables += [_overall(name, own, names), _by_group(name, own, names)]
        draw = partial(_accuracy, own, names)
        illustrations.append(Illustration(f"accuracy-{index}", f"Accuracy on {name}", draw))
    return tables, illustrations


def _overall(name: str, own: list[Score], names: dict[str, str]) -> Table:
    rows = [
        [
            names[score.agent],
            f"{score.accuracy.n:,}",
            number(score.accuracy, percent=True),
            number(score.difference, percent=True, signed=True) if score.difference else "",
            p_value(score.p_holm) if score.difference else "",
            f"{score.calls:,}",
            f"{score.failures:,}",
        ]
        for score in own
    ]
    headers = ["Agent", "Asked", "Right", "Over the first", "p", "Calls", "Failures"]
    return Table(f"Questions: {name}", _NOTE.format(chance=own[0].chance), headers, rows)


def _by_group(name: str, own: list[Score], names: dict[str, str]) -> Table:
    groups = list(dict.fromkeys(group for score in own for group in score.groups))
    rows = [
        [names[score.agent], *(number(score.groups.get(g, Estimate(0)), True) for g in groups)]
        for score in own
    ]
    note = "The share of right answers in each group of questions."
    return Table(f"By group: {name}", note, ["Agent", *groups], rows)


def _accuracy(own: list[Score], names: dict[str, str]) -> Figure:
    figure = Figure(figsize=(8, 1.1 + 0.3 * len(own)))
    axes = figure.subplots()
    means = np.array([score.accuracy.mean for score in own])
    ends = np.array([(score.accuracy.low, score.accuracy.high) for score in own]).T
    places = range(len(own))
    axes.errorbar(means, places, xerr=abs(ends - means), fmt="o", color=COLOURS[0], clip_on=False)
    axes.axvline(own[0].chance, color=INK, linestyle=":", linewidth=1, label="guessing")
    axes.set_yticks(places, [shortened(names[score.agent], 40) for score in own])
    axes.set(xlim=(0, 1), ylim=(len(own) - 0.5, -0.5), xlabel="Right answers")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside upper right")
    return figure
