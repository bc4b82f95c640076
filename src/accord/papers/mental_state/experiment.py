"""Qiu et al.'s ablation, on any corpus of dialogues."""

from dataclasses import fields
from typing import Any

from accord.core.errors import InputError
from accord.dialogue import loading
from accord.dialogue.data.corpora import read_corpus
from accord.dialogue.evaluation import Outcome
from accord.dialogue.settings import DEFAULT_UTILITY, MODELS, SMALL_UTILITY
from accord.language.policy import current_policy
from accord.papers.mental_state import claims, figures
from accord.papers.mental_state.claims import Results
from accord.papers.paper import ClaimVerdict, Design, Paper, PaperRequest
from accord.studies.plan import Cell
from accord.studies.reporting.rows import StudyRows

_TRIAL = "mental-state-ablation"
_TRAINING_TIMEOUT_SECONDS = 30 * 86_400
_PUBLISHED = {"encoder": "google-bert/bert-base-uncased", "tune_encoder": True, "batch": 4}
_QUICK_DIALOGUES = 8
"""Of each split."""


class MentalState(Paper):
    title = "A mental-state graph and human utility"
    note = (
        "From Qiu et al., Towards Socially Intelligent Agents with Mental State Transition and "
        "Human Utility. They used LIGHT's dialogues and a tuned BERT, so with other data or "
        "another encoder a claim that fails here is not refuted. A lead counts if its 95% "
        "interval is above zero. Intervals cover the choice of dialogues, not of the training's "
        "seed."
    )
    options = ("data", "full", "utility")

    def design(self, request: PaperRequest) -> Design:
        terms = {"timeout_seconds": _TRAINING_TIMEOUT_SECONDS, "uses_models": request.full}
        return Design(*cells(request), terms)

    def judge(self, study: StudyRows) -> ClaimVerdict:
        results: Results = {}
        columns = [field.name for field in fields(Outcome)]
        for cell in reversed(study.cells):
            for split, *row in cell.games.select("split", *columns).iter_rows():
                outcome = Outcome(*row)
                by_model = results.setdefault((split, outcome.task), {})
                by_model.setdefault(cell.config["model"], []).append(outcome)
        tables = [*figures.accuracies(results), figures.trainings(study)]
        pictures = [figures.illustration(results, study.spec["title"])]
        return ClaimVerdict([], claims.claims(results), tables, pictures)


def cells(request: PaperRequest) -> tuple[list[Cell], str]:
    """The trials, and the name of their data."""
    if current_policy()[0].dry_run:
        raise InputError(f"{request.name} has no calls to count. Leave out --dry-run.")
    data = request.data or "casino"
    corpus = read_corpus(data)
    for split in ("train", "valid", "test"):
        corpus.split(split)
    loading.require_neural()
    utility: str | None = request.utility or (SMALL_UTILITY if request.quick else DEFAULT_UTILITY)
    if request.utility and request.utility.lower() == "none":
        utility = None
    elif request.utility:
        loading.utility_model(request.utility)  # A wrong name should not wait for a training.
    shared: dict[str, Any] = {
        "data": data,
        "most_dialogues": _QUICK_DIALOGUES if request.quick else None,
        "recipe": {"epochs": 1} if request.quick else _PUBLISHED if request.full else {},
        "utility": utility,
        "checkpoints": str(request.folder / "models"),
    }
    models = (*MODELS, *loading.COUNTERS)
    return [Cell(_TRIAL, {"model": m, **shared}, {"model": m}, 1) for m in models], corpus.name
