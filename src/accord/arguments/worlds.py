"""Listed deals as possible worlds. A set of them is a number with a bit for each."""

from collections.abc import Sequence

import numpy as np

from accord.arguments.formulas import Atom, Formula, interpret, normal_form
from accord.arguments.vocabulary import Term, Vocabulary
from accord.core.arrays import Bools, Ints

_MOST_KEPT_BITS = 2**28


class Worlds:
    def __init__(self, codes: Ints, vocabulary: Vocabulary) -> None:
        """`codes` is indexed [world, part]."""
        self._columns, self.vocabulary = np.ascontiguousarray(codes.T), vocabulary
        self.every = (1 << len(codes)) - 1
        self._count = len(codes)
        self._by_term: dict[Term, int] = {}
        self._firsts: dict[Term, int] = {}

    def with_term(self, term: Term) -> int:
        if term not in self._by_term:
            # An integer issue can have as many terms as there are worlds.
            if len(self._by_term) * self._count > _MOST_KEPT_BITS:
                self._by_term.clear()
            bits = np.packbits(self._columns[term[0]] == term[1], bitorder="little")
            self._by_term[term] = int.from_bytes(bits.tobytes(), "little")
        return self._by_term[term]

    def first_with(self, term: Term) -> int:
        """The first world that has the term, or the number of worlds if none does."""
        if term not in self._firsts:
            has_it = self._columns[term[0]] == term[1]
            first = int(has_it.argmax())
            self._firsts[term] = first if has_it[first] else self._count
        return self._firsts[term]

    def of_deal(self, codes: Sequence[int]) -> int:
        worlds = self.every
        for term in enumerate(codes):
            worlds &= self.with_term(term)
        return worlds

    def where(self, formula: Formula) -> int:
        return interpret(normal_form(formula), self._including, self.every)

    def _including(self, atom: Atom) -> int:
        term = self.vocabulary.term(atom)
        return 0 if term is None else self.with_term(term)


def flags(worlds: int, count: int) -> Bools:
    """Whether the set has each of the first `count` worlds."""
    size = max(worlds.bit_length(), count) // 8 + 1
    packed = np.frombuffer(worlds.to_bytes(size, "little"), dtype=np.uint8)
    return np.unpackbits(packed, count=count, bitorder="little").view(bool)
