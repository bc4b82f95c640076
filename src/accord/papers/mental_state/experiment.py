"""Qiu et al.'s ablation, on any corpus of dialogues."""

from typing import Any

from accord.core.errors import InputError
from accord.dialogue import loading
from accord.dialogue.data.corpora import read_corpus
from accord.dialogue.settings import DEFAULT_UTILITY, MODELS, SMALL_UTILITY
from accord.language.policy import current_policy
from accord.papers.mental_state import claims, figures
from accord.papers.mental_state.claims import NO_EDGES
from accord.papers.mental_state.results import results_of
from accord.papers.paper import ClaimVerdict, Design, Paper, PaperRequest
from accord.studies.plan import Cell
from accord.studies.reporting.rows import StudyRows

SEEDS = 3
TERMS = {"timeout_seconds": 30 * 86_400}

_TRIAL = "mental-state-ablation"
_TO_CONVERGENCE = {"epochs": 40, "patience": 3}
_FROZEN = {**_TO_CONVERGENCE, "batch": 32}
_PUBLISHED = {
    **_TO_CONVERGENCE,
    **{"encoder": "google-bert/bert-base-uncased", "tune_encoder": True, "batch": 4},
}
_QUICK_DIALOGUES = 8
"""Of each split."""


class MentalState(Paper):
    title = "A mental-state graph and human utility"
    note = (
        "From Qiu et al., Towards Socially Intelligent Agents with Mental State Transition and "
        "Human Utility. They used LIGHT's dialogues and a tuned BERT, so with other data or "
        "another encoder a claim that fails here is not refuted. A lead counts if its 95% "
        "interval is above zero. Intervals cover the choice of dialogues and, where a model was "
        "trained with several, of seeds."
    )
    options = ("data", "full", "utility")

    def design(self, request: PaperRequest) -> Design:
        return Design(*cells(request), {**TERMS, "uses_models": request.full})

    def judge(self, study: StudyRows) -> ClaimVerdict:
        results = results_of(study)
        tables = [*figures.accuracies(results), figures.trainings(study)]
        pictures = [figures.illustration(results, study.spec["title"])]
        return ClaimVerdict([], claims.claims(results), tables, pictures)


def refuse_dry_run(request: PaperRequest) -> None:
    if current_policy()[0].dry_run:
        raise InputError(f"{request.name} has no calls to count. Leave out --dry-run.")


def cells(request: PaperRequest) -> tuple[list[Cell], str]:
    """The trials, and the name of their data."""
    refuse_dry_run(request)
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
        "recipe": {"epochs": 1} if request.quick else _PUBLISHED if request.full else _FROZEN,
        "utility": utility,
        "checkpoints": str(request.folder / "models"),
    }
    seeds = 1 if request.quick else SEEDS

    def cell(label: str, repetitions: int, **config: Any) -> Cell:
        return Cell(_TRIAL, {"model": label, **shared, **config}, {"model": label}, repetitions)

    # Only two of the models could learn the partner's needs, so for equal terms none does.
    compared = [cell(model, seeds, changes=["no-needs"]) for model in MODELS]
    compared.append(cell(NO_EDGES, seeds, model="discrete", changes=["no-needs", "no-edges"]))
    if any(each.priorities for d in corpus.split("train") for each in d.scene.characters):
        compared.append(cell("hybrid, taught needs", 1, model="hybrid"))
    return [*compared, *(cell(name, 1) for name in loading.COUNTERS)], corpus.name
