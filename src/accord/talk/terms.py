"""Between a domain's deals and terms, which give some or all of its parts a value."""

from collections.abc import Mapping, Sequence
from typing import Any

from accord.core.capabilities import Factored, Part, has_capability
from accord.core.errors import InputError
from accord.core.presentation import in_words
from accord.talk.division import Counts, Table
from accord.talk.measures import Change
from accord.talk.names import is_numeric

Terms = dict[int, Any]
"""A value by part. None where one was spoken of, and is unclear."""

_MOST_VALUES_ASKED = 8


class Deals:
    """A view without parts has no terms, so that no text proposes anything."""

    def __init__(self, view: Any) -> None:
        self._view = view
        self.parts: Sequence[Part] = view.parts if has_capability(view, Factored) else ()
        self._shares = {n: part.share for n, part in enumerate(self.parts) if part.share}

    def terms_of(self, deal: Any) -> Terms:
        if not self.parts:
            return {}
        codes = self._view.encode(deal)
        if self._is_by_name(deal):  # A real value may lie between two codes.
            return {n: deal[part.name] for n, part in enumerate(self.parts)}
        return {n: self.parts[n].values[code] for n, code in enumerate(codes)}

    def table(self, seat: int, terms: Terms, spoken: frozenset[int]) -> Table:
        shares = self._shares
        held = self._view.splits.start[seat] if hasattr(self._view, "splits") and shares else ()
        return Table(
            {n: share.total for n, share in shares.items()},
            {n: share.of(seat, terms[n]) for n, share in shares.items() if n in terms},
            spoken,
            dict(enumerate(held)),
        )

    def from_counts(self, seat: int, counts: Counts) -> Terms:
        return {
            n: None if count is None else self._shares[n].of(seat, count)
            for n, count in counts.items()
        }

    def valid(self, terms: Terms) -> Terms:
        return {n: value for n, value in terms.items() if code_of(self.parts[n], value) is not None}

    def settle(self, terms: Terms) -> tuple[Any, tuple[str, ...], str]:
        """The deal; or else None, the parts that are open, and a question about them."""
        codes = [code_of(part, terms.get(n)) for n, part in enumerate(self.parts)]
        if missing := [part for part, code in zip(self.parts, codes, strict=True) if code is None]:
            return None, tuple(part.name for part in missing), " ".join(map(_question, missing))
        try:
            deal = self._view.decode(codes)
            if self._is_by_name(deal):
                named = {
                    p.name: terms[n] if _is_real(p) else deal[p.name]
                    for n, p in enumerate(self.parts)
                }
                self._view.encode(named)  # Decoding checks no hard constraint.
                return (deal if named == deal else named), (), ""
        except InputError as error:
            return None, (), f"{error} What do you propose instead?"
        return deal, (), ""

    def _is_by_name(self, deal: Any) -> bool:
        return isinstance(deal, Mapping) and hasattr(self._view, "space")


def applied(values: Terms, standing: Terms) -> Terms:
    """With each change made to the standing value."""
    changes = {n: value.by for n, value in values.items() if isinstance(value, Change)}
    return values | {n: standing[n] + by if n in standing else None for n, by in changes.items()}


def _is_real(part: Part) -> bool:
    return part.ordered and isinstance(part.values[0], float)


def code_of(part: Part, value: Any) -> int | None:
    """None if it is no value of the part's. A real value gets the nearest."""
    values = part.values
    if value is None or isinstance(value, Change):
        return None
    if _is_real(part) and values[0] <= value <= values[-1]:
        return min(range(len(values)), key=lambda code: abs(values[code] - value))
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return values.index(value) if value in values else None


def _question(part: Part) -> str:
    name, values = part.label.strip(), part.values
    if part.share:
        return f"How do we share {name}, of which there are {in_words(part.share.total)}?"
    if is_numeric(part) and part.ordered:
        return f"What about {name}, from {in_words(values[0])} to {in_words(values[-1])}?"
    if len(values) > _MOST_VALUES_ASKED:
        return f"What about {name}?"
    return f"What about {name}: {' or '.join(map(in_words, values))}?"
