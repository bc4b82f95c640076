"""Many sequences in one pass, without padding, and each shared beginning computed once.

Sub-agents read the same task, and a player reads the same history as a moment ago, so most of a
prompt has been seen before. The new tokens of all rows go through the model end to end, as if
they were one sequence. Only attention needs to tell them apart, and `_attend` does that.
"""

import math
import mmap
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

import numpy as np
import torch
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface

from accord.core.arrays import Ints
from accord.language.backends.runner import PlainRunner, Runner, Tokens, window_of

_NAME = "accord_packed"
_MEMORY_BYTES = 2 * 10**9
"""For the keys and values of a batch, and as much again for those kept from earlier batches."""
_PASS_TOKENS = 512
_WORTH_KEEPING = 48
_UNDERSTOOD = {"packed_steps", "scaling", "is_causal", "dropout", "position_ids", "use_cache"}
"""The options of attention that `_attend` follows, or that change nothing in inference."""


@dataclass(eq=False)
class _Row:
    prompt: Ints
    capacity: int
    length: int = 0
    layers: dict[int, Any] = field(default_factory=dict)
    """Indexed [key or value, head, token, feature]."""


@dataclass(frozen=True)
class _Step:
    row: _Row
    start: int
    tokens: Sequence[int]
    donor: _Row | None = None
    """Holds the keys and values of the tokens before `start`."""


class PackedRunner:
    def __init__(self, model: Any, capacity: int) -> None:
        self._model, self.capacity = model, capacity
        self.rows: list[_Row] = []
        self._kept: list[_Row] = []
        """Least recently used first."""

    def begin(self, rows: Sequence[tuple[Tokens, int]], closing: threading.Event) -> Any:
        self.rows = []
        passes: list[list[_Step]] = [[]]
        for tokens, room in rows:
            if sum(len(step.tokens) for step in passes[-1]) >= _PASS_TOKENS:
                passes.append([])
            passes[-1].append(self._first_step(tokens, room))
        logits = []
        for steps in passes:
            if closing.is_set():
                return None
            logits.append(self._forward(steps))
        self._keep([step for steps in passes for step in steps])
        return torch.cat(logits)

    def extend(self, tokens: Mapping[int, int]) -> Any:
        rows = ((self.rows[index], token) for index, token in tokens.items())
        return self._forward([_Step(row, row.length, [token]) for row, token in rows])

    def end(self) -> None:
        self.rows = []

    def _first_step(self, tokens: Tokens, room: int) -> _Step:
        row = _Row(np.array(tokens), len(tokens) + room)
        donors = {each: _shared(each.prompt, row.prompt) for each in (*self.rows, *self._kept)}
        donor = max(donors, key=donors.__getitem__, default=None)
        start = min(donors[donor], len(tokens) - 1) if donor else 0
        self.rows.append(row)
        return _Step(row, start, tokens[start:], donor)

    def _keep(self, steps: list[_Step]) -> None:
        """Of siblings, which differ only at the end, one is enough."""
        for step in steps:
            if step.donor not in self.rows or len(step.tokens) >= _WORTH_KEEPING:
                self._kept.append(step.row)
        while sum(row.capacity for row in self._kept) > self.capacity:
            del self._kept[0]

    def keys(self, rows: Sequence[Tokens], places: Sequence[int]) -> Any:
        """The first row's keys and values in every layer, with the tokens at these positions."""
        steps = [_Step(_Row(np.array(tokens), len(tokens)), 0, tokens) for tokens in rows]
        self._forward(steps, places)
        return torch.cat([layer.flatten() for layer in steps[0].row.layers.values()])

    def _forward(self, steps: list[_Step], places: Sequence[int] = ()) -> Any:
        tokens = [token for step in steps for token in step.tokens]
        places = places or [step.start + n for step in steps for n in range(len(step.tokens))]
        last = [end - 1 for end in accumulate(len(step.tokens) for step in steps)]
        output = self._model(
            torch.tensor([tokens]),
            position_ids=torch.tensor([places]),
            logits_to_keep=torch.tensor(last),
            use_cache=False,
            packed_steps=steps,
        )
        for step in steps:
            step.row.length = step.start + len(step.tokens)
        return output.logits[0]


def _shared(first: Ints, second: Ints) -> int:
    length = min(len(first), len(second))
    differences = np.flatnonzero(first[:length] != second[:length])
    return int(differences[0]) if len(differences) else length


def _mapped(shape: tuple[int, ...], dtype: Any) -> Any:
    """Straight from the system. On the heap, rows that come and go leave gigabytes of gaps."""
    memory = mmap.mmap(-1, math.prod(shape) * dtype.itemsize, access=mmap.ACCESS_COPY)
    return torch.frombuffer(memory, dtype=dtype).view(shape)


def _attend(
    module: Any, query: Any, key: Any, value: Any, mask: Any, **options: Any
) -> tuple[Any, None]:
    """Each argument is indexed [1, head, token, feature]."""
    asked = {name for name, option in options.items() if option is not None} - _UNDERSTOOD
    if (
        asked
        or mask is not None
        or not options.get("is_causal", getattr(module, "is_causal", True))
    ):
        raise NotImplementedError(f"Only plain causal attention is packed, without {asked}")
    layer, scale, outputs, offset = module.layer_idx, options.get("scaling"), [], 0
    fresh = torch.cat([key, value])
    _, heads, _, features = key.shape
    for step in options["packed_steps"]:
        count, row = len(step.tokens), step.row
        if layer not in row.layers:
            row.layers[layer] = _mapped((2, heads, row.capacity, features), key.dtype)
        seen = row.layers[layer][:, :, : step.start + count]
        if step.donor:
            seen[:, :, : step.start] = step.donor.layers[layer][:, :, : step.start]
        seen[:, :, step.start :] = fresh[:, :, offset : offset + count]
        # The query heads that share a key head are stacked as if they were further tokens.
        asking = query[:, :, offset : offset + count].reshape(1, heads, -1, features)
        visible = None
        if count > 1:
            visible = torch.ones(count, step.start + count, dtype=torch.bool).tril(step.start)
            visible = visible.repeat(asking.shape[2] // count, 1)
        heard = scaled_dot_product_attention(asking, seen[:1], seen[1:], visible, scale=scale)
        outputs.append(heard.reshape(1, -1, count, features))
        offset += count
    return torch.cat(outputs, dim=2).transpose(1, 2).contiguous(), None


def fastest_runner(model: Any) -> Runner:
    """The packed one, if the model asks for plain causal attention alone and passes both checks."""
    plain, config = PlainRunner(model), model.config.get_text_config()
    kinds = set(getattr(config, "layer_types", None) or ())
    if kinds - {"full_attention"} or (not kinds and getattr(config, "sliding_window", None)):
        return plain
    rows, never = [((5, 6, 7, 8), 1), ((5, 6, 9), 1), ((10,), 1)], threading.Event()
    own, packed = model.config._attn_implementation, PackedRunner(model, 0)
    AttentionInterface.register(_NAME, _attend)
    with torch.inference_mode():
        expected = torch.cat([plain.begin(rows, never), plain.extend({1: 11})])
        try:
            model.set_attn_implementation(_NAME)
            found = torch.cat([packed.begin(rows, never), packed.extend({1: 11})])
            row = packed.rows[0]
            token_bytes = sum(layer.nbytes for layer in row.layers.values()) // row.capacity
            if _agree(found, expected) and _is_independent(packed, window_of(model)):
                return PackedRunner(model, _MEMORY_BYTES // token_bytes)
        except Exception:  # Architectures differ in too many ways to list.
            pass
    model.set_attn_implementation(own)
    return plain


def _is_independent(packed: PackedRunner, window: int) -> bool:
    """Whether a row is unaffected by a neighbour that reaches the end of the window.

    Sharing a pass and sharing a beginning both rest on this. It fails where positions are encoded
    by the length of the whole pass, as with longrope.
    """
    tokens, places = (5, 6, 7, 8), [0, 1, min(7, window - 2), min(31, window - 2)]
    alone = packed.keys([tokens], places)
    return _agree(packed.keys([tokens, (9,)], [*places, window - 1]), alone)


def _agree(found: Any, expected: Any) -> bool:
    """To within rounding, on the scale of the numbers themselves."""
    tolerance = max(1e-4, 8 * torch.finfo(expected.dtype).eps)
    return bool((found - expected).abs().max() <= tolerance * expected.abs().max())
