"""What a number in a text means for a numeric issue, given its unit and the words around it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from accord.core.capabilities import Part
from accord.talk.lexicon import tags_of
from accord.talk.tokens import Token, at
from accord.talk.words import Word, words_of

_CLOCKS = ({"minute": 1, "hour": 60}, {"day": 1, "week": 7}, {"month": 1, "year": 12})
"""Units that convert exactly."""


class Change(NamedTuple):
    """A value that is relative to the standing offer's, as in "five more days"."""

    by: float


def unit_at(tokens: Sequence[Token], place: int) -> str | None:
    """Whether the number here is money or a duration, if it shows."""
    return "money" if "priced" in tokens[place] else _period(tokens, place) and "duration"


def is_in(part: Part, unit: str) -> bool:
    """Whether a word of the part's name says that it is money, or a duration."""
    return any(unit in tags_of(word) for word in _words(part.name, *part.called))


def holds(part: Part, number: float) -> bool:
    values = part.values
    if isinstance(values, range) or part.ordered:
        return bool(values[0] <= number <= values[-1])
    return number in values


def spans(part: Part, change: Change) -> bool:
    """Whether the change leads from any of the part's values to another."""
    return not part.ordered or abs(change.by) <= part.values[-1] - part.values[0]


def is_near(part: Part, number: float) -> bool:
    """Whether it is of the size of the part's values, though it may lie beyond them."""
    return bool(part.values[0] >= 1000 and part.values[0] / 2 <= number <= 2 * part.values[-1])


def measure(tokens: Sequence[Token], place: int, part: Part) -> float | Change | None:
    """The number here in the part's own unit, or None if it is of another kind."""
    number, unit = tokens[place].number, unit_at(tokens, place)
    other = "money" if unit == "duration" else "duration"
    if unit and is_in(part, other) and not is_in(part, unit):
        return None
    periods = [str(word).removesuffix("s") for word in _words(part.name, *part.called)]
    own = next((word for word in periods if "time" in tags_of(word)), None)
    if (said := _period(tokens, place)) and own and said != own:
        clock = next((each for each in _CLOCKS if said in each and own in each), None)
        if clock is None:
            return None
        number *= clock[said] / clock[own]
    if sign := _direction(tokens, place):
        return Change(sign * number)
    is_short = is_in(part, "money") and part.values[0] >= 1000 and holds(part, 1000 * number)
    return 1000 * number if is_short else number  # "How about 52?" of a salary.


def _period(tokens: Sequence[Token], place: int) -> str | None:
    unit = at(tokens, place + 1 + at(tokens, place + 1).any("more", "fewer", "extra"))
    return str(unit.words[0]).removesuffix("s") if "time" in unit else None


def _direction(tokens: Sequence[Token], place: int) -> int:
    before, after = at(tokens, place - 1), at(tokens, place + 1)
    if before.words == ("by",):  # As in "lower the price by 50".
        cues = list(tokens[:place])
    else:
        cues = [after, at(tokens, place + 2)] if "time" in after else [after]
        cues += [before] * before.any("more", "extra")
    if (
        "off" in after
        or before.words == ("knock", "off")
        or any(cue.any("fewer", "down") for cue in cues)
    ):
        return -1
    return any(cue.any("more", "extra", "up") for cue in cues)


@lru_cache(maxsize=4096)
def _words(*names: str) -> list[Word]:
    return words_of(" ".join(names))
