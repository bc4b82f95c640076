"""Train and evaluate rankers and utility models. Each function returns what `--json` prints."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from accord.analysis.estimates import rate_of
from accord.core.errors import InputError
from accord.core.files import StrPath
from accord.core.validation import validate
from accord.dialogue import evaluation, loading
from accord.dialogue.data import social_iqa
from accord.dialogue.data.corpora import read_corpus
from accord.dialogue.dialogues import Corpus
from accord.dialogue.progress import showing
from accord.dialogue.settings import Recipe, Tuning

if TYPE_CHECKING:
    from accord.dialogue.neural.training import Training


def train(
    data: StrPath, out: StrPath, *, progress: bool = False, **settings: Any
) -> dict[str, Any]:
    """Train a ranker into the folder `out`, or resume there. The settings are the command's."""
    recipe, folder = validate(Recipe, settings, None), _folder(out)
    with showing(progress) as show:
        corpus = read_corpus(_source(data))
        loading.require_neural()
        from accord.dialogue.neural.ranker_training import train_ranker

        training = train_ranker(corpus, recipe, folder, show)
    return {"model": recipe.model, **_about(corpus), **_trained(training, folder)}


def evaluate(
    ranker: StrPath,
    data: StrPath,
    *,
    split: str = "test",
    utility: StrPath | None = None,
    progress: bool = False,
) -> dict[str, Any]:
    """How often the ranker picks the real turn. It is a trained folder, tf-idf or frequency."""
    with showing(progress) as show:
        corpus = read_corpus(_source(data))
        dialogues = corpus.split(split)
        loaded = loading.any_ranker(ranker, corpus)
        judge = None if utility is None else loading.utility_model(utility)
        found = evaluation.by_task(evaluation.outcomes(loaded, corpus, split, judge, show))
    return {
        "model": loaded.name,
        **_about(corpus),
        "split": split,
        "dialogues": len(dialogues),
        "tasks": {task: evaluation.summary(each) for task, each in found.items()},
    }


def train_utility(
    out: StrPath, *, data: StrPath = social_iqa.NAME, progress: bool = False, **settings: Any
) -> dict[str, Any]:
    """Fine-tune a T5 on Social IQa's training questions into `out`, or resume there."""
    tuning, folder = validate(Tuning, settings, None), _folder(out)
    with showing(progress) as show:
        questions = social_iqa.read_social_iqa(_source(data), "train")
        loading.require_neural()
        from accord.dialogue.utility.tuning import fine_tune

        return {
            "model": tuning.base,
            **_trained(fine_tune(questions, tuning, folder, show), folder),
        }


def evaluate_utility(
    model: StrPath, *, data: StrPath = social_iqa.NAME, progress: bool = False
) -> dict[str, Any]:
    """Its accuracy on Social IQa's dev questions. It is a fine-tuned folder, or any T5."""
    with showing(progress) as show:
        questions = social_iqa.read_social_iqa(_source(data), "dev")
        utility = loading.utility_model(model)
        from accord.dialogue.utility.tuning import right_answers

        right = np.array(right_answers(utility, questions, show), dtype=float)
    return {"model": str(model), "accuracy": rate_of(right).to_dict()}


def _source(data: StrPath) -> str | Path:
    return data if isinstance(data, str) else Path(data)


def _folder(out: StrPath) -> Path:
    if Path(out).is_file():
        raise InputError(f"{out} is a file. Name a folder for the checkpoints.")
    return Path(out)


def _about(corpus: Corpus) -> dict[str, Any]:
    return {"data": corpus.name, "synthetic": corpus.synthetic, "skipped": corpus.skipped}


def _trained(training: "Training", folder: Path) -> dict[str, Any]:
    return {
        "epochs": training.epochs,
        "kept": training.kept,
        "seconds": training.seconds,
        "out": str(folder),
    }
