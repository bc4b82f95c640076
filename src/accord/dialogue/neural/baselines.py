"""The bi-ranker and the cross-ranker of Urbanek et al., which have no graph."""

import math
from dataclasses import dataclass
from typing import Any

import torch
from torch import nn

from accord.dialogue.examples import Example
from accord.dialogue.neural.batches import PADDING, Batch, rows_of, tensor
from accord.dialogue.neural.encoder import TextEncoder
from accord.dialogue.neural.text_layers import (
    TEXT_WIDTH,
    WIDTH,
    Reader,
    Tokens,
    mlp,
    token_places,
)

_CANDIDATE_TOKENS = 48
_PAIRS_AT_ONCE = 32
_TOKENS_AT_ONCE = 8192
"""Of candidates. Their attention then stays within the processor's cache."""
_BLOCK = 64
"""Lengths are multiples of this, since each new shape compiles a kernel in bfloat16."""


@dataclass(frozen=True)
class Output:
    scores: Any
    """Indexed [example, candidate]. Those of padding mean nothing."""
    orders: Any = None
    """The log-probability of each order of needs, indexed [perspective, step, order]."""
    edges: Any = None
    """The continuous graph after the last turn, indexed [perspective, relation, source, target]."""


class BiRanker(nn.Module):
    """A vector for the context and one for each candidate, compared by their dot product."""

    def __init__(self, encoder: TextEncoder) -> None:
        super().__init__()
        self.encoder, self.reader = encoder, Reader(encoder.width)

    def forward(self, batch: Batch) -> Output:
        reading = self.reader(batch, self.encoder(list(batch.texts)))
        return Output(reading.match(reading.contexts))


class CrossRanker(BiRanker):
    """Adds a layer in which each candidate's tokens attend to the context's.

    The encoder itself cannot read the pair, since pairs are too many to cache.
    """

    def __init__(self, encoder: TextEncoder) -> None:
        super().__init__(encoder)
        self.tokens = Tokens(encoder.width)
        self.compare, self.scorer = nn.Linear(3 * WIDTH, WIDTH), mlp(WIDTH, WIDTH, 1)

    def forward(self, batch: Batch) -> Output:
        encoded = self.encoder(list(batch.texts))
        reading, tokens = self.reader(batch, encoded), self.tokens(encoded)
        context, is_context = self.tokens.latest(batch, encoded, tokens)
        places = token_places(encoded, batch.candidates, _CANDIDATE_TOKENS)
        packed, owners = _packed(places)
        count, size = places.shape[1], max(1, _TOKENS_AT_ONCE // packed.shape[1])
        parts = (rows_of(tokens, packed), owners, context, is_context)
        chunks = zip(*(each.split(size) for each in parts), strict=True)
        sums = torch.cat([self._compared(count, *chunk) for chunk in chunks])
        means = sums / (places != PADDING).sum(2, keepdim=True).clamp(min=1)
        return Output(reading.match(reading.contexts) + self.scorer(means)[..., 0])

    def _compared(self, count: int, own: Any, owners: Any, context: Any, is_context: Any) -> Any:
        """Summed over each candidate's tokens, and indexed [example, candidate, feature]."""
        barred = torch.where(is_context, 0, -1e9)[:, None]
        affinity = torch.baddbmm(barred, own, context.mT / math.sqrt(WIDTH))
        found = affinity.softmax(2) @ context
        compared = self.compare(torch.cat([own, found, own * found], 2)).relu()
        sums = compared.new_zeros(len(own), count + 1, WIDTH)
        return sums.scatter_add(1, owners[..., None].expand_as(compared), compared)[:, :count]


def _packed(places: Any) -> tuple[Any, Any]:
    """Each example's tokens end to end, which halves the padding, and the candidate of each.

    The padding that is left belongs to one more candidate, after the last.
    """
    is_padding, (_, count, most) = (places == PADDING).flatten(1), places.shape
    longest = max((~is_padding).sum(1).tolist(), default=1)
    order = is_padding.argsort(dim=1, stable=True)[:, : math.ceil(longest / _BLOCK) * _BLOCK]
    packed = places.flatten(1).gather(1, order)
    return packed, torch.where(packed == PADDING, count, order // most)


class TunedBiRanker(nn.Module):
    """As published: the encoder reads the whole context as one text."""

    def __init__(self, encoder: TextEncoder) -> None:
        super().__init__()
        self.encoder, self.output = encoder, nn.Linear(encoder.width, TEXT_WIDTH)

    def forward(self, batch: Batch) -> Output:
        contexts = self.output(self.encoder.whole(list(map(_context, batch.examples))))
        encoded = self.encoder(list(batch.texts))
        texts = self.output(encoded.states[tensor(encoded.starts)])
        return Output(
            torch.einsum("ekd,ed->ek", rows_of(texts, tensor(batch.candidates)), contexts)
        )


class TunedCrossRanker(nn.Module):
    """As published: the encoder reads the context and each candidate as a pair."""

    def __init__(self, encoder: TextEncoder) -> None:
        super().__init__()
        self.encoder, self.output = encoder, nn.Linear(encoder.width, 1, bias=False)

    def forward(self, batch: Batch) -> Output:
        scores = [self._scores(example) for example in batch.examples]
        return Output(nn.utils.rnn.pad_sequence(scores, batch_first=True))

    def _scores(self, example: Example) -> Any:
        context, states = _context(example), []
        for start in range(0, len(example.candidates), _PAIRS_AT_ONCE):
            chunk = example.candidates[start : start + _PAIRS_AT_ONCE]
            states.append(self.encoder.whole([context] * len(chunk), chunk))
        return self.output(torch.cat(states))[:, 0]


def _context(example: Example) -> str:
    """The newest first, so that what is cut from a long text is the oldest."""
    perspective = example.perspective
    turns = (
        f"{'self' if perspective.is_own(turn) else 'partner'} {turn.task}: {turn.text}"
        for turn in reversed(perspective.turns[: example.step])
    )
    return "\n".join([f"task: {example.task}", *turns, *reversed(perspective.header)])
