"""The values that a message gives to issues, by their names or as numbers."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from accord.core.capabilities import Part
from accord.talk.clauses import Clause
from accord.talk.lexicon import tags_of
from accord.talk.measures import Change, holds, is_in, is_near, measure, spans, unit_at
from accord.talk.names import is_numeric
from accord.talk.tokens import Token, at
from accord.talk.words import words_of

Values = dict[int, Any]
"""By part. None where the message speaks of the part's value, but settles on none.

A numeric part's may be a `Change`.
"""

_FARTHEST = 12
"""The most tokens from a name to its value."""


def values_of(clauses: Sequence[Clause], parts: Sequence[Part]) -> Values:
    """Of the parts that are not shares. A later word on a part replaces an earlier one."""
    stretches = [_Stretch(each, parts) for clause in clauses for each in _cut(clause.tokens)]
    # What is ambiguous alone may be clear once the rest of the message has taken its parts.
    said = {part for stretch in stretches for part in stretch.places}
    values: Values = {}
    for stretch in stretches:
        values |= stretch.values(said)
    return values


def _cut(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """The runs between commas and "and", within which a value belongs to a name."""
    start = 0
    for place, token in enumerate(tokens):
        if token.words in ((",",), ("and",)) and 1 not in token.values.values():
            yield tokens[start:place]
            start = place + 1
    yield tokens[start:]


class _Stretch:
    """Gives each value to the nearest name that it fits, or else to the only part that it fits."""

    def __init__(self, tokens: Sequence[Token], parts: Sequence[Part]) -> None:
        self._tokens, self._parts = tokens, parts
        self._names = [n for n, token in enumerate(tokens) if "name" in token]
        self._named = {p for token in tokens if "whole_name" in token for p in token.parts}
        self._free = [n for n in range(len(tokens)) if self._is_mention(n)]
        self.places: dict[int, list[int]] = {}
        """Of the tokens that speak of each part's value."""
        pairs = [(a, b) for a, b in product(self._names, self._free) if 0 < abs(a - b) <= _FARTHEST]
        for name, place in sorted(pairs, key=lambda pair: self._distance(*pair)):
            fitting = [part for part in tokens[name].parts if self._fits(place, part)]
            fitting = [part for part in fitting if part in self._named] or fitting
            self._give(place, [part for part in fitting if not self._is_settled(part)])
        for place in list(self._free):
            self._give(place, self._parts_meant(place))

    def values(self, said: set[int]) -> Values:
        """`said` is the parts that the whole message gives a value."""
        taken = said - {part for part in self.places if not self._is_settled(part)}
        for place in list(self._free):
            token = self._tokens[place]
            # Among other terms, a value's number may have a unit that the domain does not write.
            listed = list(token.covers) if said and "number" in token else []
            self._give(
                place, [part for part in self._parts_meant(place) or listed if part not in taken]
            )
        values = {part: self._value(part) for part in self.places}
        for name in self._names:
            for part in self._tokens[name].parts & self._named - values.keys():
                values |= self._implied(name, part)
        return values

    def _is_mention(self, place: int) -> bool:
        token, before = self._tokens[place], at(self._tokens, place - 1)
        is_whole = 1 in token.values.values()
        if "bound" in before or (is_whole and ("no" in before or before.words == ("from",))):
            return False
        return token.any("value", "number") and (is_whole or "whole_name" not in token)

    def _distance(self, name: int, place: int) -> tuple[bool, bool, int, int]:
        """Whole names come first, then whole values, then the nearest."""
        token = self._tokens[place]
        is_whole = "number" in token or 1 in token.values.values()
        is_vague = "whole_name" not in self._tokens[name]
        gap = abs(name - place) + _FARTHEST * (at(self._tokens, place - 1).words == ("from",))
        return is_vague, not is_whole, gap, min(name, place)

    def _give(self, place: int, parts: Sequence[int]) -> None:
        if place in self._free and len(parts) == 1:
            self.places.setdefault(parts[0], []).append(place)
            self._free.remove(place)

    def _is_settled(self, part: int) -> bool:
        return part in self.places and self._value(part) is not None

    def _fits(self, place: int, index: int) -> bool:
        token, part = self._tokens[place], self._parts[index]
        if not is_numeric(part):
            return index in token.covers
        if part.share or not any(isinstance(word, float) for word in token.words):
            return False
        number = measure(self._tokens, place, part)
        if isinstance(number, Change):
            return spans(part, number)
        return number is not None and holds(part, number)

    def _parts_meant(self, place: int) -> list[int]:
        """Those that a value with no name beside it may belong to."""
        token, after = self._tokens[place], at(self._tokens, place + 1)
        if "number" in token:
            if after.any("word", "good") and "value" not in after:
                return []  # It counts something else, as in "we have 3 children".
            fitting = [part for part in range(len(self._parts)) if self._fits(place, part)]
            unit = unit_at(self._tokens, place)
            suited = [n for n, part in enumerate(self._parts) if unit and is_in(part, unit)]
            beyond = suited if unit == "money" else self._prices_near(place)  # Out of range.
            return [part for part in fitting if part in suited] or fitting or beyond
        if len(token.words) == 1 and "word" not in token:
            return []  # Such as "good" or "no", which are everyday words too.
        best = max(token.covers.values())
        if best > 0.5 or (best == 0.5 and "name" not in token):
            return [part for part, cover in token.covers.items() if cover == best]
        return [part for part in token.covers if part in self.places]

    def _prices_near(self, place: int) -> list[int]:
        if "dating" in at(self._tokens, place - 1):  # As in "from 2015".
            return []
        number = self._tokens[place].number
        prices = [n for n, p in enumerate(self._parts) if is_numeric(p) and is_in(p, "money")]
        return [n for n in prices if is_near(self._parts[n], number)]

    def _value(self, index: int) -> Any:
        part, tokens, places = self._parts[index], self._tokens, sorted(self.places[index])
        for place, step in product(places, (-1, 1)):
            if "or" in at(tokens, place + step) and at(tokens, place + 2 * step).any(
                "value", "number"
            ):
                return None
        if is_numeric(part):
            return measure(tokens, places[-1], part)
        covers = [_covers_within(tokens[place].values, index) for place in places]
        codes = set(covers[0]).intersection(*covers)
        for cover in reversed(covers):
            if len(whole := [code for code in codes or cover if cover[code] == 1]) == 1:
                return part.values[whole[0]]
        return part.values[codes.pop()] if len(codes) == 1 else None

    def _implied(self, name: int, index: int) -> Values:
        """For "no warranty" or "with a warranty", and for a number that the part cannot take."""
        tokens, part = self._tokens, self._parts[index]
        before = at(tokens, name - 1 - at(tokens, name - 1).any("a", "the"))
        is_present = before.any("include", "take", "want") or "include" in at(tokens, name + 1)
        if is_numeric(part):
            if "no" in before and holds(part, 0):
                return {index: 0.0}
        elif "no" in before or is_present:
            for value in part.values:
                tags = tags_of(*words_of(str(value)))
                if ("absent" if "no" in before else "present") in tags:
                    return {index: value}
        return {index: None} if any("number" in tokens[place] for place in self._free) else {}


def _covers_within(values: Mapping[tuple[int, int], float], index: int) -> dict[int, float]:
    return {code: cover for (part, code), cover in values.items() if part == index}
