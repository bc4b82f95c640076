"""The game of CaSiNo, by Chawla, Ramirez, Clever, Lucas, May and Gratch (NAACL 2021).

Two campers share out three packages each of three items. A deal counts the first camper's.
"""

from collections.abc import Sequence
from typing import Any

from accord.domains.issues.domain import IssueDomain
from accord.domains.issues.written import issue_domain

CAMPERS = ("first camper", "second camper")
ITEMS = ("Food", "Water", "Firewood")

_PACKAGES = 3
_POINTS = (5, 4, 3)
"""For one package, from the item needed most to the one needed least."""
_WALKING_AWAY = 5

Order = Sequence[str]
"""The items, the most needed first."""


def campsite(first: Order, second: Order) -> IssueDomain:
    """It is named by the spec that loads it, so that a result tells which scenario was played."""
    return issue_domain(
        {item: {"integer": [0, _PACKAGES]} for item in ITEMS},
        {CAMPERS[seat]: profile(seat, order) for seat, order in enumerate((first, second))},
        name=spec(first, second),
    )


def profile(seat: int, order: Order) -> dict[str, Any]:
    """A camper's fields, as a scenario file and a prior write them."""
    packages = range(_PACKAGES + 1)[:: -1 if seat else 1]
    points = {item: [_POINTS[order.index(item)] * count for count in packages] for item in ITEMS}
    return {"points": points, "reservation": _WALKING_AWAY}


def spec(first: Order, second: Order) -> str:
    """An empty order is left to the seed."""
    orders = {"first": first, "second": second}
    given = ",".join(f"{key}={order_name(order)}" for key, order in orders.items() if order)
    return f"casino:{given}".rstrip(":")


def order_name(order: Order) -> str:
    return "+".join(order).lower()
