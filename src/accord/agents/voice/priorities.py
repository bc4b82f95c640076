"""What a seat cares for, as claims. No other module of a voice turns its utility into words."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from accord.core.arrays import Floats
from accord.core.capabilities import ListedByParts, Searchable, has_capability
from accord.core.claims import IMPORTANCES, Claim, effects, ranked
from accord.core.errors import InputError
from accord.talk.names import is_numeric
from accord.talk.phrasing import can_rank

Candour = Literal["candid", "guarded", "lying"]

_SAMPLE = 20_000
_VALUES_TRIED = 12
_FROM_EACH_END = 2


def claims_to_tell(view: Any, candour: Candour, rng: np.random.Generator) -> list[Claim]:
    """The part that it calls most important comes first.

    A liar feigns a need for the part that it values least, so that giving it up seems a sacrifice.
    """
    tables = _own_tables(view, rng) if candour != "guarded" and can_rank(view) else []
    if not tables:
        return []
    stakes = stakes_of(tables)
    places = ranked(stakes)
    order = [n for n in np.argsort(-stakes, kind="stable") if len(tables[n]) > 1]
    if candour == "lying":
        places[order[-2:]] = IMPORTANCES.index("middle"), IMPORTANCES.index("high")
        order.sort(key=lambda n: (places[n], n))  # Or the order would give the truth away.
    claims = []
    for n in order:
        part, importance = view.parts[n], IMPORTANCES[places[n]]
        # The best value of a number is itself a private number.
        names_value = importance == "high" and not (part.share or is_numeric(part))
        wanted = part.values[int(np.nanargmax(tables[n]))] if names_value else None
        claims.append(Claim(part.name, importance, wanted))
    return claims


def extremes(claims: Sequence[Claim]) -> list[Claim]:
    """As many as fit one message: of many, the most and the least important."""
    return [*claims[:_FROM_EACH_END], *claims[_FROM_EACH_END:][-_FROM_EACH_END:]]


def tables_near(
    view: Any, deal: Any, worth: Callable[[Sequence[Any]], ArrayLike | None]
) -> list[Floats]:
    """The deal's worth with each value of each part in turn, or NaN. Empty if `worth` has none."""
    codes, changed = view.encode(deal), {}
    for place, part in enumerate(view.parts):
        size = len(part.values)
        for code in np.linspace(0, size - 1, min(size, _VALUES_TRIED), dtype=int).tolist():
            try:
                changed[place, code] = view.decode([*codes[:place], code, *codes[place + 1 :]])
            except InputError:  # Not every combination of parts is a deal.
                continue
    if not changed or (utilities := worth(list(changed.values()))) is None:
        return []
    tables = [np.full(len(part.values), np.nan) for part in view.parts]
    for (place, code), utility in zip(changed, np.asarray(utilities, dtype=float), strict=True):
        tables[place][code] = utility
    return tables if all(np.isfinite(table).any() for table in tables) else []


def stakes_of(tables: Sequence[Floats]) -> Floats:
    """How much each part's value can change a deal's worth."""
    return np.array([np.nanmax(table) - np.nanmin(table) for table in tables])


def _own_tables(view: Any, rng: np.random.Generator) -> list[Floats]:
    if has_capability(view, ListedByParts):
        count = len(view.deals)
        indices = np.arange(count) if count <= _SAMPLE else rng.integers(count, size=_SAMPLE)
        utilities = np.asarray(view.utilities, dtype=float)[None, indices]
        columns = zip(view.parts, view.listed_codes(indices).T, strict=True)
        return [effects(utilities, codes, len(part.values))[0] for part, codes in columns]
    if not has_capability(view, Searchable):
        return []
    codes, utilities = view.search(rng)
    best = view.decode(codes[utilities.argmax()].tolist())
    return tables_near(view, best, lambda deals: list(map(view.utility, deals)))
