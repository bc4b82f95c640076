"""Whose each quantity in a message is to be."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from accord.talk.amounts import DETERMINERS, Amount, Good, Quantity, quantity_at
from accord.talk.clauses import Clause
from accord.talk.tokens import at

Verb = Literal["take", "want", "keep", "give", "both", "except"]

_RANKS = ("high", "middle", "low")
_ORDERS = ("take", "keep", "have")
"""With no subject, these tell the listener to do it."""


@dataclass(frozen=True)
class Portion:
    """A quantity with its owner."""

    good: Good
    amount: Amount
    step: int
    is_mine: bool
    """Whether it is the speaker's."""
    verb: Verb | None
    """What gave it its owner. None if nothing did, so that the owner is a guess."""
    is_alternative: bool
    sentence: int


def portions_of(clauses: Sequence[Clause], topic: int | None) -> list[Portion]:
    """Those that the message puts forward, in its order. `topic` is the last good named."""
    portions: list[Portion] = []
    for clause in clauses:
        reader = _ClauseReader(clause, topic)
        found, topic = reader.read(), reader.topic
        if clause.puts_forward:
            portions += found
    return portions


class _ClauseReader:
    """Goes through a clause from left to right, keeping track of whose things are being listed."""

    def __init__(self, clause: Clause, topic: int | None) -> None:
        self.topic = topic
        self._clause, self._tokens = clause, clause.tokens
        self._portions: list[Portion] = []
        self._is_my_verb: bool | None = None
        """Whether the subject is the speaker. None while there is no subject."""
        self._is_mine = True
        self._verb: Verb | None = None
        self._run = 0
        """The first portion whose owner may still follow, as in "hats and balls for me"."""
        self._end = 0
        """The place after the last portion."""
        self._is_listing = True
        """Whether nothing unknown stands since the last verb, or since the clause began."""

    def read(self) -> list[Portion]:
        place = 0
        while place < len(self._tokens):
            place = self._owner_after(place) or self._portion(place) or self._owner_before(place)
        return self._portions

    def _portion(self, start: int) -> int | None:
        """Reads a quantity that starts here, and gives the place after it."""
        if (quantity := quantity_at(self._tokens, start, self.topic)) is None:
            return None
        phrase = self._tokens[start : quantity.end]
        is_named = any(token.any("good", "rest", "everything", "of_each") for token in phrase)
        if is_named and isinstance(quantity.good, int):
            self.topic = quantity.good
        if self._is_meant(quantity, start, is_named):
            self._add(quantity, start)
        return quantity.end

    def _is_meant(self, quantity: Quantity, start: int, is_named: bool) -> bool:
        """Whether it is put in someone's share, and is not just spoken of."""
        tokens, end = self._tokens, quantity.end
        after = at(tokens, end)
        if quantity.amount == "some":
            return False
        if self._owner_phrase(end) or "each" in after:
            return is_named or not quantity.is_loose or self._clause.has("mine", "yours")
        if not is_named:
            return self._is_listing and self._verb is not None and not after.any("word", "to")
        if not quantity.is_loose and (quantity.amount != "all" or self._verb):
            return quantity.good != "rest" or self._is_listing
        if self._verb is None:
            is_talk = self._clause.has("word", "is", "like", "think", "than", *_RANKS)
            return not is_talk or self._clause.has("mine", "yours")
        if self._clause.has(*_RANKS) and "is" in at(tokens, start - 1):
            return False  # As in "the main thing for me is water".
        is_qualified = after.any("high", "top", "low", "is") or (
            quantity.amount == "bare" and after.any("word", "to") and not self._is_traded(end)
        )
        return self._is_listing and not is_qualified

    def _add(self, quantity: Quantity, start: int) -> None:
        before, after = at(self._tokens, start - 1), at(self._tokens, quantity.end)
        if self._portions and before.any("except", "but"):
            self._is_mine, self._verb = not self._portions[-1].is_mine, "except"
        is_alternative = "or" in before and bool(self._portions)
        portion = Portion(
            *quantity[:3], self._is_mine, self._verb, is_alternative, self._clause.sentence
        )
        if self._verb == "want" and quantity.amount == "bare" and not self._clause.has("need"):
            # "I'd like hats" asks for them all, where "I'd like water" names no amount.
            is_plural = str(self._tokens[quantity.end - 1].words[-1]).endswith("s")
            portion = replace(portion, amount="the" if is_plural else "bare")
        if self._verb == "both" or "each" in after:
            is_halved = self._clause.has("split") and "each" not in after
            amount = "half" if is_halved or quantity.is_loose else quantity.amount
            portion = replace(portion, amount=amount, verb="both")
        self._portions.append(portion)
        self._end = quantity.end

    def _owner_phrase(self, place: int) -> tuple[bool, int] | None:
        """For "to me" or "are yours": whether it is the speaker, and the place after it."""
        while at(self._tokens, place).any("modal", "filler", "all"):
            place += 1
        token, after = at(self._tokens, place), at(self._tokens, place + 1)
        if token.any("mine", "yours"):
            return "mine" in token, place + 1
        if "to" in token and after.any("me", "you"):
            return "me" in after, place + 2
        return None

    def _is_traded(self, place: int) -> bool:
        following = quantity_at(self._tokens, place + 1, None)
        return "exchange" in at(self._tokens, place) and following is not None

    def _owner_after(self, place: int) -> int | None:
        """Reads what follows a portion to give it an owner, and gives the place after that."""
        if len(self._portions) == self._run:
            return None
        if not all("filler" in token for token in self._tokens[self._end : place]):
            return None
        if owner := self._owner_phrase(place):
            # In "I take the hat and the rest goes to you", the hat keeps its owner.
            is_owned = self._verb in ("take", "want", "keep")
            self._reassign(len(self._portions) - 1 if is_owned else self._run, owner[0])
            self._own(owner[0], None)
            return owner[1]
        if self._is_traded(place):
            if self._verb is None:  # "A hat for a ball" offers the hat.
                self._reassign(self._run, False)
            self._own(not self._portions[-1].is_mine, "take")
            return place + 1
        return None

    def _reassign(self, first: int, is_mine: bool) -> None:
        for n, portion in enumerate(self._portions[first:], first):
            owner = is_mine != (portion.verb == "except")
            self._portions[n] = replace(portion, is_mine=owner, verb="take")

    def _owner_before(self, place: int) -> int:
        """Reads a pronoun or a verb, which says whose the things after it are."""
        before, token, after = (at(self._tokens, place + step) for step in (-1, 0, 1))
        if token.any("i", "me", "you"):
            is_me = "you" not in token
            lists = after.any(*DETERMINERS, "good", "rest", "everything", "comma", "and")
            if before.any("give", "to") or lists:
                self._own(is_me, "give" if "give" in before else "take")
            if not before.any("give", "to") or after.any("take", "give", "to"):
                self._is_my_verb = is_me
        elif token.any("each", "split") and not before.any("good", "number"):
            self._own(True, "both")
        elif self._verb == "both" and "take" in token:
            self._is_listing = True
        elif "give" in token:
            self._own(not self._is_my_verb and "leave" not in token, "give")
        elif token.any("take", "want") or ("like" in token and self._clause.has("would")):
            is_order = token.words[0] in _ORDERS and not before.any("modal", "we", "to", "word")
            is_mine = not is_order if self._is_my_verb is None else self._is_my_verb
            verb: Verb = "keep" if "keep" in token else "take" if "take" in token else "want"
            self._own(is_mine, "want" if "want" in token else verb)
            owns_already = "have" in token and before.any("i", "we") and place < 3
            self._is_listing = not owns_already or self._clause.has("modal", "if", "suggest")
        elif token.any("word", "think", "high", "low", "like", "ask"):
            self._is_listing = False
        return place + 1

    def _own(self, is_mine: bool, verb: Verb | None) -> None:
        self._is_mine, self._verb, self._is_listing = is_mine, verb, True
        self._run = len(self._portions)
