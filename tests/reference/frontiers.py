"""Plain definitions of frontiers, and an exact one for large hypercube domains."""

import itertools
import math

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp


def hypervolume(points):
    """The area between the origin and two seats' points."""
    area = height = 0.0
    for first, second in sorted(map(tuple, points), reverse=True):
        area += first * max(second - height, 0)
        height = max(height, second)
    return area


def published_frontier(folder):
    return np.loadtxt(folder / "pareto.xml", delimiter=",", ndmin=2)


def true_frontier(domain):
    """For two seats that each sum whole, positive pays over boxes of integer ranges.

    Ranges that overlap in pairs share a value, so a deal is a set of boxes of which no two clash.
    Each integer program finds seat 0's best, then seat 1's, among deals that give seat 1 more
    than the last point did.
    """
    utilities = [profile.utility for profile in domain.profiles]
    boxes = [(seat, box) for seat in (0, 1) for box in utilities[seat].top.members]
    assert all(u.top.aggregation == "sum" and u.top.weight == 1 for u in utilities)
    assert all(box.pay == int(box.pay) > 0 and not box.excludes for _, box in boxes)
    assert not domain.space.forbidden
    pays = np.array([[box.pay * (owner == seat) for owner, box in boxes] for seat in (0, 1)])
    ranges = [{c.issue: c.allowed for c in box.region} for _, box in boxes]
    assert all(len(own) == len(box.region) for own, (_, box) in zip(ranges, boxes, strict=True))

    def clash(first, second):
        return any(
            max(one.low, other.low) > min(one.high, other.high)
            for issue, one in ranges[first].items()
            if (other := ranges[second].get(issue))
        )

    clashes = np.array([[clash(a, b) for a in range(len(boxes))] for b in range(len(boxes))])
    assert not clashes.diagonal().any()
    # Groups in which every two clash bind the solver more tightly than pairs do.
    groups = set()
    for pair in zip(*np.nonzero(np.triu(clashes)), strict=True):
        group = list(pair)
        while (further := np.flatnonzero(clashes[group].all(axis=0))).size:
            group.append(further[0])
        groups.add(tuple(np.isin(range(len(boxes)), group)))
    at_most_one = LinearConstraint(np.array(sorted(groups), dtype=float), 0, 1)
    divisors, caps = (np.array([getattr(u, key) for u in utilities]) for key in ("divisor", "cap"))

    def best(seat, floors):
        solution = milp(
            -pays[seat],
            integrality=1,
            bounds=Bounds(0, 1),
            constraints=[at_most_one, LinearConstraint(pays, floors, math.inf)],
            options={"mip_rel_gap": 0},
        )
        assert solution.status in (0, 2), solution.message
        return None if solution.status else np.minimum(pays @ solution.x.round(), caps * divisors)

    points, floor = [], 0
    while floor <= caps[1] * divisors[1] and (first := best(0, (0, floor))) is not None:
        totals = best(1, (first[0], floor))
        points.append(totals / divisors)
        floor = totals[1] + 1
    return np.array(points[::-1])


def every_deal(space):
    """Each legal deal, found by asking the space about every combination."""
    for values in itertools.product(*(issue.values for issue in space.issues)):
        if not any(all(values[c.issue] in c.allowed for c in r) for r in space.forbidden):
            yield dict(zip(space.names, values, strict=True))


def every_point(domain):
    """Rounded, so that sums which differ only in their last bits are equal."""
    return [
        tuple(round(domain.utility(seat, deal), 10) for seat in range(domain.seats))
        for deal in every_deal(domain.space)
    ]


def plain_frontier(points):
    kept = []
    for point in sorted(set(points), reverse=True):
        if not any(all(a >= b for a, b in zip(other, point, strict=True)) for other in kept):
            kept.append(point)
    return kept[::-1]


def plain_rational(points, reservation):
    gains = ([u - r for u, r in zip(point, reservation, strict=True)] for point in points)
    return sum(min(gain) >= -1e-9 and max(gain) > 1e-9 for gain in gains)
