"""Qiu et al.'s mechanism where it can matter: a state of the world that the text has lost."""

from typing import Any

from accord.dialogue import loading
from accord.papers.mental_state import claims, figures, handovers
from accord.papers.mental_state.claims import NO_EDGES
from accord.papers.mental_state.experiment import SEEDS, TERMS, refuse_dry_run
from accord.papers.mental_state.handovers import CONDITIONS, HIDDEN, SHOWN
from accord.papers.mental_state.results import Results, lead, rate, results_of
from accord.papers.paper import Claim, ClaimVerdict, Design, Paper, PaperRequest
from accord.studies.plan import Cell
from accord.studies.reporting.formats import number
from accord.studies.reporting.page import Table
from accord.studies.reporting.rows import StudyRows

_TRIAL = "mental-state-memory"
_GRAPHS = ("hybrid", "continuous", "discrete")
_POOLED = "discrete, pooled only"
_FORGETFUL = "discrete, graph of the window"
_WHOLE_HISTORY = "cross-ranker, whole history"
_DIALOGUES = {"train": 2000, "valid": 200, "test": 300}
_RECIPE = {"epochs": 20, "patience": 4, "batch": 48, "learning_rate": 2e-3}
_LONG_RECIPE = {**_RECIPE, "epochs": 40, "patience": None}


class MentalStateMemory(Paper):
    title = "A mental-state graph as a memory"
    note = (
        "A test of the mechanism of Qiu et al., Towards Socially Intelligent Agents with Mental "
        "State Transition and Human Utility. The dialogues are synthetic, and say nothing about "
        "people. A lead counts if its 95% interval, over dialogues and seeds, is above zero."
    )

    def design(self, request: PaperRequest) -> Design:
        refuse_dry_run(request)
        loading.require_neural()
        return Design(_cells(request), "synthetic handovers", TERMS)

    def judge(self, study: StudyRows) -> ClaimVerdict:
        results = results_of(study)
        tables = [_accuracies(results), figures.trainings(study)]
        picture = figures.illustration(results, study.spec["title"])
        return ClaimVerdict([], _claims(results), tables, [picture])


def _cells(request: PaperRequest) -> list[Cell]:
    sizes = dict.fromkeys(_DIALOGUES, 8) if request.quick else _DIALOGUES

    def cell(label: str, model: str, *changes: str, seeds: int = SEEDS, **more: Any) -> Cell:
        config: dict[str, Any] = {"model": model, "changes": list(changes)}
        config |= {"dialogues": sizes, "recipe": _RECIPE}
        config |= {"utility": None, "checkpoints": str(request.folder / "models"), **more}
        if request.quick:
            config["recipe"], seeds = {"epochs": 1}, 1
        return Cell(_TRIAL, config, {"model": label}, seeds)

    return [
        *(cell(model, model, "window") for model in _GRAPHS),
        cell(_POOLED, "discrete", "window", "pooled"),
        cell(_FORGETFUL, "discrete", dialogues={**sizes, "window_only": True}),
        cell(NO_EDGES, "discrete", "window", "no-edges"),
        cell("cross-ranker", "cross-ranker", "window"),
        cell(_WHOLE_HISTORY, "cross-ranker"),
        # The name gives it a folder of its own.
        cell(f"{_WHOLE_HISTORY}, 40 epochs", "cross-ranker", "long", seeds=1, recipe=_LONG_RECIPE),
        cell("continuous, 40 epochs", "continuous", "window", "long", seeds=1, recipe=_LONG_RECIPE),
        *(cell(rule, rule, seeds=1) for rule in handovers.WINDOW_ONLY),
    ]


def _claims(results: Results) -> list[Claim]:
    hidden, shown = (results[condition, "action"] for condition in (HIDDEN, SHOWN))

    def beats(name: str, model: str, other: str, published: str = "not tested") -> Claim:
        return claims.claim(name, published, {f"over {other}": lead(hidden[model], hidden[other])})

    recalls = "recalls what the text no longer shows"
    return [
        *(
            beats(f"The {each} graph {recalls}", each, NO_EDGES, "by an example")
            for each in _GRAPHS
        ),
        beats("The discrete graph does so by attention and pooling alone", _POOLED, NO_EDGES),
        beats("It needs the events that have left the window", "discrete", _FORGETFUL),
        beats("The hybrid beats a ranker that reads the whole history", "hybrid", _WHOLE_HISTORY),
        claims.claim(
            "Control: a ranker with no graph solves the task while the text shows the events",
            "not tested",
            {"shown, over hidden": lead(shown["cross-ranker"], hidden["cross-ranker"])},
        ),
    ]


def _accuracies(results: Results) -> Table:
    hidden, shown = (results[condition, "action"] for condition in CONDITIONS)
    rows = [
        [
            model,
            *(number(found, percent=True) for found in map(rate, (runs, shown[model])) if found),
        ]
        for model, runs in hidden.items()
    ]
    note = f"{figures.sample(hidden['hybrid'])} The mask allows every candidate."
    return Table("The right person is hugged", note, ["Model", "Hidden", "Shown"], rows)
