"""How well each agent answered each set of questions."""

import math
from collections import defaultdict
from dataclasses import dataclass

from accord.analysis.estimates import Estimate
from accord.studies.reporting.answers import Answers
from accord.studies.reporting.formats import number, p_value, short_names, whole
from accord.studies.reporting.page import Table
from accord.studies.reporting.rows import CellRows, StudyRows
from accord.studies.reporting.statistics import holm

_NOTE = (
    "Brackets are 95% intervals over stories, and a question that is asked again counts once. "
    "Differences and p-values are paired, with Holm's correction. An answer that stayed unusable "
    "counts as wrong. Written is the tokens generated for an answer, by an agent that reasons "
    "first. Guessing scores {chance:.1%}."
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
    written: float
    """Tokens generated for an answer, on average."""


def scores(study: StudyRows) -> list[Score]:
    sets = defaultdict(list)
    for cell in study.of("questions"):
        if len(cell.games):
            sets[cell.config["questions"]].append(cell)
    return [score for cells in sets.values() for score in _compared(cells)]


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
            own.written(),
        )
        for cell, own, (lead, _), p in zip(
            cells, answers, leads, holm([p for _, p in leads]), strict=True
        )
    ]


def by_set(all_scores: list[Score]) -> dict[str, list[Score]]:
    names = dict.fromkeys(score.questions for score in all_scores)
    return {name: [score for score in all_scores if score.questions == name] for name in names}


def tables_of(all_scores: list[Score]) -> list[Table]:
    names = short_names(score.agent for score in all_scores)
    return [
        table(name, own, names)
        for name, own in by_set(all_scores).items()
        for table in (_overall, _by_group)
    ]


def _overall(name: str, own: list[Score], names: dict[str, str]) -> Table:
    rows = [
        [
            names[score.agent],
            f"{score.asked:,}",
            number(score.accuracy, percent=True),
            number(score.difference, percent=True, signed=True) if score.difference else "",
            p_value(score.p_holm) if score.difference else "",
            f"{score.calls:,}",
            whole(score.written),
            f"{score.failures:,}",
        ]
        for score in own
    ]
    headers = ["Agent", "Asked", "Right", "Over the first", "p", "Calls", "Written", "Failures"]
    return Table(f"Questions: {name}", _NOTE.format(chance=own[0].chance), headers, rows)


def _by_group(name: str, own: list[Score], names: dict[str, str]) -> Table:
    groups = list(dict.fromkeys(group for score in own for group in score.groups))
    rows = [
        [names[score.agent], *(number(score.groups.get(g, Estimate(0)), True) for g in groups)]
        for score in own
    ]
    note = "The share of right answers in each group of questions."
    return Table(f"By group: {name}", note, ["Agent", *groups], rows)
