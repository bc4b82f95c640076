"""One row of Qiu et al.'s ablation: train a ranker, then test it on held-out dialogues."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from accord.core.errors import AccordError, InputError
from accord.core.trial import ColumnType, Reconstruction, Record, Trial
from accord.dialogue import loading
from accord.dialogue.data.corpora import read_corpus
from accord.dialogue.dialogues import Corpus
from accord.dialogue.evaluation import STAGES, outcomes
from accord.dialogue.predictions import Predicts
from accord.dialogue.progress import silent
from accord.dialogue.record import order_in_words, record
from accord.dialogue.settings import MODEL_FILE, Recipe
from accord.studies.sources import digest

VERSION = 1
SPLITS = ("test", "unseen")


class Ablation(Trial):
    """Training resumes from its own checkpoints, since one trial can take hours."""

    is_repeatable = False

    def version(self) -> dict[str, Any]:
        tuned = Path(self.config["utility"] or "")
        return {
            "Accord's rules": VERSION,
            "the dialogues": self._digest,
            "the utility model": self.config["utility"]
            and digest(str(tuned / MODEL_FILE if tuned.is_dir() else tuned)),
        }

    def columns(self) -> dict[str, ColumnType]:
        return {
            **dict.fromkeys(("split", "task", "checkpoint"), "text"),
            **dict.fromkeys(("dialogue", *STAGES, "gold_refused", "epoch"), "int"),
            **dict.fromkeys(("chance", "weight", "training_seconds"), "float"),
        }

    def run(self, seed: int) -> Iterator[Record]:
        ranker, training = self._ranker(seed)
        utility = self.config["utility"] and loading.utility_model(self.config["utility"])
        for split in SPLITS:
            if self._corpus.splits.get(split):
                for outcome in outcomes(ranker, self._corpus, split, utility, silent):
                    yield Record({"split": split, **asdict(outcome), **training})

    def reconstruct(self, metrics: Mapping[str, Any], version: Mapping[str, Any]) -> Reconstruction:
        corpus, fingerprint = _whole_corpus(self.config["data"], Path.cwd())
        if not self.config["most_dialogues"] and fingerprint != version["the dialogues"]:
            raise InputError(f"{corpus.name} has changed since the trial.")
        dialogue = corpus.split(metrics["split"])[metrics["dialogue"]]
        characters, ranker, omissions = dialogue.scene.characters, None, []
        if metrics["checkpoint"] and any(each.priorities for each in characters):
            try:
                ranker = loading.trained_ranker(metrics["checkpoint"])
            except AccordError as error:
                omissions.append(("The model's beliefs are not shown", str(error)))
        truths = [{"goal": order_in_words(each.priorities)} for each in characters]
        return Reconstruction(list(record(dialogue, ranker)), truths, omissions)

    def _ranker(self, seed: int) -> tuple[Predicts, dict[str, Any]]:
        model = self.config["model"]
        if model in loading.COUNTERS:
            return loading.any_ranker(model, self._corpus), {}
        from accord.dialogue.neural.ranker_training import train_ranker

        folder = Path(self.config["checkpoints"], f"{model}-{seed}-{self._digest[:6]}")
        recipe = Recipe(model=model, seed=seed, **self.config["recipe"])
        done = train_ranker(self._corpus, recipe, folder, silent)
        facts = {"checkpoint": str(folder), "epoch": done.kept, "training_seconds": done.seconds}
        return loading.trained_ranker(folder), facts

    @cached_property
    def _corpus(self) -> Corpus:
        whole, most = read_corpus(self.config["data"]), self.config["most_dialogues"]
        return replace(whole, splits={name: each[:most] for name, each in whole.splits.items()})

    @cached_property
    def _digest(self) -> str:
        return self._corpus.digest(*self._corpus.splits)


@lru_cache(maxsize=1)
def _whole_corpus(data: str, working_folder: Path) -> tuple[Corpus, str]:
    corpus = read_corpus(data)
    return corpus, corpus.digest(*corpus.splits)
