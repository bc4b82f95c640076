"""The utility model on Social IQa: fine-tuning, and its accuracy."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from accord.core.errors import InputError
from accord.core.seeds import generator
from accord.dialogue.data.social_iqa import Question
from accord.dialogue.neural.batches import tensor
from accord.dialogue.neural.training import Training, TrainingTask, fit
from accord.dialogue.progress import Show, in_chunks, silent
from accord.dialogue.settings import Tuning
from accord.dialogue.utility.dilemmas import Dilemma
from accord.dialogue.utility.model import KIND, Utility

_MOST_HELD_OUT = 1000
_SORTED_TOGETHER = 20
"""Batches whose questions are sorted by length, to save padding."""


def right_answers(utility: Utility, questions: Sequence[Question], show: Show) -> list[bool]:
    picks = utility.judge(list(map(_dilemma, questions)), show).argmax(1).tolist()
    return [pick == each.label for pick, each in zip(picks, questions, strict=True)]


def fine_tune(questions: Sequence[Question], tuning: Tuning, folder: Path, show: Show) -> Training:
    return fit(_FineTuning(questions, tuning), folder, tuning.epochs, show)


def _dilemma(question: Question, turn: int = 0) -> Dilemma:
    return Dilemma(question.context, question.question, question.answers).turned(turn)


class _FineTuning(TrainingTask[Sequence[Question]]):
    kind = KIND

    def __init__(self, questions: Sequence[Question], tuning: Tuning) -> None:
        self._tuning = tuning
        # A situation has several questions, and they are held out together.
        contexts = sorted({each.context for each in questions})
        if len(contexts) < 2:
            raise InputError("Fine-tuning needs questions on two or more situations.")
        ranks = dict(
            zip(contexts, generator(0, "held out").permutation(len(contexts)), strict=True)
        )
        mixed = sorted(questions, key=lambda each: ranks[each.context])
        last = mixed[min(_MOST_HELD_OUT, (tuning.questions or len(mixed)) // 10, len(mixed) // 10)]
        last_rank = min(ranks[last.context], len(contexts) - 2)
        self._valid = [each for each in mixed if ranks[each.context] <= last_rank]
        self._train = mixed[len(self._valid) :][: tuning.questions]
        self.network = Utility(tuning.base)
        self.identity = {
            **tuning.model_dump(exclude={"epochs"}),
            "by_letter": self.network.by_letter,
            "data": hashlib.sha256(repr(self._train).encode()).hexdigest()[:16],
        }

    def rate(self, name: str) -> float:
        return self._tuning.learning_rate

    def batches(self, rng: np.random.Generator) -> list[Sequence[Question]]:
        size, mixed = (
            self._tuning.batch,
            [self._train[n] for n in rng.permutation(len(self._train))],
        )
        batches = [
            batch
            for chunk in in_chunks(mixed, _SORTED_TOGETHER * size, "", silent)
            for batch in in_chunks(sorted(chunk, key=lambda each: len(str(each))), size, "", silent)
        ]
        return [batches[n] for n in rng.permutation(len(batches))]

    def loss(self, batch: Sequence[Question], rng: np.random.Generator) -> Any:
        # Dropout is left off: it costs time, and one pass over the questions cannot overfit.
        self.network.eval()
        turns = rng.integers(3, size=len(batch))
        labels = (np.array([each.label for each in batch]) - turns) % 3
        judged = self.network(list(map(_dilemma, batch, turns.tolist())))
        return torch.nn.functional.nll_loss(judged, tensor(labels))

    def validate(self) -> dict[str, float]:
        right = 0
        with torch.no_grad():
            for chunk in in_chunks(self._valid, 32, "", silent):
                picks = self.network(list(map(_dilemma, chunk))).argmax(1).tolist()
                right += sum(pick == each.label for pick, each in zip(picks, chunk, strict=True))
        return {"accuracy": right / len(self._valid)}
