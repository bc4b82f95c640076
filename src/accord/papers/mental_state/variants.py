"""Rankers with one thing changed for an experiment, and their training."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from accord.core.arrays import Ints
from accord.dialogue.dialogues import Corpus
from accord.dialogue.examples import SPEECH_CANDIDATES
from accord.dialogue.neural.batches import Batch
from accord.dialogue.neural.checkpoints import read_checkpoint
from accord.dialogue.neural.ranker import Ranker, Repertoire, new_ranker
from accord.dialogue.neural.ranker_training import RankerTraining
from accord.dialogue.neural.training import Training, fit
from accord.dialogue.perspectives import HEADER_LINES
from accord.dialogue.progress import silent
from accord.dialogue.settings import Recipe
from accord.papers.mental_state.handovers import FORGOTTEN


def trained(
    corpus: Corpus, recipe: Recipe, changes: Sequence[str], folder: Path
) -> tuple[Ranker, Training]:
    """The ranker has the weights of the epoch that was kept."""
    task = RankerTraining(corpus, recipe, silent, partial(changed, changes=changes))
    task.candidates = SPEECH_CANDIDATES
    if not is_plain(changes):
        task.kind = "variant of a ranker"
    done = fit(task, folder, recipe.epochs, silent, recipe.patience)
    read_checkpoint(folder, task.kind).restore(task.network)
    return task.ranker, done


def is_plain(changes: Sequence[str]) -> bool:
    """Whether the network is as users have it, so that `accord dialogue` may open its folder."""
    return _NETWORK_CHANGES.keys().isdisjoint(changes)


def changed(recipe: Recipe, repertoire: Repertoire, changes: Sequence[str]) -> Ranker:
    if "no-needs" in changes:
        repertoire = repertoire.model_copy(update={"knows_needs": False})
    ranker = new_ranker(recipe, repertoire)
    for name in _NETWORK_CHANGES.keys() & changes:
        _NETWORK_CHANGES[name](ranker.network)
    return ranker


def _drop_edges(network: Any) -> None:
    network.graph_encoder.register_forward_pre_hook(lambda _, given: (given[0], 0 * given[1]))


def _pool_only(network: Any) -> None:
    """As the paper describes it: a candidate meets the graph only as one vector of context."""
    network.named_nodes.requires_grad_(False)


def _shorten_window(network: Any) -> None:
    """The text side loses the first turns. The graphs, continuous or discrete, still get them."""
    network.reader.register_forward_pre_hook(lambda _, given: (_recent(given[0]), given[1]))
    if hasattr(network, "tokens"):
        latest = network.tokens.latest
        network.tokens.latest = lambda batch, *rest: latest(_recent(batch), *rest)


_NETWORK_CHANGES = {"no-edges": _drop_edges, "pooled": _pool_only, "window": _shorten_window}


@dataclass(frozen=True)
class _Recent(Batch):
    """A batch without its first turns, whose texts keep their numbers."""

    whole: Batch

    @cached_property
    def texts(self) -> dict[str, int]:
        return self.whole.texts

    @cached_property
    def lines(self) -> Ints:
        return _without_first_turns(self.whole.lines)

    @cached_property
    def roles(self) -> Ints:
        return _without_first_turns(self.whole.roles)

    @cached_property
    def steps(self) -> Ints:
        return self.whole.steps - FORGOTTEN


def _recent(batch: Batch) -> Batch:
    return _Recent(batch.perspectives, batch.examples, batch)


def _without_first_turns(lines: Ints) -> Ints:
    return np.delete(lines, slice(HEADER_LINES, HEADER_LINES + FORGOTTEN), axis=1)
