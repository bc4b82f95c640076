"""The values that a message gives to issues, by their names or as numbers."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from accord.core.capabilities import Part
from accord.talk.clauses import Clause
from accord.talk.names import is_numeric, phrases
from accord.talk.tokens import Token, at
from accord.talk.words import words_of

Values = dict[int, Any]
"""By part. None where the message speaks of the part's value, but settles on none."""

_ABSENT = ("no", "none", "false", "without", "not included", "excluded")
_PRESENT = ("yes", "true", "with", "included")


def values_of(clauses: Sequence[Clause], parts: Sequence[Part]) -> Values:
    """Of the parts that are not shares. A later word on a part replaces an earlier one."""
    values: Values = {}
    for clause in clauses:
        for stretch in _stretches(clause.tokens):
            values |= _Stretch(stretch, parts, values).read()
    return values


def _stretches(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """The runs between commas and "and", within which a value belongs to a name."""
    start = 0
    for place, token in enumerate(tokens):
        if "comma" in token or (token.words == ("and",) and "value" not in token):
            yield tokens[start:place]
            start = place + 1
    yield tokens[start:]


class _Stretch:
    def __init__(self, tokens: Sequence[Token], parts: Sequence[Part], said: Values) -> None:
        self._tokens, self._parts, self._said = tokens, parts, said
        self._places: dict[int, list[int]] = {}
        """Of the tokens that speak of each part's value."""

    def read(self) -> Values:
        tokens = self._tokens
        names = [n for n, token in enumerate(tokens) if "name" in token]
        whole = {part for n in names if "whole_name" in tokens[n] for part in tokens[n].parts}
        mentions = [
            n
            for n, token in enumerate(tokens)
            if token.any("value", "number")
            and ("whole_name" not in token or 1 in token.values.values())
            and not ("no" in at(tokens, n - 1) and 1 in token.values.values())
        ]
        pairs = [(name, n) for name, n in product(names, mentions) if name != n]
        pairs.sort(key=lambda pair: self._distance(*pair))
        free = set(mentions)
        for name, n in pairs:
            fitting = [part for part in tokens[name].parts if self._fits(n, part)]
            fitting = [part for part in fitting if part in whole] or fitting
            if n in free and len(fitting) == 1 and not self._is_settled(fitting[0]):
                self._places.setdefault(fitting[0], []).append(n)
                free.remove(n)
        for n in sorted(free):
            if (part := self._part_meant(n)) is not None:
                self._places.setdefault(part, []).append(n)
        values = {part: self._value(part, places) for part, places in self._places.items()}
        for name in names:
            for part in tokens[name].parts & whole - values.keys():
                values |= self._without_value(name, part, free)
        return values

    def _distance(self, name: int, mention: int) -> tuple[bool, bool, int, int]:
        """Whole names come first, then whole values, then the nearest."""
        token = self._tokens[mention]
        is_whole = "number" in token or 1 in token.values.values()
        is_vague = "whole_name" not in self._tokens[name]
        return is_vague, not is_whole, abs(name - mention), min(name, mention)

    def _is_settled(self, part: int) -> bool:
        return part in self._places and self._value(part, self._places[part]) is not None

    def _fits(self, place: int, index: int) -> bool:
        token, part = self._tokens[place], self._parts[index]
        if not is_numeric(part):
            return any(index == each for each, _ in token.values)
        if part.share or not any(isinstance(word, float) for word in token.words):
            return False
        return _holds(part, token.number) and not (
            "time" in at(self._tokens, place + 1) and _measures(part, "money")
        )

    def _part_meant(self, place: int) -> int | None:
        """The one part that a value with no name beside it can belong to."""
        token, after = self._tokens[place], at(self._tokens, place + 1)
        covers = {part: 0.0 for part, _ in token.values}
        for (part, _), cover in token.values.items():
            covers[part] = max(covers[part], cover)
        if "number" in token:
            if (
                "word" in after
                and "value" not in after
                and after.words[0] not in ("on", "in", "per")
            ):
                return None
            fitting = [part for part in range(len(self._parts)) if self._fits(place, part)]
            for tag, kind in (("priced" in token, "money"), ("time" in after, "duration")):
                if tag:
                    suited = [p for p in fitting if _measures(self._parts[p], kind)]
                    fitting = suited or fitting
        elif "word" in token or len(token.words) > 1 or any(token.any(t) for t in ("time",)):
            best = max(covers.values())
            fitting = [part for part, cover in covers.items() if cover == best >= 0.5]
            if best == 0.5 and "name" in token:
                return None
            fitting = fitting or [
                p for p in covers if p in self._places and not self._is_settled(p)
            ]
        else:
            return None  # Such as "good" or "no", which are everyday words too.
        if len(fitting) > 1:
            fitting = [p for p in fitting if p not in self._said and not self._is_settled(p)]
        return fitting[0] if len(fitting) == 1 else None

    def _value(self, index: int, places: Sequence[int]) -> Any:
        part, tokens = self._parts[index], self._tokens
        if any(
            "or" in at(tokens, n + step) and at(tokens, n + 2 * step).any("value", "number")
            for n in places
            for step in (-1, 1)
        ):
            return None
        if is_numeric(part):
            return tokens[max(places)].number
        covers = [
            {code: cover for (each, code), cover in tokens[n].values.items() if each == index}
            for n in sorted(places)
        ]
        codes = set(covers[0]).intersection(*covers)
        for cover in reversed(covers):
            if len(whole := [code for code in codes or cover if cover[code] == 1]) == 1:
                return part.values[whole[0]]
        return part.values[codes.pop()] if len(codes) == 1 else None

    def _without_value(self, name: int, index: int, free: set[int]) -> Values:
        """For "no warranty" or "with a warranty", and for a number that the part cannot take."""
        before = [
            token for token in self._tokens[max(name - 2, 0) : name] if not token.any("a", "the")
        ]
        part = self._parts[index]
        if before and not is_numeric(part):
            is_absent = "no" in before[-1]
            if (
                is_absent
                or before[-1].any("and", "take", "want", "give")
                or before[-1].words[0] in ("include", "including")
            ):
                for value in part.values:
                    if str(value).casefold() in (_ABSENT if is_absent else _PRESENT):
                        return {index: value}
        elif before and "no" in before[-1] and _holds(part, 0):
            return {index: 0.0}
        return {index: None} if any("number" in self._tokens[n] for n in free) else {}


def _holds(part: Part, number: float) -> bool:
    return bool(
        part.values[0] <= number <= part.values[-1] if part.ordered else number in part.values
    )


def _measures(part: Part, kind: str) -> bool:
    """Whether a word of the part's name says that it is money, or a duration."""
    words = words_of(" ".join((part.name, *part.called)))
    return any(kind in phrases().get((word,), ()) for word in words)
