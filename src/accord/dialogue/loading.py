"""From a name or a folder to a ranker or a utility model. PyTorch is imported on first use."""

from pathlib import Path
from typing import TYPE_CHECKING

from accord.core.errors import InputError
from accord.core.extras import require
from accord.core.files import StrPath
from accord.dialogue.count_baselines import Frequency, TfIdf
from accord.dialogue.dialogues import Corpus
from accord.dialogue.predictions import Predicts

if TYPE_CHECKING:
    from accord.dialogue.neural.ranker import Ranker
    from accord.dialogue.utility.model import Utility

COUNTERS: dict[str, type[TfIdf | Frequency]] = {TfIdf.name: TfIdf, Frequency.name: Frequency}


def require_neural() -> None:
    for module in ("torch", "transformers", "safetensors"):
        require(module, extra="neural")


def any_ranker(name: StrPath, corpus: Corpus) -> Predicts:
    """A baseline that only counts is fitted on the corpus's train split."""
    counter = COUNTERS.get(name.lower()) if isinstance(name, str) else None
    if not (counter or Path(name).exists()):
        raise InputError(
            f"{name}: no such file. Give the --out folder of a training, {' or '.join(COUNTERS)}."
        )
    return counter(corpus) if counter else trained_ranker(name)


def trained_ranker(place: StrPath) -> "Ranker":
    require_neural()
    from accord.dialogue.neural.ranker import load_ranker

    return load_ranker(place)


def utility_model(name: StrPath) -> "Utility":
    require_neural()
    from accord.dialogue.utility.model import load_utility

    return load_utility(str(name))
