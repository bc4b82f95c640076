"""Phrases that say how much of what, such as "two of the hats" or "everything else"."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from accord.talk.tokens import Token, at

Good = int | Literal["rest", "each"]
"""A part, all that the message does not name, or every part alike."""
Amount = float | Literal["all", "half", "other", "the", "bare", "some"]
"""`other` is what the other side leaves, `bare` is a noun alone, and `some` is any vague amount."""

DETERMINERS = ("number", "a", "the", "all", "half", "no", "other", "more", "fewer", "some")
_BEFORE_NOUN = (*DETERMINERS, "filler", "my", "your", "per")


class Quantity(NamedTuple):
    good: Good
    amount: Amount
    step: int
    """1 for "more", -1 for "fewer", and otherwise 0."""
    end: int
    """The place after the phrase."""

    @property
    def is_loose(self) -> bool:
        """Whether it could as well be a subject of talk, as in "the water is cold"."""
        return self.amount in ("bare", "the")


def quantity_at(tokens: Sequence[Token], start: int, topic: int | None) -> Quantity | None:
    """The phrase that starts here. A number alone counts the topic: the last good named."""
    if at(tokens, start).any("give", "take"):
        return None
    place = _noun_place(tokens, start)
    before, noun = tokens[start:place], at(tokens, place)
    amount = _amount(before)
    step = any("more" in token for token in before) - any("fewer" in token for token in before)
    if step and not isinstance(amount, float):
        amount = "some"
    if "good" in noun:
        count, beyond = at(tokens, place + 1), at(tokens, place + 2)
        if not before and "number" in count and not beyond.any("word", "filler", "worth"):
            return Quantity(min(noun.parts), count.number, 0, place + 2)  # As in "hats: 2".
        return Quantity(min(noun.parts), amount, step, place + 1)
    if "rest" in noun and (named := quantity_at(tokens, place + 1, None)) and named.is_loose:
        return named._replace(amount="other")
    if noun.any("rest", "everything", "nothing"):
        return Quantity("rest", 0.0 if "nothing" in noun else "all", 0, place + 1)
    if before and "rest" in before[-1]:  # As in "you get the remaining".
        return Quantity("rest", "all", 0, place)
    if "of_each" in noun and amount not in ("bare", "the"):
        return Quantity("each", amount, step, place + 1)
    if topic is None:
        return None
    if "them" in noun:
        return Quantity(topic, "the" if amount == "bare" else amount, step, place + 1)
    is_count = (
        any(token.any("number", "half") for token in before) and "priced" not in tokens[start]
    )
    if is_count and not noun.any("word", "time", "worth", "or", "name", "value", "high", "modal"):
        return Quantity(topic, amount, step, place)
    return None


def _noun_place(tokens: Sequence[Token], start: int) -> int:
    place = start
    while True:
        token, after = at(tokens, place), at(tokens, place + 1)
        # Any word may be a measure, as in "two logs of firewood", or describe what is counted.
        is_counted = place > start and "number" in tokens[place - 1]
        is_measure = is_counted and "word" in token and (after.words == ("of",) or "good" in after)
        if not (token.any(*_BEFORE_NOUN) or is_measure) or token.any("give", "take"):
            return place
        place += 1


def _amount(determiners: Sequence[Token]) -> Amount:
    tags = {tag for token in determiners for tag in token.tags}
    numbers = [token.number for token in determiners if "number" in token]
    if numbers and not ("other" in tags and numbers == [1]):
        return numbers[0]
    if "no" in tags:
        return 0.0
    kinds: tuple[Amount, ...] = ("half", "some", "other", "all")
    for kind in kinds:
        if kind in tags:
            return kind
    if "a" in tags:
        return 1.0
    if "extra" in tags:
        return "some"
    return "the" if tags & {"the", "my", "your"} else "bare"
