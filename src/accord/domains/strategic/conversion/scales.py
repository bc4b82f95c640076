"""The choice of a linear map from one seat's utilities to goals."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import ROUND_CEILING, Context
from fractions import Fraction

from accord.domains.strategic.conversion.formula import Formula, bounds, leaves

NOISE = Fraction(1, 10**12)
"""The share of a seat's range that is put down to floating point."""
_MAX_DENOMINATOR = 10**6


@dataclass(frozen=True)
class GoalScale:
    """`goal = reservation_goal + slope * (utility - reservation)`, rounded."""

    reservation: float
    reservation_goal: int
    slope: float
    error: float
    """No deal's utility is further than this from `to_utility` of its goal."""

    def to_utility(self, goal: float) -> float:
        return self.reservation + (goal - self.reservation_goal) / self.slope

    def describe(self) -> str:
        rounding = f"rounding error at most {_rounded_up(self.error)}" if self.error else "exact"
        return (
            f"utility = {self.reservation:.9g} + (goal - {self.reservation_goal}) / "
            f"{self.slope:.9g}, {rounding}"
        )


def _rounded_up(bound: float) -> str:
    """To three digits, and still a bound."""
    return f"{float(Context(3, ROUND_CEILING).create_decimal(bound)):g}"


@dataclass(frozen=True)
class Ruler:
    """Utility is counted in whole ticks from the reservation value."""

    reservation_goal: int
    tick: Fraction
    goals_per_tick: int
    is_exact: bool


def choose_ruler(formula: Formula, reservation: Fraction, scale: int) -> Ruler:
    """The reservation value lands on a whole goal above 0.

    At 0, a seat that is betrayed in the dilemma would lose nothing, and that branch would be an
    individually rational deal that the source does not have.
    """
    low, high = bounds(formula)
    below, above = max(reservation - low, Fraction(0)), max(high - reservation, Fraction(0))
    amounts = {reservation, *(amount for leaf in leaves(formula) for amount in leaf.amounts)}
    tick = _common_measure(amounts, below + above)
    if tick is not None and tick.denominator == 1:
        least, most = max(round(below), 1), scale - round(above)
        if least <= most:
            return Ruler(min(max(round(reservation), least), most), Fraction(1), 1, is_exact=True)
    if not below + above:
        return Ruler(1, Fraction(1), 1, is_exact=True)
    if tick:
        down, up = round(below / tick), round(above / tick)
        if stride := (scale if down else scale - 1) // max(down + up, 1):
            return Ruler(max(down * stride, 1), tick, stride, is_exact=True)

    def tick_at(goal: int) -> Fraction:
        return max(below / goal, above / (scale - goal) if above else above)

    ideal = scale * below / (below + above)
    nearby = (min(max(way(ideal), 1), scale - bool(above)) for way in (math.floor, math.ceil))
    goal = min(nearby, key=tick_at)
    return Ruler(goal, tick_at(goal), 1, is_exact=False)


def _common_measure(amounts: Iterable[Fraction], span: Fraction) -> Fraction | None:
    """The largest simple fraction of which every amount is a multiple, if there is one."""
    numerator, denominator = 0, 1
    for amount in amounts:
        simple = amount.limit_denominator(_MAX_DENOMINATOR)
        numerator = math.gcd(numerator, simple.numerator)
        denominator = math.lcm(denominator, simple.denominator)
        if abs(simple - amount) > NOISE * span or denominator > _MAX_DENOMINATOR:
            return None
    return Fraction(numerator, denominator)
