"""Token sequences to next-token logits, one sequence at a time: the oracle and the fallback."""

import threading
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import torch

Tokens = tuple[int, ...]


class Runner(Protocol):
    capacity: int
    """The most tokens that one batch should hold."""

    def begin(self, rows: Sequence[tuple[Tokens, int]], closing: threading.Event) -> Any:
        """Each row is a prompt and how many tokens may follow. Logits, or None if closing."""

    def extend(self, tokens: Mapping[int, int]) -> Any:
        """Logits after appending a token to each of these rows."""

    def end(self) -> None:
        """Let go of the batch."""


def window_of(model: Any) -> int:
    config = model.config.get_text_config()
    lengths = (getattr(config, name, None) for name in ("max_position_embeddings", "n_positions"))
    return next(filter(None, lengths), 10**9)


class PlainRunner:
    capacity = 1

    def __init__(self, model: Any) -> None:
        self._model = model
        self._rows: dict[int, tuple[Tokens, Any]] = {}
        """Each row's tokens, and the model's cache of them."""
        rope = getattr(model.config.get_text_config(), "rope_parameters", None) or {}
        self._trained_lengths = {
            each.get("original_max_position_embeddings")
            for each in (rope, *rope.values())
            if isinstance(each, dict)
        }

    def begin(self, rows: Sequence[tuple[Tokens, int]], closing: threading.Event) -> Any:
        self.end()
        if closing.is_set():
            return None
        return torch.stack([self._step(row, tokens) for row, (tokens, _) in enumerate(rows)])

    def extend(self, tokens: Mapping[int, int]) -> Any:
        return torch.stack([self._step(row, (token,)) for row, token in tokens.items()])

    def end(self) -> None:
        self._rows = {}

    def _step(self, row: int, tokens: Tokens) -> Any:
        seen, cache = self._rows.get(row, ((), None))
        # Past the length that it was first trained on, a model may encode every position anew.
        if cache is None or len(seen) in self._trained_lengths:
            seen, tokens, cache = (), seen + tokens, None
        output = self._model(torch.tensor([tokens]), cache=cache, use_cache=True, logits_to_keep=1)
        self._rows[row] = (seen + tokens, output.get("cache"))
        return output.logits[0, -1]
