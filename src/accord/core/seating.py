"""Who takes a seat, and whether they can."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from accord.core.capabilities import has_capability, purpose
from accord.core.errors import IncompatibleError, InputError
from accord.core.negotiator import Negotiator
from accord.core.parts import completed


@dataclass(frozen=True)
class Agent:
    """A negotiator, with the name under which it is reported."""

    name: str
    negotiator: Negotiator | None = None
    """None for an open seat, whose acts the caller submits."""
    make: Callable[[], Negotiator] | None = None
    """Builds another like it, if it came from a spec."""
    only_listens: bool = False
    """Whether the seat is open all the same: its negotiator hears, but never acts."""

    @property
    def protocol(self) -> str | None:
        return None if self.negotiator is None else self.negotiator.protocol


def view_for(name: str, negotiator: Negotiator, view: Any, game: str, seats: int) -> Any:
    """The view with all that the negotiator needs of it. Otherwise the game is refused."""
    if not isinstance(negotiator.needs, tuple | list):
        raise InputError(f"{name}: `needs` is a tuple of classes, as in needs = (accord.Listed,).")
    if unmet_need(negotiator, view, seats):
        view = completed(view, negotiator.needs)
        if need := unmet_need(negotiator, view, seats):
            raise IncompatibleError(
                f"{name} cannot play {game}: {need}. Choose another negotiator or domain."
            )
    return view


def check_protocol(agent: Agent, name: str) -> None:
    if agent.protocol not in (None, name):
        raise IncompatibleError(
            f"{agent.name} cannot play {name}: it needs the protocol {agent.protocol}."
        )


def unmet_need(negotiator: Negotiator | type[Negotiator], view: Any, seats: int) -> str | None:
    if negotiator.most_seats is not None and seats > negotiator.most_seats:
        return f"it reasons about at most {negotiator.most_seats} seats, and there are {seats}"
    missing = [need for need in negotiator.needs if not has_capability(view, need)]
    return f"it needs {' and '.join(map(purpose, missing))}" if missing else None
