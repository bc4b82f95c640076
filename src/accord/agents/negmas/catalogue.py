"""The names after `negmas:`."""

import inspect
from collections.abc import Callable
from difflib import get_close_matches
from functools import cache
from importlib.metadata import version
from typing import Any

from accord.agents.negmas.isolation import Isolation
from accord.core.errors import InputError, quote
from accord.core.extras import require
from accord.core.negotiator import Negotiator

ADAPTER_VERSION = 1
"""Raise it with any change to what a NegMAS seat is told."""

_BASES = frozenset(("SAONegotiator", "SAOPRNegotiator", "ControlledSAONegotiator"))


@cache
def load_negmas() -> None:
    # Importing it draws random numbers, and can reseed the global generators.
    Isolation(0).run(require, "negmas.sao", "negmas")


@cache
def seat_factory(name: str) -> Callable[..., Negotiator]:
    agent_class = _find(name)
    from accord.agents.negmas.seat import NegmasSeat

    def build(*, brief: bool = False, **parameters: Any) -> Negotiator:
        return NegmasSeat(agent_class, parameters, brief=brief)

    packages = (f"{package} {version(package)}" for package in ("negmas", "negmas-genius-agents"))
    build.version = ", ".join((f"adapter {ADAPTER_VERSION}", *packages))  # type: ignore[attr-defined]
    return build


def _find(name: str) -> type[Any]:
    classes = python_classes()
    if name in classes:
        return classes[name]
    if _needs_java(getattr(require("negmas.genius", "negmas"), name, None)):
        raise InputError(
            f"negmas:{name} runs in Java, through NegMAS's Genius bridge, which Accord does not "
            f"start. Choose a Python negotiator. {_suggestion(name)}"
        )
    raise InputError(f"NegMAS has no negotiator named {quote(name)}. {_suggestion(name)}")


@cache
def python_classes() -> dict[str, type[Any]]:
    """Taken from these two modules, because `negmas` itself has Java wrappers of the same names."""
    load_negmas()
    modules = [
        Isolation(0).run(require, module, "negmas")
        for module in ("negmas.sao", "negmas_genius_agents")
    ]
    base = require("negmas.gb", "negmas").GBNegotiator
    return {
        name: member
        for module in modules
        for name, member in inspect.getmembers(module, inspect.isclass)
        if issubclass(member, base)
        and not (name in _BASES or inspect.isabstract(member) or _needs_java(member))
    }


def _needs_java(member: object) -> bool:
    bridge = Isolation(0).run(require, "negmas.genius", "negmas").GeniusNegotiator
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
