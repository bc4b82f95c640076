"""A formula that has been checked against a domain, and the sentence that it stands for."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from accord.arguments.formulas import And, Atom, Formula, Not, Or, atoms, normal_form
from accord.arguments.parser import parse
from accord.arguments.vocabulary import Vocabulary
from accord.core.acts import Purpose


@dataclass(frozen=True, slots=True)
class Argument:
    formula: Formula
    units: int
    """The number of its statements."""
    _vocabulary: Vocabulary = field(repr=False, compare=False)
    _speaker: int | None = field(repr=False)
    _purpose: Purpose | None = field(repr=False)

    def __str__(self) -> str:
        return str(self.formula)

    @property
    def sentence(self) -> str:
        verb, to = (
            ("can carry out", "") if self._purpose == "justification" else ("will agree", " to")
        )
        normal, denial = normal_form(self.formula), normal_form(self.formula, negated=True)
        is_plain = isinstance(denial, Or) and all(isinstance(part, Atom) for part in denial.parts)
        if is_plain or isinstance(denial, Atom):
            return f"I {verb}{to} no deal in which {self._clause(denial)}."
        return f"I {verb} only{to} deals in which {self._clause(normal)}."

    def to_json(self) -> dict[str, str | int]:
        return {"formula": str(self), "sentence": self.sentence, "units": self.units}

    def _clause(self, formula: Formula, is_inner: bool = False) -> str:
        if not isinstance(formula, And | Or):
            return "".join(self._phrase(formula))
        clauses = []
        # "is a or is b" and "is not a and is not b" both shorten to a list with "or".
        listed = Atom if isinstance(formula, Or) else Not
        for is_listed, parts in groupby(formula.parts, lambda part: isinstance(part, listed)):
            if not is_listed:
                clauses += [self._clause(part, is_inner=True) for part in parts]
                continue
            for (before, after), alike in groupby(map(self._phrase, parts), lambda p: p[::2]):
                clauses.append(before + _alternatives([value for _, value, _ in alike]) + after)
        text = (", or " if isinstance(formula, Or) else ", and ").join(clauses)
        return f"({text})" if is_inner and len(clauses) > 1 else text

    def _phrase(self, literal: Formula) -> tuple[str, str, str]:
        return self._vocabulary.phrase(
            next(atoms(literal)), self._speaker, isinstance(literal, Atom)
        )


def checked(
    formula: str | Formula,
    vocabulary: Vocabulary,
    speaker: int | None = None,
    purpose: Purpose | None = None,
) -> Argument:
    """Raises InputError if the text is no formula, or names what the domain does not have."""
    parsed = formula if isinstance(formula, Formula) else parse(formula)
    terms = list(map(vocabulary.term, atoms(parsed)))
    return Argument(parsed, len(terms), vocabulary, speaker, purpose)


def _alternatives(values: Sequence[str]) -> str:
    return values[0] if len(values) == 1 else f"{', '.join(values[:-1])} or {values[-1]}"
