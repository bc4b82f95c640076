"""One row of an ablation: train a ranker, then test it on held-out dialogues."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, ClassVar

from accord.core.errors import AccordError, InputError
from accord.core.trial import ColumnType, Reconstruction, Record, Trial
from accord.dialogue import loading
from accord.dialogue.data.corpora import read_corpus
from accord.dialogue.dialogues import Corpus
from accord.dialogue.evaluation import STAGES, outcomes
from accord.dialogue.predictions import Predicts
from accord.dialogue.progress import silent
from accord.dialogue.record import order_in_words, record
from accord.dialogue.settings import MODEL_FILE, MODELS, Recipe
from accord.papers.mental_state import handovers
from accord.studies.sources import digest

VERSION = 2
_COUNTING_VERSION = 1
"""Of the baselines that are not trained."""


class Ablation(Trial):
    """Training resumes from its own checkpoints, since one trial can take hours."""

    is_repeatable = False
    splits: ClassVar[tuple[str, ...]] = ("test", "unseen")

    def version(self) -> dict[str, Any]:
        tuned = Path(self.config["utility"] or "")
        return {
            "Accord's rules": VERSION if self._is_trained else _COUNTING_VERSION,
            "the dialogues": self._digest,
            "the utility model": self.config["utility"]
            and digest(str(tuned / MODEL_FILE if tuned.is_dir() else tuned)),
        }

    def columns(self) -> dict[str, ColumnType]:
        return {
            **dict.fromkeys(("split", "task", "checkpoint"), "text"),
            **dict.fromkeys(("dialogue", *STAGES, "gold_refused", "epoch"), "int"),
            **dict.fromkeys(("chance", "weight", "training_seconds"), "float"),
            **({"last_epoch": "int"} if self._is_trained else {}),
        }

    def run(self, seed: int) -> Iterator[Record]:
        ranker, training = self._ranker(seed)
        utility = self.config["utility"] and loading.utility_model(self.config["utility"])
        for split in self.splits:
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
        model, changes = self.config["model"], self.config.get("changes", [])
        if not self._is_trained:
            return self._untrained(model), {}
        from accord.papers.mental_state.variants import is_plain, trained

        name = "-".join([model, *changes, str(seed), self._digest[:6], f"v{VERSION}"])
        folder = Path(self.config["checkpoints"], name)
        recipe = Recipe(model=model, seed=seed, **self.config["recipe"])
        ranker, done = trained(self._corpus, recipe, changes, folder)
        return ranker, {
            "checkpoint": str(folder) if is_plain(changes) else None,
            "epoch": done.kept,
            "last_epoch": len(done.epochs),
            "training_seconds": done.seconds,
        }

    def _untrained(self, name: str) -> Predicts:
        return loading.any_ranker(name, self._corpus)

    @property
    def _is_trained(self) -> bool:
        return self.config["model"] in MODELS

    @cached_property
    def _corpus(self) -> Corpus:
        whole, most = read_corpus(self.config["data"]), self.config["most_dialogues"]
        return replace(whole, splits={name: each[:most] for name, each in whole.splits.items()})

    @cached_property
    def _digest(self) -> str:
        return self._corpus.digest(*self._corpus.splits)


class Memory(Ablation):
    """The same on synthetic handovers, which are tested with their events shown and hidden."""

    splits = handovers.CONDITIONS

    def reconstruct(self, metrics: Mapping[str, Any], version: Mapping[str, Any]) -> Reconstruction:
        dialogue = self._corpus.split(metrics["split"])[metrics["dialogue"]]
        return Reconstruction(list(record(dialogue)))

    def _untrained(self, name: str) -> Predicts:
        return handovers.Lookup(name, handovers.WINDOW_ONLY[name])

    @cached_property
    def _corpus(self) -> Corpus:
        return handovers.corpus(**self.config["dialogues"])


@lru_cache(maxsize=1)
def _whole_corpus(data: str, working_folder: Path) -> tuple[Corpus, str]:
    corpus = read_corpus(data)
    return corpus, corpus.digest(*corpus.splits)
