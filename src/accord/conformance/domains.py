"""`check_domain`."""

import json
import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from accord.api.names import DomainLike, load_unchecked
from accord.api.playing import refusal
from accord.conformance import surface
from accord.conformance.games import LEGAL, PRIVATE, REPEATS, Effort, Lineup, failing
from accord.conformance.kinds import Twin
from accord.conformance.negotiators import AgentLike, maker
from accord.conformance.twins import SAMPLE, sample_deals, twin_of
from accord.core.capabilities import Listed, Transparent
from accord.core.domain import Domain, View
from accord.core.errors import ConformanceError, IncompatibleError, InputError, quote
from accord.core.events import to_json
from accord.core.validation import validate

NO_REFERENCE = "no reference to a secret"

_NO_DEAL = "this is no deal"


def check_domain(
    domain: DomainLike | Callable[[int], Domain[Any]],
    *,
    twin: Twin | None = None,
    agent: AgentLike = "random",
    seeds: int = 2,
    rounds: int = 12,
) -> list[str]:
    """Raise ConformanceError unless a domain's deals are sound, it repeats, and it keeps secrets.

    `domain` is anything that `load` takes, or a function from a seed to a domain. `agent` plays
    every seat. `twin(domain, seat)` gives a domain that differs only in what that seat must not
    know. Without it, only plain references to a secret are found. Returns the checks passed.
    """
    effort = validate(Effort, {"seeds": seeds, "rounds": rounds}, "check_domain")
    make, build = maker(agent), _builder(domain)
    for seed in range(effort.seeds):
        first, second = build(seed), build(seed)
        seats = range(first.seats)
        with failing(LEGAL, f"{first.name}, seed {seed}"):
            deals = [sample_deals(first, seat) for seat in seats]
            _refuse(LEGAL, first, _faults(first, deals))
            if reason := refusal(make(), first):
                raise IncompatibleError(
                    f"{make().name} cannot play {first.name}: {reason}. Give an agent that can."
                )
        sitting = Lineup([make] * first.seats, seed, effort.rounds)
        game = sitting.play(first)
        deals = [[*sample, *game.offers[:SAMPLE]] for sample in deals]
        _refuse(NO_REFERENCE, first, _references(first, deals, by_value=not twin))
        for again in (first, second):
            sitting.check_repeats(game, again)
        for seat in seats:
            if name := _first_difference(first, second, seat, deals[seat]):
                raise ConformanceError(
                    REPEATS,
                    f"{first.name}, seed {seed}: built again, seat {seat}'s view.{name} differs. "
                    "Draw only from the seed.",
                )
            if twin:
                other = twin_of(first, seat, twin, game.offers)
                if name := _first_difference(first, other, seat, deals[seat]):
                    raise ConformanceError(
                        PRIVATE,
                        f"{first.name}, seed {seed}: seat {seat}'s view.{name} differs in the "
                        "twin, where only the others' private state should.",
                    )
                sitting.check_private(game, other, seat)
    return [LEGAL, REPEATS, NO_REFERENCE, *([PRIVATE] if twin else [])]


def _builder(domain: DomainLike | Callable[[int], Domain[Any]]) -> Callable[[int], Domain[Any]]:
    if isinstance(domain, type):
        raise InputError(
            f"{domain.__name__} is a class. Give an instance, or a function from a seed to one."
        )
    if callable(domain) and not isinstance(domain, Domain):
        return lambda seed: load_unchecked(domain(seed), seed)
    return partial(load_unchecked, domain)


def _refuse(check: str, domain: Domain[Any], faults: Iterator[str]) -> None:
    if fault := next(faults, None):
        raise ConformanceError(check, f"{domain.name}: {fault}.")


def _faults(domain: Domain[Any], deals: Sequence[Sequence[Any]]) -> Iterator[str]:
    for seat in range(domain.seats):
        view = domain.view(seat)
        if not isinstance(view, View) or view.seat != seat:
            yield f"view({seat}) must be an accord.View whose seat is {seat}"
        if not (math.isfinite(view.reservation) and math.isfinite(domain.reservation(seat))):
            yield f"seat {seat}'s reservation value is not finite"
        if not 0 < view.discount == domain.discount(seat) <= 1:
            yield f"seat {seat}'s discount must be the same in its view, above 0 and at most 1"
        for deal in deals[seat]:
            yield from _deal_faults(domain, view, deal)
        if isinstance(view, Listed):
            yield from _list_faults(f"seat {seat}'s view", view.deals, view.utilities, view.utility)
        if isinstance(domain, Listed):
            utility = partial(domain.utility, seat)
            yield from _list_faults(
                f"for seat {seat}, it", domain.deals, domain.utilities[seat], utility
            )
    try:
        domain.parse_deal(_NO_DEAL)
    except InputError:
        return
    except Exception as error:
        yield f"parse_deal({_NO_DEAL!r}) must raise InputError, not {type(error).__name__}"
    yield f"parse_deal({_NO_DEAL!r}) must raise InputError, so that the protocol can refuse it"


def _deal_faults(domain: Domain[Any], view: View[Any], deal: Any) -> Iterator[str]:
    seat, written = view.seat, json.loads(json.dumps(to_json(deal)))
    for form, noun in ((deal, "deal"), (written, "deal's JSON")):
        try:
            parsed = domain.parse_deal(form)
        except InputError as error:
            yield f"parse_deal refuses a {noun}, {quote(form)}, that seat {seat} lists: {error}"
        else:
            if json.loads(json.dumps(to_json(parsed))) != written:
                yield f"parse_deal turns a {noun}, {quote(form)}, into {quote(parsed)}"
    if not (math.isfinite(view.utility(deal)) and math.isfinite(domain.utility(seat, deal))):
        yield f"seat {seat}'s utility for {quote(deal)} is not finite"
    if domain.objection(seat, deal) and view.utility(deal) >= view.reservation:
        yield (
            f"seat {seat} may not offer {quote(deal)}, which its view values at the reservation "
            "value or more, so it cannot tell"
        )


def _list_faults(
    owner: str, deals: Sequence[Any], utilities: Any, utility: Callable[[Any], float]
) -> Iterator[str]:
    if not len(deals) or np.shape(utilities) != (len(deals),):
        yield f"{owner} lists {len(deals):,} deals and utilities of shape {np.shape(utilities)}"
    for place in surface.places(len(deals), surface.MAX_ITEMS):
        deal, listed = deals[place], float(utilities[place])
        if not math.isclose(listed, utility(deal), rel_tol=1e-9, abs_tol=1e-9):
            yield f"{owner} lists {quote(deal)} at {listed:g}, but utility gives {utility(deal):g}"


def _references(
    domain: Domain[Any], deals: Sequence[Sequence[Any]], *, by_value: bool
) -> Iterator[str]:
    """Equal values may be a coincidence, so they count only where no twin can tell."""
    views = [domain.view(seat) for seat in range(domain.seats)]
    tables = [view.utilities for view in views if by_value and isinstance(view, Listed)]
    for seat, view in enumerate(views):
        if isinstance(view, Transparent):
            continue
        secrets = [t for t in tables if not np.array_equal(t, getattr(view, "utilities", ()))]
        for name, member in surface.members(view, deals[seat], domain.seats).items():
            where = f"seat {seat}'s view.{name}"
            for value in surface.reached(member):
                if isinstance(value, Domain):
                    yield f"{where} leads to the domain, and so to every seat's utility"
                if isinstance(value, View) and getattr(value, "seat", seat) != seat:
                    yield f"{where} leads to seat {value.seat}'s view"
            if name != "deals" and any(_holds(member, secret) for secret in secrets):
                yield f"{where} holds another seat's utilities. If those are public, give a twin"


def _holds(member: Any, secret: Any) -> bool:
    """Only as the member or as one of its rows: deeper down, it may be one guess among many."""
    is_table = isinstance(member, list | tuple) or getattr(member, "ndim", 0) == 2
    return any(
        isinstance(each, np.ndarray | list | tuple) and np.array_equal(each, secret)
        for each in (member, *(member if is_table else ()))
    )


def _first_difference(
    first: Domain[Any], second: Domain[Any], seat: int, deals: Sequence[Any]
) -> str | None:
    if first is second:
        return None
    old, new = (
        surface.members(each.view(seat), list(map(each.parse_deal, deals)), each.seats)
        for each in (first, second)
    )
    names = sorted(old.keys() | new.keys())
    return next(
        (n for n in names if surface.digest(old.get(n)) != surface.digest(new.get(n))), None
    )
