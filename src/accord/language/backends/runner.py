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


class PlainRunner:
    capacity = 1

    def __init__(self, model: Any) -> None:
        self._model = model
        self._states: dict[int, Any] = {}

    def begin(self, rows: Sequence[tuple[Tokens, int]], closing: threading.Event) -> Any:
        self.end()
        if closing.is_set():
            return None
        return torch.stack([self._step(row, tokens) for row, (tokens, _) in enumerate(rows)])

    def extend(self, tokens: Mapping[int, int]) -> Any:
        return torch.stack([self._step(row, (token,)) for row, token in tokens.items()])

    def end(self) -> None:
        self._states = {}

    def _step(self, row: int, tokens: Tokens) -> Any:
        output = self._model(
            torch.tensor([tokens]), cache=self._states.get(row), use_cache=True, logits_to_keep=1
        )
        self._states[row] = output.cache
        return output.logits[0, -1]
