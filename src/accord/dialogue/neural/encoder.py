"""The text encoder: any Transformers encoder, frozen and cached, or tuned with the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from transformers import AutoModel

from accord.core.arrays import Ints
from accord.core.errors import InputError
from accord.dialogue.neural.encoding_cache import EncodingCache, fingerprint
from accord.dialogue.neural.hardware import device, fast_precision
from accord.dialogue.progress import Show, in_chunks, silent
from accord.language.backends.pretrained import load_pretrained

MAX_TOKENS = 128
"""Of one text. The rest is cut. Cached encodings depend on it."""

_CHUNK = 32


@dataclass(frozen=True)
class Encoded:
    """The tokens of many texts, end to end."""

    states: Any
    starts: Ints
    lengths: Ints

    def means(self) -> Any:
        lengths = torch.as_tensor(self.lengths, device=self.states.device)
        return torch.segment_reduce(self.states, "mean", lengths=lengths, unsafe=True)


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
        self.spans = lru_cache(maxsize=100_000)(self._spans)

    def prepare(self, texts: Sequence[str], show: Show) -> None:
        if self._cached:
            self._cached.prepare(texts, "Encoding texts", show)

    def forward(self, texts: Sequence[str]) -> Encoded:
        if self._cached:
            parts = self._cached(texts)
            lengths = np.array([len(part) // self.width for part in parts])
            states = torch.from_numpy(np.concatenate(parts)).to(device()).view(-1, self.width)
        else:
            live: dict[str, Any] = {}
            for chunk in in_chunks(sorted(texts, key=len), _CHUNK, "", silent):
                live.update(zip(chunk, self._states(chunk), strict=True))
            lengths = np.array([len(live[text]) for text in texts])
            states = torch.cat([live[text] for text in texts])
        return Encoded(states.float(), np.cumsum(lengths) - lengths, lengths)

    def whole(self, texts: Sequence[str], seconds: Sequence[str] | None = None) -> Any:
        """The first token's state, for texts or pairs of them, as BERT's rankers use it."""
        return self._run(texts, seconds, self.model.config.max_position_embeddings - 2)[0][:, 0]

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
