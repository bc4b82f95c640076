"""The utility model: a T5 that is given a situation, a question and three answers."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForSeq2SeqLM

from accord.core.arrays import Floats
from accord.core.errors import InputError
from accord.dialogue.neural.checkpoints import is_checkpoint, read_checkpoint
from accord.dialogue.neural.encoding_cache import EncodingCache, fingerprint
from accord.dialogue.neural.hardware import device, fast_precision
from accord.dialogue.progress import Show, silent
from accord.dialogue.utility.dilemmas import Dilemma
from accord.language.backends.pretrained import load_pretrained

KIND = "utility model"

_LETTERS = "ABC"
_MOST_TOKENS = 512
_PROBE = Dilemma("Kim is thirsty.", "What will Kim want?", ("some water", "a nap", "a hat"))
_SEPARATOR = "\x1f"


class Utility(torch.nn.Module):
    """An instruction-tuned T5 is asked for a letter. Any other is scored on the answers' words,
    since it would take most of an epoch only to learn what the letters mean.
    """

    def __init__(self, base: str, by_letter: bool | None = None) -> None:
        super().__init__()
        self.model, self._tokenizer = load_pretrained(AutoModelForSeq2SeqLM, base, "a T5")
        self.model.to(device())
        # They are half of a small T5's weights, and few of their rows would ever be trained.
        for embeddings in (self.model.get_input_embeddings(), self.model.get_output_embeddings()):
            embeddings.requires_grad_(False)
        self._letters = [self._tokenizer.encode(x, add_special_tokens=False)[0] for x in _LETTERS]
        self.by_letter = self._knows_letters() if by_letter is None else by_letter
        self.is_tuned = False

    def forward(self, dilemmas: Sequence[Dilemma]) -> Any:
        """Log-probabilities, indexed [dilemma, answer]."""
        if self.by_letter:
            return self._first_logits(dilemmas)[:, self._letters].log_softmax(1)
        asked = self._tokens([f"{d.question} {_options(d, ' ')} {d.context}" for d in dilemmas])
        answers = self._tokens([answer for each in dilemmas for answer in each.answers])
        with fast_precision():
            states = self.model.get_encoder()(**asked).last_hidden_state
            logits = self.model(
                encoder_outputs=(states.repeat_interleave(3, 0),),
                attention_mask=asked["attention_mask"].repeat_interleave(3, 0),
                decoder_input_ids=self.model.prepare_decoder_input_ids_from_labels(
                    answers.input_ids
                ),
                use_cache=False,
            ).logits
        chosen = logits.float().log_softmax(2).gather(2, answers.input_ids[..., None])[..., 0]
        return (chosen * answers["attention_mask"]).sum(1).view(-1, 3).log_softmax(1)

    def judge(self, dilemmas: Sequence[Dilemma], show: Show = silent) -> Floats:
        """As `forward`, and cached on disk, so the weights must not change afterwards.

        An untuned model has a favourite letter, so it sees each answer under each letter.
        Fine-tuning shuffles the answers, which takes that bias away.
        """
        turns = range(3 if self.by_letter and not self.is_tuned else 1)
        texts = [_packed(each.turned(turn)) for turn in turns for each in dilemmas]
        self._cached.prepare(texts, "Weighing candidates", show)
        judged = np.array(self._cached(texts), dtype=float).reshape(len(turns), -1, 3)
        mean = np.mean([np.roll(judged[turn], turn, axis=1) for turn in turns], axis=0)
        return np.asarray(mean - np.logaddexp.reduce(mean, axis=1, keepdims=True))

    @cached_property
    def _cached(self) -> EncodingCache:
        def compute(texts: Sequence[str]) -> list[Any]:
            with torch.no_grad():
                return list(self.eval()(list(map(_unpacked, texts))).cpu())

        return EncodingCache(f"utilities-{fingerprint(self.model)}", compute)

    def _knows_letters(self) -> bool:
        with torch.no_grad():
            return bool(self._first_logits([_PROBE]).softmax(1)[0, self._letters].sum() > 0.25)

    def _first_logits(self, dilemmas: Sequence[Dilemma]) -> Any:
        asked = self._tokens(list(map(_for_a_letter, dilemmas)))
        start = self.model.generation_config.decoder_start_token_id
        starts = torch.full((len(dilemmas), 1), start, device=device())
        with fast_precision():
            return (
                self.model(**asked, decoder_input_ids=starts, use_cache=False).logits[:, 0].float()
            )

    def _tokens(self, texts: list[str]) -> Any:
        return self._tokenizer(
            texts,
            padding=True,
            truncation=True,
            max_length=_MOST_TOKENS,
            split_special_tokens=True,
            return_tensors="pt",
        ).to(device())


def load_utility(name: str) -> Utility:
    """From a folder that fine-tuning wrote, or a pretrained T5 as it is."""
    if not is_checkpoint(name):
        return Utility(name)
    checkpoint = read_checkpoint(name, KIND)
    try:
        utility = Utility(checkpoint.about["base"], checkpoint.about["by_letter"])
    except InputError as error:
        raise InputError(f"{checkpoint.path} needs the model it was tuned from: {error}") from None
    checkpoint.restore(utility)
    utility.is_tuned = True
    return utility


def _options(dilemma: Dilemma, between: str) -> str:
    return between.join(f"({x}) {text}" for x, text in zip(_LETTERS, dilemma.answers, strict=True))


def _for_a_letter(dilemma: Dilemma) -> str:
    options = _options(dilemma, "\n")
    return f"{dilemma.context}\n{dilemma.question}\nOptions:\n{options}\nAnswer with the letter."


def _packed(dilemma: Dilemma) -> str:
    parts = (dilemma.context, dilemma.question, *dilemma.answers)
    return _SEPARATOR.join(part.replace(_SEPARATOR, " ") for part in parts)


def _unpacked(text: str) -> Dilemma:
    context, question, *answers = text.split(_SEPARATOR)
    return Dilemma(context, question, tuple(answers))
