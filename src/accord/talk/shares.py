"""Who is to get how many of what, as a message says it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from accord.talk.clauses import Clause
from accord.talk.tokens import Token, at

Amount = float | Literal["all", "half", "other", "bare", "some"]
"""`other` is what the other side leaves, `bare` is a noun alone, and `some` is any vague amount."""

_DETERMINERS = ("number", "a", "the", "all", "half", "no", "other", "more", "fewer", "some")
_WITHIN_PHRASE = (*_DETERMINERS, "filler", "my", "your")


@dataclass(frozen=True)
class Portion:
    """One phrase such as "two of the hats", with whose it is."""

    good: int | Literal["rest", "each"]
    amount: Amount
    is_mine: bool = True
    """Whether it is the speaker's."""
    verb: str = ""
    """The tag of what gave it its owner. Empty if nothing did, so that the owner is a guess."""
    step: int = 0
    """1 for "more" and -1 for "fewer"."""
    is_alternative: bool = False
    sentence: int = 0


def portions_of(clauses: Sequence[Clause]) -> list[Portion]:
    portions: list[Portion] = []
    topic = None
    for clause in clauses:
        reader = _ClauseReader(clause, topic)
        found = reader.read()
        topic = reader.topic
        if clause.puts_forward:
            portions += found
    return portions


class _ClauseReader:
    """Goes through a clause from left to right, keeping track of whose things are being listed."""

    def __init__(self, clause: Clause, topic: int | None) -> None:
        self.topic = topic
        """The good that was named last, which a number alone counts."""
        self._clause, self._tokens = clause, clause.tokens
        self._portions: list[Portion] = []
        self._subject: bool | None = None
        self._is_mine, self._verb, self._is_for_both = True, "", False
        self._run = 0
        """The first portion whose owner may still follow, as in "hats and balls for me"."""
        self._end = -1
        """The place after the last portion."""

    def read(self) -> list[Portion]:
        place = 0
        while place < len(self._tokens):
            place = self._phrase(place) or self._owner_after(place) or self._owner_before(place)
        return self._portions

    def _phrase(self, start: int) -> int | None:
        """Reads a portion that starts here, and gives the place after it."""
        tokens, end = self._tokens, start
        if at(tokens, start).any("give", "take"):
            return None
        while at(tokens, end).any(*_WITHIN_PHRASE) or at(tokens, end).words == ("/",):
            if "number" in tokens[end] and at(tokens, end + 1).words == ("out",):
                end += 1
            end += 1
        head, before = at(tokens, end), tokens[start:end]
        amount = _amount(before)
        step = any("more" in t for t in before) - any("fewer" in t for t in before)
        good: int | Literal["rest", "each"]
        if "good" in head:
            good = self.topic = min(head.parts)
            following, beyond = at(tokens, end + 1), at(tokens, end + 2)
            if not before and "number" in following and not beyond.any("good", "filler"):
                amount, end = following.number, end + 1  # As in "hats: 2".
        elif "rest" in head and (named := self._good_after(end)):
            good, amount, end = min(tokens[named].parts), "other", named
        elif head.any("rest", "everything"):
            good, amount = "rest", "all"
        elif "nothing" in head and self._verb:
            good, amount = "rest", 0.0
        elif head.any("of_each") and amount != "bare":
            good = "each"
            end += "good" in at(tokens, end + 1)
        elif self.topic is not None and self._counts_topic(before, head):
            good, end = self.topic, end - ("them" not in head)
            amount = "all" if amount == "bare" else amount
        else:
            return None
        if step and not isinstance(amount, float):
            amount = "some"
        self._add(Portion(good, amount, step=step), start, end + 1)
        return end + 1

    def _good_after(self, place: int) -> int | None:
        """As in "the rest of the hats"."""
        place += 1
        while at(self._tokens, place).any("filler", "the"):
            place += 1
        return place if "good" in at(self._tokens, place) else None

    def _counts_topic(self, before: Sequence[Token], head: Token) -> bool:
        """As in "two hats for me and one for you", or "you can have them"."""
        if head.words == ("them",):
            return self._verb in ("take", "give", "keep")
        is_count = any(token.any("number", "all", "half") for token in before)
        is_owned = bool(self._verb) or head.any("to", "each")
        return (
            is_count and is_owned and not head.any("word", "time", "worth", "or", "name", "value")
        )

    def _add(self, portion: Portion, start: int, end: int) -> None:
        before = at(self._tokens, start - 1)
        if self._portions and before.any("except", "but"):
            self._portions.append(
                replace(portion, is_mine=not self._portions[-1].is_mine, verb="except")
            )
            self._is_mine, self._verb, self._end = self._portions[-1].is_mine, "except", end
            return
        if not self._verb and not self._is_listed(start, end) and portion.amount in ("bare", "all"):
            portion = replace(portion, amount="some")
        portion = replace(
            portion,
            is_mine=self._is_mine,
            verb=self._verb,
            is_alternative="or" in before and bool(self._portions),
            sentence=self._clause.sentence,
        )
        if self._is_for_both or "each" in at(self._tokens, end):
            if not isinstance(portion.amount, float) or self._verb == "split":
                portion = replace(portion, amount="half")
            portion = replace(portion, verb="both")
            self._portions.append(replace(portion, is_mine=not portion.is_mine))
        self._portions.append(portion)
        self._end = end

    def _is_listed(self, start: int, end: int) -> bool:
        """Whether a phrase with no verb is an item of a list, and not a subject of talk."""
        before, after = at(self._tokens, start - 1), at(self._tokens, end)
        is_owned = at(self._tokens, end + 1).any("mine", "yours")
        return not before.any("word", "like", "high", "low") and (
            is_owned or not after.any("word", "modal", "high", "low")
        )

    def _owner_after(self, place: int) -> int | None:
        """Reads "for me" or "are yours" after a portion, and gives the place after it."""
        tokens, end = self._tokens, place
        if not self._portions or not all("filler" in token for token in tokens[self._end : place]):
            return None
        while at(tokens, end).any("modal", "filler", "all"):
            end += 1
        token, after = at(tokens, end), at(tokens, end + 1)
        if token.any("mine", "yours"):
            is_mine = "mine" in token
        elif "to" in token and after.any("me", "you"):
            is_mine, end = "me" in after, end + 1
        elif "exchange" in token and after.any(*_WITHIN_PHRASE, "good", "rest"):
            if not self._verb:  # "A hat for a ball" offers the hat.
                self._reassign(self._run, False, "give")
            self._own(not self._portions[-1].is_mine, "take")
            return end + 1
        else:
            return None
        # In "I take the hat and the rest goes to you", the hat keeps its owner.
        first = len(self._portions) - 1 if self._verb in ("take", "want", "keep") else self._run
        self._reassign(first, is_mine, "take")
        self._own(not is_mine, "")
        return end + 1

    def _reassign(self, first: int, is_mine: bool, verb: str) -> None:
        for n, portion in enumerate(self._portions[first:], first):
            owner = is_mine != (portion.verb == "except")
            self._portions[n] = replace(portion, is_mine=owner, verb=verb)

    def _owner_before(self, place: int) -> int:
        """Reads a pronoun or verb, which says whose the things after it are."""
        tokens = self._tokens
        before, token, after = (at(tokens, place + step) for step in (-1, 0, 1))
        if token.any("i", "me", "you"):
            is_me = "you" not in token
            self._own(is_me, "give" if before.any("give") else "take" * self._lists(place + 1))
            if not before.any("give", "to"):
                self._subject = is_me
        elif "each" in token and not before.any("good", "number"):
            self._is_for_both = True
        elif "split" in token:
            self._own(True, "split")
            self._is_for_both = not self._clause.has("me", "you") or "we" in before
        elif "give" in token:
            # With no subject it is an order: "throw in a hat".
            self._own(not self._subject if "leave" not in token else False, "give")
        elif token.any("take", "want"):
            if self._subject is None and "want" not in token:
                is_order = place == 0 or before.any("filler", "comma", "agree", "joint", "and")
                is_mine = not is_order or token.words[0] not in ("take", "keep", "have")
            else:
                is_mine = self._subject is not False
            verb = next(tag for tag in ("want", "keep", "take") if tag in token)
            owns_already = "have" in token and before.any("i", "we", "filler", "someone")
            self._own(
                is_mine,
                "have"
                if owns_already and not self._clause.has("if", "suggest") and not self._is_asked()
                else verb,
            )
        elif "word" in token and not after.any("and", "comma") and self._end == place - 1:
            pass
        return place + 1

    def _is_asked(self) -> bool:
        return any("modal" in token for token in self._tokens[:2])

    def _lists(self, place: int) -> bool:
        """Whether things follow a pronoun at once, as in "me: two hats"."""
        return at(self._tokens, place).any(*_DETERMINERS, "good", "rest", "everything")

    def _own(self, is_mine: bool, verb: str) -> None:
        self._is_mine, self._verb, self._run = is_mine, verb, len(self._portions)


def _amount(determiners: Sequence[Token]) -> Amount:
    for token in determiners:
        if "number" in token:
            return token.number
    tags = {tag for token in determiners for tag in token.tags}
    if "no" in tags:
        return 0.0
    kinds: tuple[Amount, ...] = ("half", "some", "other", "all")
    for kind in kinds:
        if kind in tags:
            return kind
    if "a" in tags:
        return 1.0
    if tags & {"more", "fewer"} or any(t.words[0] in ("extra", "additional") for t in determiners):
        return "some"
    return "all" if tags & {"the", "my", "your"} else "bare"
