"""Parts and conjectures for a view that only lists its deals, so that every negotiator can play it.

Tuples, lists, dictionaries and dataclasses of one shape have a part for each position, key or
field, at any depth. An object with `to_json` is read as that. Anything else is one part. A part
whose values are all numbers is ordered.
"""

import dataclasses
import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from functools import cached_property
from numbers import Integral, Real
from typing import Any

import numpy as np

from accord.core import capabilities
from accord.core.arrays import Floats, Ints, frozen
from accord.core.capabilities import Factored, Listed, Part
from accord.core.conjectures import additive_conjectures
from accord.core.domain import View
from accord.core.errors import InputError

_Path = tuple[Any, ...]
"""The keys and positions that lead from a deal to one of its parts."""

_SCALARS = frozenset((int, float, str, bool, type(None)))
_OPTIONAL = [
    name
    for capability in (
        capabilities.Briefed,
        capabilities.Conjectured,
        capabilities.Described,
        capabilities.Hypothesised,
        capabilities.SplitsChips,
        capabilities.Transparent,
    )
    for name in vars(capability)
    if not name.startswith("_")
]


def completed(view: Any, needs: Iterable[Any]) -> Any:
    """The view itself, unless it lists its deals and lacks a need that follows from the list.

    `needs` is as `Negotiator.needs`.
    """
    lacking = [need for need in needs if not capabilities.has_capability(view, need)]
    if not (lacking and isinstance(view, View) and isinstance(view, Listed)):
        return view
    derived = CompletedView(view)
    return derived if any(isinstance(derived, need) for need in lacking) else view


class CompletedView(View[Any]):
    """A listed view, with the parts and conjectures that it does not have of its own."""

    def __init__(self, view: Any) -> None:
        self.__wrapped__ = view
        self.seat, self.reservation, self.discount = view.seat, view.reservation, view.discount
        self.deals = view.deals
        self.utilities: Floats = np.asarray(view.utilities, dtype=float)
        if not len(self.deals) or self.utilities.shape != (len(self.deals),):
            raise InputError(
                f"Seat {self.seat}'s view lists {len(self.deals):,} deals and utilities of shape "
                f"{self.utilities.shape}. Give one deal or more, and a utility for each."
            )
        # From Python 3.12, a protocol's `isinstance` does not see what `__getattr__` gives.
        vars(self).update({name: getattr(view, name) for name in _OPTIONAL if hasattr(view, name)})
        self.has_derived_parts = not isinstance(view, Factored)
        self._coding = _DerivedParts(view, self.utilities) if self.has_derived_parts else view
        self.parts: Sequence[Part] = self._coding.parts

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.__wrapped__, name)

    def utility(self, deal: Any) -> float:
        worth: float = self.__wrapped__.utility(deal)
        return worth

    def encode(self, deal: Any) -> tuple[int, ...]:
        return tuple(self._coding.encode(deal))

    def decode(self, codes: Sequence[int]) -> Any:
        return self._coding.decode(codes)

    def listed_codes(self, indices: Ints) -> Ints:
        if hasattr(self._coding, "listed_codes"):
            return np.asarray(self._coding.listed_codes(indices))
        rows = [self.encode(self.deals[index]) for index in indices.tolist()]
        return np.array(rows, dtype=np.int64).reshape(len(rows), len(self.parts))

    def conjectures(
        self, seat: int, deals: Sequence[Any], rng: np.random.Generator
    ) -> Mapping[str, Floats]:
        return additive_conjectures(self, deals, rng)


class _DerivedParts:
    """The parts that a list of deals has in common. Only a listed deal has codes of its own."""

    def __init__(self, view: Any, utilities: Floats) -> None:
        self._view, self._deals, self._utilities = view, view.deals, utilities
        self._paths, columns = zip(*_columns((), list(self._deals)), strict=True)
        names = _distinct(list(map(_name, self._paths)))
        self.parts, self._code_of, codes = zip(*map(_part, names, columns), strict=True)
        self._codes: Ints = frozen(np.column_stack(codes))

    @cached_property
    def _places(self) -> dict[tuple[int, ...], int]:
        return {codes: place for place, codes in enumerate(map(tuple, self._codes.tolist()))}

    def listed_codes(self, indices: Ints) -> Ints:
        return self._codes[indices]

    def decode(self, codes: Sequence[int]) -> Any:
        if (place := self._places.get(tuple(codes))) is None:
            raise InputError(f"No listed deal has the codes {list(codes)}.")
        return self._deals[place]

    def encode(self, deal: Any) -> tuple[int, ...]:
        codes = tuple(
            _code(deal, path, code_of)
            for path, code_of in zip(self._paths, self._code_of, strict=True)
        )
        return codes if codes in self._places else self._stand_in(deal, codes)

    def _stand_in(self, deal: Any, codes: tuple[int, ...]) -> tuple[int, ...]:
        """Of the listed deals that do not flatter this one, the best that differs least."""
        most = max(self._view.utility(deal), self._utilities.min())
        places = np.flatnonzero(self._utilities <= most)
        differences = (self._codes[places] != codes).sum(axis=1)
        best = places[np.lexsort((-self._utilities[places], differences))[0]]
        return tuple(self._codes[best].tolist())


def _columns(path: _Path, values: Sequence[Any]) -> Iterator[tuple[_Path, Sequence[Any]]]:
    """Each part's path, with its value in every deal."""
    kinds, inner = set(map(type, values)), dict[Any, Sequence[Any]]()
    if kinds <= {tuple, list}:
        if len(set(map(len, values))) == 1:
            inner = dict(enumerate(zip(*values, strict=True)))
    elif not kinds & _SCALARS:
        members = list(map(_members, values))
        if all(each.keys() == members[0].keys() for each in members):
            inner = {key: [each[key] for each in members] for key in members[0]}
    if not inner:
        yield path, values
    for key, column in inner.items():
        yield from _columns((*path, key), column)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return value.to_json() if hasattr(value, "to_json") else value


def _members(value: Any) -> Mapping[Any, Any]:
    """Empty for what is not made of other values."""
    value = _plain(value)
    if isinstance(value, Mapping):
        return value
    if isinstance(value, tuple | list):
        return dict(zip(getattr(value, "_fields", range(len(value))), value, strict=True))
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {f.name: getattr(value, f.name) for f in dataclasses.fields(value) if f.compare}
    return {}


def _key(value: Any) -> Hashable:
    """Equal for equal values, even those that cannot be hashed."""
    if type(value) in _SCALARS:
        return value  # type: ignore[no-any-return]
    value = _plain(value)
    if isinstance(value, tuple | list):
        return tuple(map(_key, value))
    if isinstance(value, Set):
        return frozenset(value)
    if members := _members(value):
        return frozenset((name, _key(member)) for name, member in members.items())
    return value if isinstance(value, Hashable) else repr(value)


def _code(deal: Any, path: _Path, code_of: Mapping[Hashable, int]) -> int:
    """-1 if no listed deal has that value there."""
    with suppress(KeyError):
        for key in path:
            deal = _members(deal)[key]
        return code_of[_key(deal)]
    return -1


def _part(name: str, column: Sequence[Any]) -> tuple[Part, dict[Hashable, int], Ints]:
    """The part, the code of each value by its key, and the code in each deal."""
    keys: Sequence[Any] = column if set(map(type, column)) <= _SCALARS else list(map(_key, column))
    examples = dict(zip(keys, column, strict=True))
    is_ordered = all(map(_is_number, examples))
    order = sorted(examples) if is_ordered else list(examples)
    if is_ordered:
        values: list[Any] = list(map(int if all(map(_is_whole, order)) else float, order))
    else:
        values = _distinct(list(map(_label, examples.values())))
    code_of = {key: code for code, key in enumerate(order)}
    codes = np.fromiter(map(code_of.__getitem__, keys), np.int64, len(keys))
    return Part(name, tuple(values), is_ordered), code_of, codes


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def _is_whole(number: Any) -> bool:
    return isinstance(number, Integral)


def _label(value: Any) -> str:
    """The same in every process, which an object's address and a set's order are not."""
    value = _plain(value)
    if isinstance(value, Set):
        return f"{{{', '.join(sorted(map(_label, value)))}}}"
    kind: Any = type(value)
    is_nameless = kind.__str__ is object.__str__ and kind.__repr__ is object.__repr__
    return kind.__name__ if is_nameless else str(value)


def _name(path: _Path) -> str:
    """As in `price`, `terms.days` or `deal[0]`."""
    steps = "".join(f".{key}" if isinstance(key, str) else f"[{key}]" for key in path)
    return steps[1:] if steps.startswith(".") else f"deal{steps}"


def _distinct(names: list[str]) -> list[str]:
    counts = Counter(names)
    return [name if counts[name] == 1 else f"{name} #{n}" for n, name in enumerate(names)]
