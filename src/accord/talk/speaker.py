"""Puts a seat's acts and remarks into words that a listener understands as they were meant."""

import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Any

import numpy as np

from accord.core.acts import Accept, Act, Propose, Reject, Say, Withdraw
from accord.core.capabilities import Factored
from accord.core.claims import IMPORTANCES, Claim
from accord.core.parts import completed
from accord.talk.listener import MOST_CHARACTERS
from accord.talk.phrasing import can_rank, label_of, listed, phrasings, valued
from accord.talk.proofreading import Proofreader
from accord.talk.terms import Deals

SPOKEN_ACTS = (Propose, Accept, Reject, Withdraw)

_LONGEST_TERMS = MOST_CHARACTERS // 2


@dataclass(frozen=True)
class Words:
    """A text, with the claims that it is meant to make."""

    text: str = ""
    claims: frozenset[Claim] = frozenset()

    def __add__(self, other: "Words") -> "Words":
        return Words(f"{self.text} {other.text}".strip(), self.claims | other.claims)


Remark = Sequence[Words]
"""Ways to say one thing, the preferred first."""


class Speaker:
    """It reads only the public names of its view, so no utility can reach its words."""

    def __init__(self, view: Any, rng: np.random.Generator) -> None:
        self._view = view = completed(view, [Factored])
        self._rng, self._deals, self.proofreader = rng, Deals(view), Proofreader(view)
        self.can_rank = can_rank(view)
        self._parts = {part.name: part for part in self._deals.parts}

    def observe(self, seat: int, act: Act) -> None:
        self.proofreader.observe(seat, act)

    def remark(self, key: str, parts: Iterable[str] = ()) -> Remark:
        """A template of speech.toml, about the parts with these names."""
        labels = listed([label_of(self._parts[name]) for name in parts])
        return [Words(each.format(parts=labels)) for each in self._wordings(key)]

    def claiming(self, claims: Sequence[Claim]) -> list[Remark]:
        """In one sentence, or one for each importance. A wanted value may have to be left out."""
        groups = [[claim for claim in claims if claim.importance == each] for each in IMPORTANCES]
        if groups[0] and groups[-1]:
            for words in self._claimed(claims):
                if set(self.proofreader.heard(words.text).claims) == words.claims:
                    return [[words]]
        return [list(self._plainer_and_plainer(group)) for group in groups if group]

    def message(
        self, act: Act | None, remarks: Iterable[Remark], closing: Remark = (), again: bool = False
    ) -> Words:
        """The remarks, the act if there is one, and a closing remark.

        A domain's names can give a remark a second meaning, and it is then left out.
        """
        statement = self._statement(act, again) if act else Words()
        before = Words()
        for remark in remarks:
            fitting = (w for w in remark if self._fits(before + w + statement, statement))
            before += next(fitting, Words())
        endings = (before + statement + words for words in closing)
        return next((each for each in endings if self._fits(each, statement)), before + statement)

    def misreading(self, text: str, meant: Words) -> str | None:
        """How a listener would take the text otherwise than those words, if it would."""
        reader = self.proofreader
        heard, is_same = reader.heard(text), reader.is_same(*map(reader.stated, (text, meant.text)))
        if not is_same or heard.missing != reader.heard(meant.text).missing:
            return "it does not state the act"
        return None if set(heard.claims) == meant.claims else "it changes the claims"

    def _fits(self, words: Words, statement: Words) -> bool:
        if len(words.text) > MOST_CHARACTERS:
            return False
        return not self.misreading(words.text, Words(statement.text, words.claims))

    def _statement(self, act: Act, again: bool) -> Words:
        texts = self._wordings(f"acts.{type(act).__name__.lower()}")
        if isinstance(act, Propose):
            forms = self._wordings("acts.repeat") if again else texts
            terms = phrasings(self._view, self._deals, act.deal)
            texts = [f.format(terms=t) for t in terms if len(t) < _LONGEST_TERMS for f in forms]
        harmless = None
        for text in texts:
            heard = self.proofreader.heard(text)
            if not heard.claims and self.proofreader.is_same(heard.act, act):
                return Words(text)
            if not heard.claims and isinstance(heard.act, Say):
                harmless = harmless or text
        # Better no terms than terms that could be taken for another deal.
        return Words(harmless or self._wordings("acts.unspelt")[0])

    def _plainer_and_plainer(self, claims: Sequence[Claim]) -> Iterator[Words]:
        bare = [replace(claim, value=None) for claim in claims]
        for told in (claims, bare):
            yield from self._claimed(told)
            singly = product(*(self._claimed([claim]) for claim in told))
            yield from (sum(sentences, Words()) for sentences in singly)

    def _claimed(self, claims: Sequence[Claim]) -> list[Words]:
        named: dict[str, list[str]] = {}
        for claim in sorted(claims, key=lambda claim: IMPORTANCES.index(claim.importance)):
            part = self._parts[claim.part]
            words = label_of(part) if claim.value is None else valued(part, claim.value)
            named.setdefault(claim.importance, []).append(words)
        fields = {importance: listed(words) for importance, words in named.items()}
        key = "-".join(named)
        forms = self._wordings(f"claims.{'highs' if key == 'high' and claims[1:] else key}")
        return [Words(form.format(**fields), frozenset(claims)) for form in forms]

    def _wordings(self, key: str) -> list[str]:
        table, _, name = key.partition(".")
        wordings = _templates()[table][name]
        return [wordings[n] for n in self._rng.permutation(len(wordings))]


@cache
def _templates() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(files("accord.talk").joinpath("speech.toml").read_text("utf-8"))
