"""What one seat can give in a round, as counts by type, and the words for it."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations_with_replacement, product
from numbers import Integral
from typing import Any

import numpy as np

from accord.arguments.formulas import Atom
from accord.arguments.vocabulary import Term, Vocabulary
from accord.core.arrays import Ints, frozen
from accord.core.capabilities import Part
from accord.core.errors import InputError, quote, suggest

Bundle = tuple[int, ...]
Exchange = tuple[Bundle, Bundle]
"""What seat 0 gives, and what seat 1 gives."""

_COLOURS = ("white", "black", "red", "green", "blue", "yellow")
_AMOUNT = re.compile(r"(\d{1,9}) ?([^\W\d]\w*)")
_NUMBER = re.compile(r"\d{1,9}")


class Bundles:
    """Every bundle of up to `most` resources, the smallest first. Its code is its position."""

    def __init__(self, types: int, most: int) -> None:
        self.most = most
        self.type_names = (*_COLOURS[:types], *(f"type{n}" for n in range(len(_COLOURS), types)))
        self.all: list[Bundle] = [
            tuple(map(chosen.count, range(types)))
            for size in range(most + 1)
            for chosen in combinations_with_replacement(range(types), size)
        ]
        self.codes = {bundle: code for code, bundle in enumerate(self.all)}
        self.counts: Ints = frozen(np.array(self.all))
        self.sizes: Ints = self.counts.sum(axis=1)
        self.with_one_more: Ints = np.full(self.counts.shape, -1)
        """Codes indexed [code, type], and -1 past the largest size."""
        for code in np.flatnonzero(self.sizes < most):
            more = self.counts[code] + np.eye(types, dtype=np.int64)
            self.with_one_more[code] = [self.codes[tuple(bundle)] for bundle in more.tolist()]
        self.names = tuple(map(self.name, self.all))
        self.parts = tuple(Part(f"seat {seat} gives", self.names, False) for seat in (0, 1))
        self.exchanges: Sequence[Exchange] = tuple(product(self.all, self.all))
        self._places = {id(exchange): place for place, exchange in enumerate(self.exchanges)}

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy would not know its exchanges by their identity."""
        return bundles_of, (len(self.type_names), self.most)

    def name(self, bundle: Bundle) -> str:
        amounts = zip(bundle, self.type_names, strict=True)
        return " + ".join(f"{count} {name}" for count, name in amounts if count) or "nothing"

    def read(self, text: str) -> Bundle:
        """The converse of `name`, in any order and case."""
        counts = [0] * len(self.type_names)
        for amount in () if text.lower() == "nothing" else text.lower().split("+"):
            if not (match := _AMOUNT.fullmatch(amount.strip())):
                raise InputError("write the resources as 4 white, 2 white + 1 black, or nothing.")
            if match[2] not in self.type_names:
                hint = suggest(match[2], self.type_names)
                raise InputError(f"there is no resource {quote(match[2])}. {hint}")
            counts[self.type_names.index(match[2])] += int(match[1])
        return tuple(counts)

    def parse(self, deal: Any) -> Exchange:
        return self.exchanges[self.index(deal)]

    def index(self, deal: Any) -> int:
        """Its place in `exchanges`."""
        if (known := self._places.get(id(deal))) is not None:
            return known
        try:
            first, second = (self.codes[_whole(counts)] for counts in deal)
        except (TypeError, ValueError, KeyError):
            raise InputError(
                f"{quote(deal)} is not a deal. Write [what seat 0 gives, what seat 1 gives], each "
                f"as {len(self.type_names)} counts that add up to at most {self.most}."
            ) from None
        return first * len(self.all) + second


def _whole(counts: Any) -> Bundle:
    if not all(isinstance(count, Integral) and not isinstance(count, bool) for count in counts):
        raise ValueError
    return tuple(map(int, counts))


@lru_cache(maxsize=4)
def bundles_of(types: int, most: int) -> Bundles:
    return Bundles(types, most)


class Giving(Vocabulary):
    """give(a, b, r, t): seat a gives seat b exactly the resources r in round t."""

    def __init__(self, bundles: Bundles, round_number: int) -> None:
        self._bundles, self._round = bundles, round_number
        self._atoms = {
            (seat, code): Atom("give", (str(seat), str(1 - seat), name, str(round_number)))
            for seat in (0, 1)
            for code, name in enumerate(bundles.names)
        }
        self._terms = {atom: term for term, atom in self._atoms.items()}

    def atom(self, term: Term) -> Atom:
        return self._atoms[term]

    def term(self, atom: Atom) -> Term | None:
        if term := self._terms.get(atom):
            return term
        try:
            giver, bundle, number = self._read(atom)
        except InputError as error:
            raise InputError(f"{quote(str(atom))}: {error}") from None
        code = self._bundles.codes.get(bundle)
        return None if code is None or number != self._round else (giver, code)

    def phrase(self, atom: Atom, speaker: int | None, holds: bool) -> tuple[str, str, str]:
        giver, bundle, number = self._read(atom)
        what, when = self._bundles.name(bundle), f" in round {number}"
        if speaker is None:
            verb = "gives" if holds else "does not give"
            return f"seat {giver} {verb} ", what, f" to seat {1 - giver}{when}"
        who, whom = ("I", "you") if giver == speaker else ("you", "me")
        return f"{who} {'give' if holds else 'do not give'} {whom} ", what, when

    def _read(self, atom: Atom) -> tuple[int, Bundle, int]:
        if atom.name != "give" or len(atom.arguments) != 4:
            raise InputError("in this domain, write give(giver, receiver, resources, round).")
        giver, receiver, resources, number = atom.arguments
        if {giver, receiver} != {"0", "1"}:
            raise InputError("the giver and the receiver are the seats 0 and 1.")
        if not _NUMBER.fullmatch(number):
            raise InputError("the round is a whole number.")
        return int(giver), self._bundles.read(resources), int(number)


@lru_cache(maxsize=64)
def giving(bundles: Bundles, round_number: int) -> Giving:
    return Giving(bundles, round_number)
