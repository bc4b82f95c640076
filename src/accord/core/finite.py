"""Refuses the numbers that no comparison or average can use: NaN and the infinities."""

import math
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

from accord.core.capabilities import Listed, is_listed
from accord.core.domain import Domain, View
from accord.core.errors import InputError, quote
from accord.core.origins import is_built_in


def check_domain_numbers(domain: Domain[Any]) -> None:
    """Its reservation values, its discounts, and the utilities that it lists."""
    name = domain.name
    for seat in range(domain.seats):
        _check_terms(f"{name}: seat {seat}", domain.reservation(seat), domain.discount(seat))
    if is_listed(domain):
        for seat, utilities in enumerate(domain.utilities):
            _check_list(f"{name}: seat {seat}", domain, utilities)


def check_view_numbers(view: View[Any], seat: int, domain_name: str) -> None:
    whose = f"{domain_name}: seat {seat}"
    _check_terms(whose, view.reservation, view.discount)
    if is_listed(view):
        _check_list(whose, view, view.utilities)


def checked_utility(domain: Domain[Any], seat: int, deal: Any) -> float:
    utility = domain.utility(seat, deal)
    if not _is_finite(utility):
        _refuse(f"{domain.name}: seat {seat}", deal, utility)
    return utility


def finite_utility(view: View[Any]) -> Callable[[Any], float]:
    """The view's `utility`, which checks each answer unless all have been checked before."""
    utility = view.utility
    if is_built_in(view) or is_listed(view):
        return utility

    def checked(deal: Any, *more: Any, **options: Any) -> float:
        worth = utility(deal, *more, **options)
        if not _is_finite(worth):
            _refuse(f"Seat {view.seat}", deal, worth)
        return worth

    return checked


def _is_finite(number: Any) -> bool:
    try:
        return math.isfinite(number)
    except TypeError:
        return False


def _check_terms(whose: str, reservation: float, discount: float) -> None:
    if not _is_finite(reservation):
        raise InputError(
            f"{whose}'s reservation value is {reservation}, which is not finite. "
            "For a seat that prefers any deal to none, give a number below its worst utility."
        )
    if not (_is_finite(discount) and 0 < discount <= 1):
        raise InputError(f"{whose}'s discount is {discount}. Give a number above 0 and at most 1.")


def _check_list(whose: str, listing: Listed, utilities: Any) -> None:
    numbers = np.asarray(utilities, dtype=float)
    if not np.isfinite(numbers).all():
        place = int(np.isfinite(numbers).argmin())
        _refuse(whose, listing.deals[place], numbers.flat[place])


def _refuse(whose: str, deal: Any, utility: Any) -> NoReturn:
    raise InputError(
        f"{whose}'s utility for the deal {quote(deal, 200)} is {utility}, which is not finite. "
        "To rule a deal out, give it a number below the reservation value."
    )
