"""NegMAS's negotiator classes, by the names after `negmas:`."""

import inspect
from collections.abc import Callable
from difflib import get_close_matches
from functools import cache
from importlib.metadata import version
from typing import Any

from accord.agents.negmas.random_streams import import_quietly
from accord.core.errors import InputError, quote
from accord.core.extras import require
from accord.core.negotiator import Negotiator

ADAPTER_VERSION = 1
"""Raise it with any change to what a NegMAS seat is told."""

_BRIDGE = "GeniusNegotiator"
_BASES = frozenset(
    ("SAONegotiator", "SAOPRNegotiator", "ControlledSAONegotiator", "UtilBasedNegotiator")
)


def load_negmas() -> None:
    _module("negmas.sao")


@cache
def _module(name: str) -> Any:
    return import_quietly(require, name, "negmas")


@cache
def seat_factory(name: str) -> Callable[..., Negotiator]:
    agent_class = _find(name)
    from accord.agents.negmas.seat import NegmasSeat

    def build(*, brief: bool = True, **parameters: Any) -> Negotiator:
        return NegmasSeat(agent_class, parameters, brief=brief)

    packages = (f"{package} {version(package)}" for package in ("negmas", "negmas-genius-agents"))
    build.version = ", ".join((f"adapter {ADAPTER_VERSION}", *packages))  # type: ignore[attr-defined]
    return build


def _find(name: str) -> type[Any]:
    classes = python_classes()
    if name in classes:
        return classes[name]
    if _needs_java(getattr(_module("negmas.genius.gnegotiators"), name, None)) or name == _BRIDGE:
        raise InputError(
            f"negmas:{name} runs in Java, through NegMAS's Genius bridge, which Accord does not "
            f"start. Choose a Python negotiator. {_suggestion(name)}"
        )
    raise InputError(f"NegMAS has no negotiator named {quote(name)}. {_suggestion(name)}")


@cache
def python_classes() -> dict[str, type[Any]]:
    """Not from `negmas.genius.gnegotiators`, which has Java wrappers of the same names."""
    modules = map(_module, ("negmas.sao", "negmas.genius.gboa_negotiators", "negmas_genius_agents"))
    base = _module("negmas.gb").GBNegotiator
    return {
        name: member
        for module in modules
        for name, member in inspect.getmembers(module, inspect.isclass)
        if issubclass(member, base)
        and member.__module__.startswith(module.__name__.removesuffix(".sao"))
        and not (name in _BASES or inspect.isabstract(member) or _needs_java(member))
    }


def _needs_java(member: object) -> bool:
    bridge = getattr(_module("negmas.genius"), _BRIDGE)
    return isinstance(member, type) and issubclass(member, bridge)


def _suggestion(name: str) -> str:
    """People leave out the long endings, as in `Boulware` for `BoulwareTBNegotiator`."""
    names = {known.lower(): known for known in python_classes()}
    stems = {key.removesuffix("negotiator").removesuffix("tb"): names[key] for key in names}
    spellings = stems | names
    close = get_close_matches(name.lower(), spellings, n=1)
    if close:
        return f"Did you mean 'negmas:{spellings[close[0]]}'?"
    return "Name a class of negmas.sao or negmas_genius_agents, such as negmas:Atlas3."
