"""What a ranker learns: to pick each turn among its candidates, and the partner's needs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import torch

from accord.core.errors import InputError
from accord.core.seeds import generator
from accord.dialogue.dialogues import Corpus
from accord.dialogue.examples import Example, examples_of, utterances
from accord.dialogue.neural.batches import Batch, grouped, tensor
from accord.dialogue.neural.checkpoints import Tensors
from accord.dialogue.neural.hardware import fast_precision
from accord.dialogue.neural.ranker import KIND, Ranker, Repertoire, by_owner, new_ranker
from accord.dialogue.neural.training import Training, TrainingTask, fit
from accord.dialogue.perspectives import Perspective, perspectives_of
from accord.dialogue.progress import Show, in_chunks, silent
from accord.dialogue.settings import Recipe

_CANDIDATES_WHEN_TUNED = 8
"""Each then costs a pass through the encoder."""
_SHARED_UTTERANCES = 3
"""A batch draws its wrong utterances from this many times one example's, to encode fewer."""
_ENCODER_RATE = 0.03
"""Of the learning rate, for the pretrained weights."""
_REMEMBERED_UTTERANCES = 3000
_SORTED_TOGETHER = 8
"""Batches. Those of like length have less padding."""


def train_ranker(corpus: Corpus, recipe: Recipe, folder: Path, show: Show) -> Training:
    return fit(RankerTraining(corpus, recipe, show), folder, recipe.epochs, show, recipe.patience)


class RankerTraining(TrainingTask[Sequence[Perspective]]):
    kind = KIND
    candidates = 32
    """Of each example, with a frozen encoder."""

    def __init__(
        self,
        corpus: Corpus,
        recipe: Recipe,
        show: Show,
        build: Callable[[Recipe, Repertoire], Ranker] = new_ranker,
    ) -> None:
        train, self._valid = (perspectives_of(corpus.splits.get(s, ())) for s in ("train", "valid"))
        examples = [each for each in examples_of(train) if each.is_listed]
        self._checks = examples_of(self._valid)
        if not (examples and self._checks):
            raise InputError(
                f"{corpus.name}: training needs turns to predict in a train split and in a valid "
                "split. Give three or more dialogues, or files for both splits. "
                "An action that Accord's rules cannot form needs `candidates`."
            )
        self._examples, self._said = by_owner(examples), utterances(train)
        kept = generator(0, "repertoire").permutation(len(self._said))[:_REMEMBERED_UTTERANCES]
        repertoire = Repertoire(
            utterances=tuple(self._said[n] for n in kept),
            turns=Counter(example.task for example in examples),
            scene=self._valid[0].scene,
            knows_needs=any(perspective.true_order is not None for perspective in train),
        )
        self.ranker = build(recipe, repertoire)
        self.network = self.ranker.network
        taught = [each for each in train if self._examples[each]]
        self._perspectives = [*taught, *self._words_alone(train)]
        self._valid += self._words_alone(self._valid)
        self.network.encoder.prepare(list(Batch(self._perspectives, examples).texts), show)
        self.identity = {
            **recipe.model_dump(exclude={"epochs", "patience"}),
            "encoder_weights": self.network.encoder.fingerprint,
            "data": corpus.digest("train", "valid"),
        }

    def _words_alone(self, perspectives: Sequence[Perspective]) -> list[Perspective]:
        known = (each for each in perspectives if each.true_order is not None)
        return [each.words_alone() for each in known] if self.ranker.models_needs else []

    def rate(self, name: str) -> float:
        return self.ranker.recipe.learning_rate * (
            _ENCODER_RATE if name.startswith("encoder.") else 1
        )

    def batches(self, rng: np.random.Generator) -> list[Sequence[Perspective]]:
        """Perspectives of words alone are short, so they make batches of their own."""
        kinds = defaultdict(list)
        # The sides of a dialogue stay together, so that a batch has fewer texts.
        ranks = rng.permutation(1 + max(each.dialogue for each in self._perspectives))
        for perspective in sorted(self._perspectives, key=lambda each: ranks[each.dialogue]):
            kinds[bool(self._examples[perspective])].append(perspective)
        size = self.ranker.recipe.batch
        groups = [
            group
            for kind in kinds.values()
            for chunk in in_chunks(kind, _SORTED_TOGETHER * size, "", silent)
            for group in grouped(sorted(chunk, key=lambda each: len(each.turns)), size)
        ]
        return [groups[n] for n in rng.permutation(len(groups))]

    def loss(self, batch: Sequence[Perspective], rng: np.random.Generator) -> Any:
        examples = self._redrawn(
            [each for perspective in batch for each in self._examples[perspective]], rng
        )
        with fast_precision():
            scores, output = self.ranker.run(Batch(batch, examples))
        golds = tensor([example.gold for example in examples])
        total = torch.nn.functional.nll_loss(scores, golds, reduction="sum") / max(len(golds), 1)
        if self.ranker.models_needs:
            for perspective, orders in zip(batch, output.orders, strict=True):
                if perspective.true_order is not None:
                    total = total - orders[
                        : len(perspective.graphs), perspective.true_order
                    ].mean() / len(batch)
        return total

    def _redrawn(self, examples: list[Example], rng: np.random.Generator) -> list[Example]:
        most = _CANDIDATES_WHEN_TUNED if self.ranker.recipe.tune_encoder else self.candidates
        drawn = rng.choice(len(self._said), min(_SHARED_UTTERANCES * most, len(self._said)), False)
        said = [self._said[n] for n in drawn]
        return [e.among(said if e.task == "speech" else e.candidates, most, rng) for e in examples]

    def validate(self) -> dict[str, float]:
        predictions = self.ranker.predict(self._valid, self._checks, silent)
        hits = defaultdict(list)
        for example, scores in zip(self._checks, predictions.scores, strict=True):
            hits[str(example.task)].append(scores.argmax() == example.gold)
        for perspective, orders in predictions.orders.items():
            if perspective.true_order is not None:
                hits["needs"].append(orders[-1].argmax() == perspective.true_order)
        return {name: fmean(each) for name, each in hits.items()}

    def extras(self) -> Tensors:
        return self.ranker.repertoire.as_tensors()
