"""Between a domain's deals and terms, which give some or all of its parts a value."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

from accord.core.capabilities import Factored, Part, SplitsChips, has_capability
from accord.core.errors import InputError
from accord.core.presentation import in_words
from accord.domains.issues.space import Space
from accord.talk.division import Counts, Table
from accord.talk.measures import Change, holds
from accord.talk.names import is_numeric

Terms = dict[int, Any]
"""A value by part. None where one was spoken of, and is unclear."""

_MOST_VALUES_ASKED = 8


class Deals:
    """A view without parts has no terms, so that no text proposes anything."""

    def __init__(self, view: Any) -> None:
        self._view = view
        self.parts: Sequence[Part] = view.parts if has_capability(view, Factored) else ()
        space = getattr(view, "space", None)
        self._space = space if isinstance(space, Space) else None
        self._shares = {n: part.share for n, part in enumerate(self.parts) if part.share}

    def terms_of(self, deal: Any) -> Terms:
        if self._space:  # A real value may lie between two codes.
            return dict(enumerate(self._space.parse(deal).values()))
        codes = self._view.encode(deal) if self.parts else ()
        return {n: self.parts[n].values[code] for n, code in enumerate(codes)}

    def table(self, seat: int, terms: Terms, spoken: frozenset[int]) -> Table:
        shares = self._shares
        is_trade = shares and has_capability(self._view, SplitsChips)
        held = self._view.splits.start[seat] if is_trade else ()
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
        return {n: value for n, value in terms.items() if self._is_valid(self.parts[n], value)}

    def halfway(self, own: Terms, theirs: Terms) -> Terms:
        """For each numeric part in which they differ. A tie goes to the speaker's own side."""
        terms = {}
        for n, part in enumerate(self.parts):
            if is_numeric(part) and part.ordered and own[n] != theirs[n]:
                middle = (own[n] + theirs[n]) / 2
                place = bisect_left(part.values, middle)
                nearby = part.values[max(place - 1, 0) : place + 1]
                nearest = min((abs(each - middle), abs(each - own[n]), each) for each in nearby)
                terms[n] = middle if self._is_valid(part, middle) else nearest[-1]
        return terms

    def settle(self, terms: Terms) -> tuple[Any, tuple[str, ...], str]:
        """The deal; or else None, the parts that are open, and a question about them."""
        valid = self.valid(terms)
        if missing := [part for n, part in enumerate(self.parts) if n not in valid]:
            return None, tuple(part.name for part in missing), " ".join(map(_question, missing))
        try:
            if self._space:  # It keeps a real value as it is, and checks the hard constraints.
                return (
                    self._space.parse({p.name: valid[n] for n, p in enumerate(self.parts)}),
                    (),
                    "",
                )
            codes = [code_of(part, valid[n]) for n, part in enumerate(self.parts)]
            return self._view.decode(codes), (), ""
        except InputError as error:
            return None, (), f"{error} What do you propose instead?"

    def _is_valid(self, part: Part, value: Any) -> bool:
        if self._space and part.ordered and isinstance(part.values[0], float):
            return isinstance(value, float) and holds(part, value)
        return code_of(part, value) is not None


def applied(values: Terms, standing: Terms) -> Terms:
    """With each change made to the standing value."""
    changes = {n: value.by for n, value in values.items() if isinstance(value, Change)}
    return values | {n: standing[n] + by if n in standing else None for n, by in changes.items()}


def code_of(part: Part, value: Any) -> int | None:
    """None if the part does not list the value."""
    if value is None or isinstance(value, Change):
        return None
    if isinstance(value, float) and value.is_integer():
        value = int(value)  # A range finds only a whole number at once.
    return part.values.index(value) if value in part.values else None


def _question(part: Part) -> str:
    name, values = part.label.strip(), part.values
    if part.share:
        return f"How do we share {name}, of which there are {in_words(part.share.total)}?"
    if is_numeric(part) and part.ordered:
        return f"What about {name}, from {in_words(values[0])} to {in_words(values[-1])}?"
    if len(values) > _MOST_VALUES_ASKED:
        return f"What about {name}?"
    *others, last = map(in_words, values)
    return f"What about {name}: {' or '.join(filter(None, (', '.join(others), last)))}?"
