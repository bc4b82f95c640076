"""Two baselines that only count: TF-IDF, and how often a verb or an emote occurs."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.special import log_softmax

from accord.core.errors import InputError
from accord.core.extras import require
from accord.dialogue.dialogues import Corpus, Dialogue
from accord.dialogue.examples import Example, examples_of
from accord.dialogue.perspectives import Perspective, perspectives_of
from accord.dialogue.predictions import Predictions
from accord.dialogue.progress import Show, silent

_WINDOWS = (1, 2, 4, 500)
_SHARPNESS = 10.0
"""Turns cosines into log-probabilities. It changes no ranking."""


class TfIdf:
    """The cosine between a candidate and the persona with the last few turns."""

    name, models_needs = "tf-idf", False

    def __init__(self, corpus: Corpus) -> None:
        text = require("sklearn.feature_extraction.text", extra="neural")
        turns = [turn.text for each in _training(corpus, self.name) for turn in each.turns]
        self._vectors = text.TfidfVectorizer(sublinear_tf=True, token_pattern=r"\w+|[^\w\s]")
        self._vectors.fit(turns)
        checks = examples_of(perspectives_of(corpus.splits.get("valid", ())))
        self._window = max(_WINDOWS, key=lambda window: self._hits(checks, window))

    def predict(
        self, perspectives: Sequence[Perspective], examples: Sequence[Example], show: Show
    ) -> Predictions:
        if not examples:
            return Predictions()
        texts = {t: n for n, t in enumerate({t for each in examples for t in each.candidates})}
        candidates = self._vectors.transform(list(texts))
        queries = self._vectors.transform(list(map(self._query, examples)))
        cosines = (
            (candidates[[texts[t] for t in each.candidates]] @ query.T).toarray().ravel()
            for each, query in zip(examples, queries, strict=True)
        )
        return Predictions([log_softmax(_SHARPNESS * each) for each in cosines])

    def _query(self, example: Example) -> str:
        turns = example.perspective.turns[: example.step][-self._window :]
        return " ".join([example.perspective.own.persona, *(turn.text for turn in turns)])

    def _hits(self, checks: Sequence[Example], window: int) -> int:
        self._window = window
        scores = self.predict([], checks, silent).scores
        return sum(each.argmax() == check.gold for each, check in zip(scores, checks, strict=True))


class Frequency:
    """Prefers the candidate whose first word began most turns of its kind."""

    name, models_needs = "frequency", False

    def __init__(self, corpus: Corpus) -> None:
        turns = (turn for each in _training(corpus, self.name) for turn in each.turns)
        self._counts = Counter((turn.task, _first_word(turn.text)) for turn in turns)

    def predict(
        self, perspectives: Sequence[Perspective], examples: Sequence[Example], show: Show
    ) -> Predictions:
        counts = ([self._counts[e.task, _first_word(t)] for t in e.candidates] for e in examples)
        return Predictions([log_softmax(np.log1p(each)) for each in counts])


def _first_word(text: str) -> str:
    return text.casefold().partition(" ")[0]


def _training(corpus: Corpus, name: str) -> Sequence[Dialogue]:
    if not corpus.splits.get("train"):
        raise InputError(f"{corpus.name}: {name} counts words in a train split, and there is none.")
    return corpus.splits["train"]
