"""What a seat is told before it negotiates, and a user's own words for that."""

from collections.abc import Mapping, Sequence
from typing import Any

from accord.api.names import DomainLike, load
from accord.core.briefing import briefing_of
from accord.core.domain import Domain, View, check_seat
from accord.core.errors import InputError
from accord.core.validation import validate
from accord.domains.wording import WrittenWording

_BySeat = Mapping[Any, str] | Sequence[str]


def briefing(domain: DomainLike | View[Any], seat: int = 0, seed: int = 0) -> str:
    """A seat's role, what is at stake and its own points, as people and models are told them.

    A negotiator gives its view, which knows its own seat.
    """
    if isinstance(domain, View):
        return briefing_of(domain)
    loaded = load(domain, seed)
    return briefing_of(loaded.view(check_seat(loaded, seat)))


def with_briefing(
    domain: DomainLike,
    *,
    story: str | None = None,
    roles: _BySeat = (),
    instructions: _BySeat = (),
    shares: Mapping[str, Any] | None = None,
    names: Mapping[str, str | Sequence[str]] | None = None,
    seed: int = 0,
) -> Domain[Any]:
    """A copy of an issue domain or a game of Trails, with a scenario's `briefing` table."""
    loaded = load(domain, seed)
    if not hasattr(loaded, "worded"):
        raise InputError(
            f"{loaded.name}: only issue domains and Trails take words for their briefings. "
            "In a domain of your own, give the view a briefing() method."
        )
    fields: dict[str, Any] = {"story": story, "roles": roles, "instructions": instructions}
    fields |= {"shares": shares or {}, "names": names or {}}
    worded: Domain[Any] = loaded.worded(validate(WrittenWording, fields, "with_briefing"))
    return worded
