"""How well each agent answered each set of questions."""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import partial

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from accord.analysis.estimates import Estimate
from accord.rendering.figures import COLOURS, INK, shortened
from accord.studies.reporting.answers import Answers
from accord.studies.reporting.formats import number, p_value, short_names
from accord.studies.reporting.page import Illustration, Table
from accord.studies.reporting.rows import CellRows, StudyRows
from accord.studies.reporting.statistics import holm

_NOTE = (
    "Brackets are 95% intervals over stories, and a question that is asked again counts once. "
    "Differences and p-values are paired, with Holm's correction. An answer that stayed unusable "
    "counts as wrong. Guessing scores {chance:.1%}."
)


@dataclass(frozen=True)
class Score:
    questions: str
    agent: str
    asked: int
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
    for cell in study.of("questions"):
        if len(cell.games):
            by_set[cell.config["questions"]].append(cell)
    return [score for cells in by_set.values() for score in _compared(cells)]


def _compared(cells: list[CellRows]) -> list[Score]:
    answers = list(map(Answers.of, cells))
    leads = [(None, math.nan), *(each.lead_over(answers[0]) for each in answers[1:])]
    return [
        Score(
            cell.config["questions"],
            cell.config["agent"],
            len(cell.games),
            own.accuracy(),
            float(cell.games["chance"].to_numpy().mean()),
            lead,
            p,
            {group: own.in_group(group).accuracy() for group in sorted(set(cell.games["group"]))},
            int(cell.games["calls"].sum()),
            int(cell.games["failures"].sum()),
        )
        for cell, own, (lead, _), p in zip(
            cells, answers, leads, holm([p for _, p in leads]), strict=True
        )
    ]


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
            f"{score.asked:,}",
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
