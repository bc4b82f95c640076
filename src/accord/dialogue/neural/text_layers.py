"""The text side that the rankers share: lines, the history so far, and candidates."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import nn

from accord.dialogue.dialogues import TASKS
from accord.dialogue.neural.batches import PADDING, ROLES, Batch, padded, rows_of, tensor
from accord.dialogue.neural.encoder import Encoded
from accord.dialogue.perspectives import HEADER_LINES

WIDTH = 64
"""Of nodes and tokens, as in the paper."""
TEXT_WIDTH = 256
"""Of whole texts. Twenty utterances are hard to tell apart in 64 numbers."""
DROPOUT = 0.2

_WINDOW = 96
_AGES = 4


@dataclass(frozen=True)
class Reading:
    encoded: Encoded
    texts: Any
    """A vector for each text of the batch."""
    contexts: Any
    """Indexed [example, feature]."""
    candidates: Any
    """Indexed [example, candidate, feature]."""

    def match(self, contexts: Any) -> Any:
        return torch.einsum("ekd,ed->ek", self.candidates, contexts) / math.sqrt(TEXT_WIDTH)


def mlp(inputs: int, hidden: int, outputs: int) -> Any:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


def masked_softmax(scores: Any, mask: Any, dim: int = -1) -> Any:
    return scores.masked_fill(~mask, -1e9).softmax(dim)


def masked_mean(vectors: Any, mask: Any) -> Any:
    sums = mask[..., None, :].to(vectors.dtype) @ vectors
    return sums[..., 0, :] / mask.sum(-1, keepdim=True).clamp(min=1)


class Reader(nn.Module):
    """Each line is encoded apart, so that it can be cached, and a GRU puts the lines in order."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.output = nn.Linear(width + 1, TEXT_WIDTH)
        self.role, self.task = nn.Embedding(ROLES, WIDTH), nn.Embedding(len(TASKS), WIDTH)
        self.history = nn.GRU(TEXT_WIDTH + WIDTH, TEXT_WIDTH, batch_first=True)
        self.context = mlp(2 * TEXT_WIDTH + WIDTH, TEXT_WIDTH, TEXT_WIDTH)
        self.candidate = mlp(TEXT_WIDTH, TEXT_WIDTH, TEXT_WIDTH)
        self.shares = nn.Parameter(torch.full((HEADER_LINES + 1,), 0.3))
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, batch: Batch, encoded: Encoded) -> Reading:
        means = nn.functional.layer_norm(encoded.means, encoded.means.shape[1:])
        sizes = tensor(np.log(encoded.lengths / 16), torch.float)[:, None]
        texts = self.output(torch.cat([self.dropout(means), 4 * sizes], 1))
        lines = rows_of(texts, tensor(batch.lines))
        roles = rows_of(self.role.weight, tensor(batch.roles))
        history, _ = self.history(torch.cat([lines, roles], 2))
        owners, last = tensor(batch.owners), tensor(batch.steps + HEADER_LINES - 1)
        # With these added as they are, a candidate like them scores well from the start.
        near = torch.cat([lines[owners, :HEADER_LINES], lines[owners, last][:, None]], 1)
        near = torch.einsum("eld,l->ed", near, self.shares)
        known = torch.cat([history[owners, last], near, self.task(tensor(batch.tasks))], 1)
        candidates = rows_of(texts + self.candidate(texts), tensor(batch.candidates))
        return Reading(encoded, texts, near + self.context(self.dropout(known)), candidates)


class Tokens(nn.Module):
    """The tokens of a batch, narrowed for attention."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.output = nn.Sequential(nn.Linear(width, WIDTH), nn.LayerNorm(WIDTH))
        self.role, self.age = nn.Embedding(ROLES, WIDTH), nn.Embedding(_AGES, WIDTH)

    def forward(self, encoded: Encoded) -> Any:
        return self.output(encoded.states)

    def latest(self, batch: Batch, encoded: Encoded, tokens: Any) -> tuple[Any, Any]:
        """The last tokens before each example, marked by role and age, and their mask."""
        places, lines = [], []
        for owner, end in zip(batch.owners, batch.steps + HEADER_LINES, strict=True):
            texts = batch.lines[owner, :end]
            line = np.repeat(np.arange(end), encoded.lengths[texts])
            shifts = (
                encoded.starts[texts] + encoded.lengths[texts] - encoded.lengths[texts].cumsum()
            )
            places.append((np.arange(len(line)) + shifts[line])[-_WINDOW:])
            lines.append(line[-_WINDOW:])
        line, place = padded(lines).clip(min=0), tensor(padded(places))
        ages = (batch.steps[:, None] + HEADER_LINES - 1 - line).clip(max=_AGES - 1)
        marks = (self.role.weight[:, None] + self.age.weight).flatten(0, 1).to(tokens.dtype) / 2
        kinds = tensor(batch.roles[batch.owners[:, None], line] * _AGES + ages)
        return rows_of(tokens, place) + rows_of(marks, kinds), place != PADDING


def token_places(encoded: Encoded, texts: Any, most: int) -> Any:
    """For an array of texts, the places of their first tokens, along a new last axis."""
    lengths = np.where(texts == PADDING, 0, encoded.lengths[texts])
    offsets = np.arange(min(most, lengths.max(initial=1)))
    places = encoded.starts[texts][..., None] + offsets
    return tensor(np.where(offsets < lengths[..., None], places, PADDING))
