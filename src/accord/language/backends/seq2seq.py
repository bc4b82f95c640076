"""Next-token logits of an encoder-decoder model, such as T5."""

import threading
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

from accord.language.backends.runner import Tokens


class Seq2SeqRunner:
    """A row is the encoder's prompt, up to its end token, and then what the decoder has written."""

    capacity = 1024

    def __init__(self, model: Any, end_token: int) -> None:
        self._model, self._end_token = model, end_token
        self._rows: dict[int, tuple[Any, Tokens, Any]] = {}
        """Each row's encoded prompt, its tokens that the decoder's cache lacks, and that cache."""

    def begin(self, rows: Sequence[tuple[Tokens, int]], closing: threading.Event) -> Any:
        self.end()
        if closing.is_set():
            return None
        prompts, replies = zip(*(self._halves(tokens) for tokens, _ in rows), strict=True)
        distinct = [*dict.fromkeys(prompts)]
        tokens, mask = _padded(distinct)
        encoded = self._model.get_encoder()(tokens, attention_mask=mask).last_hidden_state
        own = [distinct.index(prompt) for prompt in prompts]
        for row, (prompt, reply) in enumerate(zip(prompts, replies, strict=True)):
            self._rows[row] = (encoded[None, own[row], : len(prompt)], reply, None)
        logits = self._model(
            encoder_outputs=(encoded[own],),
            attention_mask=mask[own],
            decoder_input_ids=_padded(replies)[0],
            use_cache=False,
        ).logits
        return logits[range(len(rows)), [len(reply) - 1 for reply in replies]]

    def extend(self, tokens: Mapping[int, int]) -> Any:
        return torch.stack([self._step(row, token) for row, token in tokens.items()])

    def end(self) -> None:
        self._rows = {}

    def _halves(self, tokens: Tokens) -> tuple[Tokens, Tokens]:
        cut = len(tokens) - tokens[::-1].index(self._end_token)
        return tokens[:cut], (self._model.generation_config.decoder_start_token_id, *tokens[cut:])

    def _step(self, row: int, token: int) -> Any:
        encoded, unseen, cache = self._rows[row]
        output = self._model(
            encoder_outputs=(encoded,),
            decoder_input_ids=torch.tensor([(*unseen, token)]),
            cache=cache,
            use_cache=True,
        )
        self._rows[row] = (encoded, (), output.cache)
        return output.logits[0, -1]


def _padded(rows: Sequence[Tokens]) -> tuple[Any, Any]:
    """The tokens, filled out on the right, and a mask of those that are real."""
    tokens = pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=-1)
    return tokens.clamp(min=0), tokens >= 0
