"""Keeps a user's negotiator from changing anything but its own copies of what it is handed.

It guards against mistakes. Code that sets out to reach the originals can, as any Python can.
"""

import dataclasses
import inspect
from collections.abc import Callable, ItemsView, Iterable, Sequence, ValuesView
from copy import deepcopy
from enum import Enum
from functools import cached_property, lru_cache, wraps
from itertools import chain
from numbers import Number
from operator import attrgetter
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from accord.core.acts import Accept, Act, Propose
from accord.core.claims import Claim
from accord.core.domain import View
from accord.core.finite import finite_utility
from accord.core.negotiator import Context, Negotiator, Turn
from accord.core.origins import Uncopied, is_built_in

_PLAIN = (str, bytes, Number, type(None), range, np.bool_, Enum, type)
_WITH_DEAL = (Propose, Accept)
_COMMONEST = frozenset((int, float, str, bool, type(None), np.float64))
_FIXED: set[object] = set(_COMMONEST)
"""Classes of deal that are never copied. It grows as games meet them."""
_ITEMS: dict[type, Callable[[Any], Iterable[Any]]] = {
    list: iter,
    set: iter,
    dict: lambda mapping: chain(mapping, mapping.values()),
}


class Isolated(Negotiator):
    """A negotiator to and from which only copies pass. It serves for one game."""

    def __init__(self, negotiator: Negotiator) -> None:
        self._negotiator, self._copier = negotiator, Copier()

    def start(self, view: Any, context: Context) -> None:
        copier = self._copier
        own = private_view(view, copier) if isinstance(view, View) else copier.member(view)
        self._negotiator.start(own, context)

    def observe(self, seat: int, act: Act) -> None:
        self._negotiator.observe(seat, self._copier.act(act))

    def act(self, turn: Any) -> Act:
        if not isinstance(turn, Turn):
            turn = self._copier.member(turn)
        elif type(turn.offer) not in _FIXED and _can_change(turn.offer):
            turn = turn._replace(offer=self._copier.copy(turn.offer))
        act = self._negotiator.act(turn)
        return act if type(act) is Propose and type(act.deal) in _FIXED else self._copier.act(act)

    def hear(self, seat: int, claims: Sequence[Claim], trust: float) -> None:
        self._negotiator.hear(seat, tuple(claims), trust)

    def estimate_utilities(self, seat: int, deals: Sequence[Any]) -> ArrayLike | None:
        return self._negotiator.estimate_utilities(seat, self._copier.member(list(deals)))


def _can_change(deal: Any) -> bool:
    """Quick enough to ask of every offer."""
    if type(deal) in _FIXED or isinstance(deal, Uncopied):
        _FIXED.add(type(deal))
        return False
    if type(deal) is not tuple:
        return not _are_immutable([deal])
    try:
        hash(deal)
    except TypeError:
        return True
    return False


class Copier:
    """Makes one seat's copies for one game. What cannot change is not copied."""

    def __init__(self) -> None:
        self._copies: dict[int, Any] = {}
        """Of objects that compare by identity, each of which must have just one."""
        self._originals: dict[int, Any] = {}

    def act(self, act: Act) -> Act:
        if isinstance(act, _WITH_DEAL):
            return (
                dataclasses.replace(act, deal=self.copy(act.deal)) if _can_change(act.deal) else act
            )
        is_own_kind = isinstance(act, Act) and not is_built_in(act)
        return self.member(act) if is_own_kind else act

    def member(self, value: Any) -> Any:
        try:
            return self.copy(value)
        except RecursionError:  # Lists or dictionaries that hold each other.
            return self._object(value)

    def copy(self, value: Any) -> Any:
        kind = type(value)
        if kind in _COMMONEST or (kind not in _ITEMS and _are_immutable([value])):
            return value
        if kind in _ITEMS and _are_immutable(list(_ITEMS[kind](value))):
            return value.copy()
        if kind is list or kind is tuple:
            return kind(self._each(value))
        if kind is dict:
            return dict(zip(self._each(value), self._each(value.values()), strict=True))
        if kind is np.ndarray and not value.dtype.hasobject:
            return value.copy()
        if kind is MappingProxyType:
            return MappingProxyType(self.copy(dict(value)))
        if isinstance(value, ValuesView | ItemsView):
            return self.copy(list(value))
        if inspect.isgenerator(value):
            return (self.member(each) for each in value)
        return self._function(value) if inspect.isroutine(value) else self._object(value)

    def _each(self, items: Iterable[Any]) -> Iterable[Any]:
        """A long list of flat lists or dictionaries is copied without a Python call for each."""
        kinds = set(map(type, items))
        if len(kinds) == 1 and (kind := kinds.pop()) in _ITEMS:
            inner = chain(items, map(dict.values, items)) if kind is dict else items
            if _are_immutable(list(chain.from_iterable(inner))):
                return map(kind, items)
        return map(self.copy, items)

    def _function(self, function: Callable[..., Any]) -> Callable[..., Any]:
        originals, copy = self._originals, self.member

        def call(*arguments: Any, **keywords: Any) -> Any:
            if originals:
                arguments = tuple(originals.get(id(each), each) for each in arguments)
            return copy(function(*arguments, **keywords))

        return wraps(function)(call)

    def _object(self, value: Any) -> Any:
        try:
            if _compares_by_identity(type(value)):
                twin = deepcopy(value, self._copies)
                self._originals[id(twin)] = value
                return twin
            twin = deepcopy(value)
            return value if hasattr(value, "to_json") and twin != value else twin
        except Exception:  # A lock, an open file or the like.
            return value


def _compares_by_identity(kind: Any) -> bool:
    return kind.__eq__ is object.__eq__


def _nothing(value: Any) -> tuple[()]:
    return ()


@lru_cache(maxsize=1024)
def _parts_of(kind: Any) -> Callable[[Any], Iterable[Any]] | None:
    """How to get at what a value of this class holds. None if the value itself can change."""
    # The copy of a deal that compares by identity would be another deal.
    is_token = kind is object or (_compares_by_identity(kind) and hasattr(kind, "to_json"))
    if is_token or issubclass(kind, (*_PLAIN, Uncopied)):
        return _nothing
    if issubclass(kind, tuple | frozenset):
        return iter
    is_frozen = getattr(getattr(kind, "__dataclass_params__", None), "frozen", False)
    members = (member for base in kind.__mro__ for member in vars(base).values())
    if is_frozen and not any(isinstance(member, cached_property) for member in members):
        # With two names more, the getter gives a tuple however few the fields.
        return attrgetter("__class__", "__class__", *(f.name for f in dataclasses.fields(kind)))
    return None


def _are_immutable(values: list[Any]) -> bool:
    """All the way down. It goes a level at a time, so that C walks a long list."""
    while not _COMMONEST.issuperset(map(type, values)):
        kinds, inner = set(map(type, values)), list[Any]()
        for kind in kinds:
            parts = _parts_of(kind)
            if parts is None:
                return False
            if parts is not _nothing:
                alike = values if len(kinds) == 1 else [v for v in values if type(v) is kind]
                inner += chain.from_iterable(map(parts, alike))
        values = inner
    return True


def private_view(view: View[Any], copier: Copier | None = None) -> View[Any]:
    """It passes for the view. Each member is copied when first read, as is what a method gives."""
    twin: View[Any] = object.__new__(_private_class(type(view), frozenset(vars(view))))
    vars(twin).update(_original_view=view, _view_copier=copier or Copier())
    return twin


class _Member:
    """Stands in a class for one name, until the instance has a value of its own."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, twin: Any, kind: Any = None) -> Any:
        return getattr(kind.__base__, self._name) if twin is None else _fetch(twin, self._name)


def _fetch(twin: Any, name: str) -> Any:
    view, copier = twin._original_view, twin._view_copier
    value = finite_utility(view) if name == "utility" else copier.member(getattr(view, name))
    vars(twin)[name] = value
    return value


def _reduced(twin: Any, protocol: int) -> tuple[Any, ...]:
    """For `copy` and `pickle`. Methods are wrapped again when they are next read."""
    own = {name: value for name, value in vars(twin).items() if not inspect.isroutine(value)}
    del own["_view_copier"]
    return private_view, (own.pop("_original_view"),), (None, own)


@lru_cache(maxsize=256)
def _private_class(kind: type, own_names: frozenset[str]) -> type:
    # `dataclasses.replace` builds a `__class__`, and a dataclass compares by it.
    namespace = {"__module__": kind.__module__, "__class__": property(lambda twin: kind)}
    private = type(kind.__name__, (kind,), namespace)
    members: dict[str, Any] = {
        name: _Member(name)
        for name in {*dir(kind), *own_names}
        if name in own_names or not name.startswith("_")
    }
    members |= {
        "__getattr__": _fetch,
        "__setattr__": object.__setattr__,
        "__reduce_ex__": _reduced,
    }
    for name, member in members.items():  # Afterwards, or a metaclass could take them for fields.
        type.__setattr__(private, name, member)
    return private
