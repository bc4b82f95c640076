"""Listed deals as possible worlds. A set of them is a number with a bit for each."""

from collections.abc import Sequence

import numpy as np

from accord.arguments.formulas import Atom, Formula, interpret, normal_form
from accord.arguments.vocabulary import Term, Vocabulary
from accord.core.arrays import Ints


class Worlds:
    def __init__(self, codes: Ints, vocabulary: Vocabulary) -> None:
        """`codes` is indexed [world, part]."""
        self._columns, self.vocabulary = np.ascontiguousarray(codes.T), vocabulary
        self.every = (1 << len(codes)) - 1
        self._by_term: dict[Term, int] = {}

    def with_term(self, term: Term) -> int:
        if term not in self._by_term:
            bits = np.packbits(self._columns[term[0]] == term[1], bitorder="little")
            self._by_term[term] = int.from_bytes(bits.tobytes(), "little")
        return self._by_term[term]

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
