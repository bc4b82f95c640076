"""A network behind the interface of a ranker, new or from its checkpoint."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from accord.core.arrays import Floats
from accord.core.errors import InputError
from accord.core.files import StrPath
from accord.core.seeds import derive_seed
from accord.core.validation import Settings, validate
from accord.dialogue.dialogues import Task
from accord.dialogue.examples import Example
from accord.dialogue.graph import Edge, Relation
from accord.dialogue.neural import baselines
from accord.dialogue.neural.batches import PADDING, Batch, grouped, tensor
from accord.dialogue.neural.checkpoints import Tensors, read_checkpoint
from accord.dialogue.neural.encoder import TextEncoder
from accord.dialogue.neural.graph_ranker import GraphRanker
from accord.dialogue.neural.hardware import device
from accord.dialogue.perspectives import Perspective
from accord.dialogue.predictions import Predictions
from accord.dialogue.progress import Show
from accord.dialogue.scene import Scene
from accord.dialogue.settings import Recipe

KIND = "ranker"

_PERSPECTIVES_AT_ONCE = 16
_BASELINES: dict[tuple[str, bool], Any] = {
    ("bi-ranker", False): baselines.BiRanker,
    ("bi-ranker", True): baselines.TunedBiRanker,
    ("cross-ranker", False): baselines.CrossRanker,
    ("cross-ranker", True): baselines.TunedCrossRanker,
}


class Repertoire(Settings):
    """What a ranker takes from its corpus in order to chat."""

    utterances: tuple[str, ...]
    turns: dict[Task, int]
    """How many of each task it was trained on."""
    scene: Scene
    knows_needs: bool

    def as_tensors(self) -> Tensors:
        text = bytearray(self.model_dump_json().encode())
        return {"repertoire": torch.frombuffer(text, dtype=torch.uint8)}


@dataclass(frozen=True)
class Ranker:
    recipe: Recipe
    repertoire: Repertoire
    network: Any

    @property
    def name(self) -> str:
        return self.recipe.model

    @property
    def models_needs(self) -> bool:
        return self.repertoire.knows_needs and self.recipe.model in ("continuous", "hybrid")

    def run(self, batch: Batch) -> tuple[Any, baselines.Output]:
        """The candidates' log-probabilities, and all else that the network gives."""
        output = self.network(batch)
        is_padding = tensor(batch.candidates) == PADDING
        return output.scores.float().masked_fill(is_padding, -torch.inf).log_softmax(1), output

    def predict(
        self, perspectives: Sequence[Perspective], examples: Sequence[Example], show: Show
    ) -> Predictions:
        by_perspective, predictions, done = by_owner(examples), Predictions(), 0
        self.network.encoder.prepare(list(Batch(perspectives, examples).texts), show)
        for group in grouped(perspectives, _PERSPECTIVES_AT_ONCE):
            show("Ranking", done, len(perspectives))
            batch = Batch(group, [example for each in group for example in by_perspective[each]])
            with torch.no_grad():
                scores, output = self.run(batch)
            for example, row in zip(batch.examples, scores.double().cpu().numpy(), strict=True):
                predictions.scores.append(row[: len(example.candidates)])
            if self.models_needs:
                for perspective, row in zip(group, output.orders.double().exp().cpu(), strict=True):
                    if perspective.stakes:
                        predictions.orders[perspective] = row[: len(perspective.graphs)].numpy()
            done += len(group)
        return predictions

    def vectors(self, texts: Sequence[str]) -> Floats:
        """What its encoder makes of each text as a whole."""
        with torch.no_grad():
            return np.asarray(self.network.encoder(texts).means.cpu(), dtype=float)

    def soft_edges(self, perspective: Perspective) -> dict[Edge, float]:
        """The continuous graph after the last turn. It is empty in a model that has none."""
        if self.recipe.model not in ("continuous", "hybrid"):
            return {}
        with torch.no_grad():
            strengths = self.network(Batch([perspective], [])).edges[0].tolist()
        names = list(perspective.graphs[-1].nodes)
        return {
            Edge(source, target, relation): strength
            for relation, rows in zip(Relation, strengths, strict=True)
            for source, row in zip(names, rows, strict=True)
            for target, strength in zip(names, row, strict=True)
        }


def by_owner(examples: Sequence[Example]) -> dict[Perspective, list[Example]]:
    owned = defaultdict(list)
    for example in examples:
        owned[example.perspective].append(example)
    return owned


def new_ranker(recipe: Recipe, repertoire: Repertoire) -> Ranker:
    with torch.random.fork_rng():
        torch.manual_seed(derive_seed(recipe.seed, "weights"))
        encoder = TextEncoder(recipe.encoder, recipe.tune_encoder)
        baseline = _BASELINES.get((recipe.model, recipe.tune_encoder))
        network = baseline(encoder) if baseline else GraphRanker(encoder, recipe.model)
    return Ranker(recipe, repertoire, network.to(device()).eval())


def load_ranker(place: StrPath) -> Ranker:
    checkpoint = read_checkpoint(place, KIND)
    about, where = checkpoint.about, str(checkpoint.path)
    recipe = validate(Recipe, {k: about[k] for k in Recipe.model_fields if k in about}, where)
    stored = json.loads(checkpoint.part("extras")["repertoire"].numpy().tobytes())
    try:
        ranker = new_ranker(recipe, validate(Repertoire, stored, where))
    except InputError as error:
        raise InputError(f"{where} needs the encoder that it was trained on: {error}") from None
    checkpoint.restore(ranker.network)
    if not recipe.tune_encoder and about["encoder_weights"] != ranker.network.encoder.fingerprint:
        raise InputError(
            f"{where}: {recipe.encoder} has other weights than when this was trained. "
            "Restore that encoder, or train again."
        )
    return ranker
