"""Deal or No Deal, by Lewis, Yarats, Dauphin, Parikh and Batra (EMNLP 2017).

Two seats share out books, hats and balls. A deal counts the first seat's share, and no deal is
worth 0. In the paper's instances there are 5 to 7 items, all of them together are worth 10 to each
seat, every kind is worth something to one seat, and some kind is to both.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from operator import mul
from typing import Annotated

from pydantic import Field

from accord.core.capabilities import Share
from accord.core.errors import InputError, quote
from accord.core.seeds import generator
from accord.domains.issues.domain import IssueDomain, assemble
from accord.domains.issues.space import Issue, Space
from accord.domains.issues.utility import Linear, Profile, Table
from accord.domains.wording import Wording

KINDS = ("books", "hats", "balls")
SEATS = ("first", "second")
MAX_COUNT = 99

_STORY = (
    "Two players share out books, hats and balls. Each knows only what they are worth to itself."
)
_ROLES = {seat: f"the {name} player" for seat, name in enumerate(SEATS)}
_TOTAL = 10
_USUAL_COUNTS = [each for each in product(range(1, 5), repeat=len(KINDS)) if 5 <= sum(each) <= 7]

Numbers = tuple[int, ...]
"""One for each kind of item."""


def items(
    counts: Annotated[
        str | None, Field(description="How many books, hats and balls: 2+3+1 (default: drawn)")
    ] = None,
    first: Annotated[
        str | None, Field(description="What one of each is worth to seat 0: 2+2+0 (default: drawn)")
    ] = None,
    second: Annotated[str | None, Field(description="And to seat 1, likewise")] = None,
    seed: int = 0,
) -> IssueDomain:
    """Deal or No Deal: two seats share out books, hats and balls, whose worth is private."""
    given = (
        _numbers("counts", counts, 1, MAX_COUNT),
        _numbers("first", first, 0, 999_999),
        _numbers("second", second, 0, 999_999),
    )
    if not (options := instances(*given)):
        raise InputError(
            f"items: no instance of the paper's fits. There, all items together are worth {_TOTAL} "
            "to each seat, every kind counts for one seat, and some kind for both. For other "
            "games, give all of counts, first and second."
        )
    return _domain(*options[int(generator(seed, "items").integers(len(options)))])


@lru_cache(maxsize=8)
def instances(
    counts: Numbers | None, first: Numbers | None, second: Numbers | None
) -> Sequence[tuple[Numbers, Numbers, Numbers]]:
    """Those that follow the paper's rules and agree with what is given. All three make any game."""
    if counts and first and second:
        return [(counts, first, second)]
    return [
        (pile, one, other)
        for pile in ([counts] if counts else _USUAL_COUNTS)
        for one, other in product(_valuations(pile), repeat=2)
        if first in (None, one) and second in (None, other)
        if all(map(max, one, other)) and any(map(min, one, other))
    ]


@lru_cache(maxsize=64)
def _valuations(counts: Numbers) -> list[Numbers]:
    candidates = product(*(range(_TOTAL // count + 1) for count in counts))
    return [values for values in candidates if sum(map(mul, counts, values)) == _TOTAL]


def _domain(counts: Numbers, first: Numbers, second: Numbers) -> IssueDomain:
    """It is named by the spec that loads it, so that a result tells which instance was played."""
    space = Space(tuple(Issue.integer(kind, 0, n) for kind, n in zip(KINDS, counts, strict=True)))
    usual = _valuations(counts)
    possible = [{_text(each): _profile(seat, counts, each) for each in usual} for seat in (0, 1)]
    return assemble(
        f"items:counts={_text(counts)},first={_text(first)},second={_text(second)}",
        space,
        [_profile(0, counts, first), _profile(1, counts, second)],
        possible if first in usual and second in usual else (),
        Wording(
            _STORY, _ROLES, shares={k: Share(0, n) for k, n in zip(KINDS, counts, strict=True)}
        ),
    )


def _profile(seat: int, counts: Numbers, values: Numbers) -> Profile:
    shares = (range(count + 1)[:: -1 if seat else 1] for count in counts)
    tables = (
        Table(tuple(float(value * taken) for taken in share))
        for value, share in zip(values, shares, strict=True)
    )
    return Profile(SEATS[seat], Linear((1.0,) * len(KINDS), tuple(tables)))


def _numbers(key: str, text: str | None, least: int, most: int) -> Numbers | None:
    if text is None:
        return None
    words = re.split(r"[\s+]+", text.strip())
    numbers = tuple(int(word) for word in words if re.fullmatch("[0-9]{1,9}", word))
    if not len(numbers) == len(words) == len(KINDS) or not all(least <= n <= most for n in numbers):
        raise InputError(
            f"items: {key}: give a whole number from {least} to {most:,} for each of books, hats "
            f"and balls, as in {key}=2+3+1, not {quote(text)}."
        )
    return numbers


def _text(numbers: Numbers) -> str:
    return "+".join(map(str, numbers))
