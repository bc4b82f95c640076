"""One seat's utility as wires that spell its goal, with a bound on what rounding changes."""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from accord.domains.issues.space import Between, Condition, Space
from accord.domains.issues.utility import Profile
from accord.domains.strategic.conversion.formula import (
    ByRegion,
    ByValue,
    Combined,
    Formula,
    Leaf,
    formula_of,
    leaves,
)
from accord.domains.strategic.conversion.scales import NOISE, GoalScale, choose_ruler
from accord.domains.strategic.conversion.wiring import Bits, Network, Wire, constant

_LONGEST_LISTED_RANGE = 16
"""A longer range is tested by comparison, so that its size in GDL does not grow with its length."""


@dataclass(frozen=True)
class Score:
    scale: GoalScale
    bits: Bits
    goals: range
    """By the number that the bits spell."""


@dataclass(frozen=True)
class _Number:
    """`least` plus what the bits spell, in units."""

    bits: Bits
    least: int
    most: int
    under: Fraction
    over: Fraction
    """This number less the true one lies from `under` to `over`."""


class Scorer:
    def __init__(self, space: Space) -> None:
        self.network, self._space = Network(), space
        self._code_bits: dict[int, Bits] = {}

    def score(self, profile: Profile, scale: int) -> Score:
        formula = formula_of(profile.utility, self._space)
        reservation = Fraction(profile.reservation)
        ruler = choose_ruler(formula, reservation, scale)
        # With these extra bits, all the leaves' rounding together is at most an eighth of a tick.
        spare = 0 if ruler.is_exact else (4 * len(list(leaves(formula))) - 1).bit_length()
        unit, half = ruler.tick / 2**spare, 2**spare // 2
        total = self._number(formula, unit)

        origin = round(reservation / unit)
        first, remainder = divmod(total.least - origin + half, 2**spare)
        most = total.most - total.least + remainder
        bits = self.network.add([total.bits, constant(remainder)], most)[spare:]
        stride = ruler.goals_per_tick
        lowest = ruler.reservation_goal + stride * first
        goals = range(lowest, lowest + stride * (most >> spare) + 1, stride)

        drift = reservation / unit - origin
        error = unit * (half + max(abs(total.under + drift), abs(total.over + drift)))
        if error <= NOISE * scale * ruler.tick:
            error = Fraction(0)
        slope = float(stride / ruler.tick)
        mapping = GoalScale(profile.reservation, ruler.reservation_goal, slope, float(error))
        return Score(mapping, bits, goals)

    def _number(self, formula: Formula, unit: Fraction) -> _Number:
        if not isinstance(formula, Combined):
            return self._leaf(formula, unit)
        members = deque(self._number(member, unit) for member in formula.members)
        if formula.operation == "sum":
            return self._sum(members)
        while len(members) > 1:
            pair = members.popleft(), members.popleft()
            members.append(self._extreme(*pair, is_max=formula.operation == "max"))
        return members[0]

    def _leaf(self, leaf: Leaf, unit: Fraction) -> _Number:
        exact = [amount / unit for amount in leaf.amounts]
        whole = [round(amount) for amount in exact]
        errors = [rounded - amount for rounded, amount in zip(whole, exact, strict=True)]
        least, most = min(whole), max(whole)
        bits: Bits = ()
        if isinstance(leaf, ByValue):
            bits = self.network.look_up(leaf.issue, [number - least for number in whole])
        elif isinstance(leaf, ByRegion):
            inside = self.network.all_of(map(self._holds, leaf.region))
            pays = inside if whole[1] == most else self.network.inverse(inside)
            bits = constant(most - least, when=pays)
        return _Number(bits, least, most, min(errors), max(errors))

    def _sum(self, terms: Sequence[_Number]) -> _Number:
        least, most = sum(term.least for term in terms), sum(term.most for term in terms)
        return _Number(
            self.network.add((term.bits for term in terms), most - least),
            least,
            most,
            sum((term.under for term in terms), Fraction(0)),
            sum((term.over for term in terms), Fraction(0)),
        )

    def _extreme(self, first: _Number, second: _Number, *, is_max: bool) -> _Number:
        low, high = sorted((first, second), key=lambda number: number.least)
        under, over = min(low.under, high.under), max(low.over, high.over)
        if low.most <= high.least:
            return replace(high if is_max else low, under=under, over=over)
        network, gap = self.network, high.least - low.least
        raised = network.add([high.bits, constant(gap)], high.most - low.least)
        is_less = network.is_less(low.bits, raised)
        if not is_max:
            bits = network.select(is_less, low.bits, raised)
            return _Number(bits, low.least, min(low.most, high.most), under, over)
        # Counting from the larger minimum keeps every number that the bits spell a possible goal.
        most = max(low.most, high.most)
        width = (most - high.least).bit_length()
        lowered = network.add([low.bits[:width], constant(-gap % 2**width)], 2**width - 1)
        return _Number(network.select(is_less, high.bits, lowered), high.least, most, under, over)

    def _holds(self, condition: Condition) -> Wire:
        network, issue = self.network, self._space.issues[condition.issue]
        size, allowed = len(issue.values), condition.allowed
        if not isinstance(allowed, Between):
            codes = condition.mask(issue).nonzero()[0].tolist()
            return network.sensor(condition.issue, codes, size)
        run = range(
            bisect_left(issue.values, allowed.low), bisect_right(issue.values, allowed.high)
        )
        if len(run) <= _LONGEST_LISTED_RANGE:
            return network.sensor(condition.issue, run, size)
        if condition.issue not in self._code_bits:
            self._code_bits[condition.issue] = network.look_up(condition.issue, range(size))
        code = self._code_bits[condition.issue]
        is_early = network.is_less(code, constant(run.start))
        return network.all_of(
            [network.inverse(is_early), network.is_less(code, constant(run.stop))]
        )
