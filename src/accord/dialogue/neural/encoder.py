"""The text encoder: any Transformers encoder, frozen and cached, or tuned with the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import torch
from transformers import AutoModel

from accord.core.arrays import Ints
from accord.core.errors import InputError
from accord.dialogue.neural.encoding_cache import EncodingCache, fingerprint
from accord.dialogue.neural.hardware import device, fast_precision, working_dtype
from accord.dialogue.progress import Show, in_chunks, silent
from accord.language.backends.pretrained import load_pretrained

MAX_TOKENS = 128
"""Of one text. The rest is cut. Cached encodings depend on it."""

_CHUNK = 32
_KEPT_TEXTS = 20_000
"""Frozen encodings in memory. With MiniLM, as many utterances take about 400 MB."""


@dataclass(frozen=True)
class Encoded:
    """The encodings of many texts."""

    parts: Sequence[Any]
    """Each text's, indexed [token, feature]."""
    means: Any
    """Indexed [text, feature]."""

    @classmethod
    def of(cls, parts: Sequence[Any]) -> "Encoded":
        return cls(parts, torch.stack([part.mean(0) for part in parts]))

    @cached_property
    def states(self) -> Any:
        """The tokens of all the texts, end to end."""
        dtype = working_dtype()
        return torch.cat([part.to(dtype) for part in self.parts]).to(device())

    @cached_property
    def lengths(self) -> Ints:
        return np.array([part.shape[0] for part in self.parts])

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.lengths) - self.lengths


class TextEncoder(torch.nn.Module):
    def __init__(self, name: str, tuned: bool) -> None:
        super().__init__()
        self.model, self.tokenizer = load_pretrained(AutoModel, name, "a text encoder like BERT")
        if self.model.config.is_encoder_decoder or self.tokenizer.pad_token is None:
            raise InputError(f"{name} is not a text encoder. Name one like BERT or MiniLM.")
        self.tokenizer.padding_side = "right"
        # BERT's pooler is not used, and some checkpoints leave it to be drawn at random.
        self.model.pooler = None
        self.model.requires_grad_(tuned)
        self.width: int = self.model.config.hidden_size
        self.fingerprint = fingerprint(self.model)
        self._cached = (
            None if tuned else EncodingCache(f"encodings-{self.fingerprint}", self._frozen)
        )
        self._kept: dict[str, tuple[Any, Any]] = {}
        self.spans = lru_cache(maxsize=100_000)(self._spans)

    def prepare(self, texts: Sequence[str], show: Show) -> None:
        if self._cached:
            self._cached.prepare(texts, "Encoding texts", show)

    def forward(self, texts: Sequence[str]) -> Encoded:
        if self._cached:
            return self._recalled(texts, self._cached)
        live: dict[str, Any] = {}
        for chunk in in_chunks(sorted(texts, key=len), _CHUNK, "", silent):
            live.update(zip(chunk, self._states(chunk), strict=True))
        return Encoded.of([live[text] for text in texts])

    def whole(self, texts: Sequence[str], seconds: Sequence[str] | None = None) -> Any:
        """The first token's state, for texts or pairs of them, as BERT's rankers use it."""
        return self._run(texts, seconds, self.model.config.max_position_embeddings - 2)[0][:, 0]

    def _recalled(self, texts: Sequence[str], cached: EncodingCache) -> Encoded:
        if len(self._kept) > _KEPT_TEXTS:
            self._kept.clear()
        if new := [text for text in texts if text not in self._kept]:
            for text, numbers in zip(new, cached(new), strict=True):
                states = torch.tensor(numbers).view(-1, self.width)
                self._kept[text] = states, states.float().mean(0)
        parts, means = zip(*(self._kept[text] for text in texts), strict=True)
        return Encoded(parts, torch.stack(means).to(device()))

    def _frozen(self, texts: Sequence[str]) -> list[Any]:
        self.model.eval()
        with torch.no_grad():
            return [states.flatten().cpu() for states in self._states(texts)]

    def _states(self, texts: Sequence[str]) -> list[Any]:
        states, mask = self._run(texts, None, MAX_TOKENS)
        return list(states[mask.bool()].split(mask.sum(1).tolist()))

    def _run(self, texts: Sequence[str], seconds: Sequence[str] | None, most: int) -> Any:
        tokens = self.tokenizer(
            list(texts),
            seconds and list(seconds),
            padding=True,
            truncation=True,
            max_length=most,
            split_special_tokens=True,
            return_tensors="pt",
        ).to(device())
        with fast_precision():
            return self.model(**tokens).last_hidden_state.float(), tokens["attention_mask"]

    def _spans(self, text: str) -> Ints:
        """Where each token begins and ends in the text."""
        tokens = self.tokenizer(
            text,
            truncation=True,
            max_length=MAX_TOKENS,
            split_special_tokens=True,
            return_offsets_mapping=True,
        )
        return np.array(tokens["offset_mapping"])
