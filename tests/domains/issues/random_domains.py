"""Seeded domains with every feature, built on the data model alone."""

import math

import numpy as np

from accord.domains.issues.domain import assemble
from accord.domains.issues.space import Between, Condition, Issue, Space
from accord.domains.issues.utility import Box, Group, Hypercube, Linear, Profile, Table


def region(rng, issues, most=3, least=1):
    conditions = []
    for place in rng.choice(len(issues), rng.integers(least, most + 1)).tolist():
        values = issues[place].values
        low, high = sorted(rng.integers(len(values), size=2).tolist())
        allowed = frozenset({values[low], values[high]})
        if issues[place].kind != "discrete" and rng.random() < 0.8:
            allowed = Between(values[low], values[high])
        conditions.append(Condition(place, allowed))
    return tuple(conditions)


def group(rng, issues, depth=2, aggregation="sum"):
    members = [
        group(rng, issues, depth - 1, str(rng.choice(["sum", "min", "max"])))
        if depth and rng.random() < 0.3
        else Box(float(rng.integers(-3, 10)), region(rng, issues, least=0), rng.random() < 0.2)
        for _ in range(rng.integers(4, 9) if depth == 2 else rng.integers(4))
    ]
    return Group(tuple(members), aggregation, float(rng.choice([1, 1, 0.5, 2, -1])))


def linear(rng, issues, cap=math.inf, levels=10):
    """Tenths, so that ties are common and sums are rounded."""
    scores = (rng.integers(levels + 1, size=len(issue.values)) / levels for issue in issues)
    weights = rng.integers(-1, 5, size=len(issues)) / 10
    return Linear(tuple(weights.tolist()), tuple(Table(tuple(s.tolist())) for s in scores), cap)


def random_domain(seed, kinds=None, sizes=None, constraints=None):
    """`kinds` has an l for each linear seat and an h for each hypercube one."""
    rng = np.random.default_rng(seed)
    issues = tuple(
        Issue.integer(f"i{at}", at - 2, at - 3 + size)
        if size > 5 or rng.random() < 0.5
        else Issue.discrete(f"i{at}", "abcde"[:size])
        for at, size in enumerate(sizes or rng.integers(1, 5, size=rng.integers(1, 6)).tolist())
    )
    # One deal is always spared.
    spared = [issue.values[rng.integers(len(issue.values))] for issue in issues]
    count = rng.integers(5) * (seed % 2) if constraints is None else constraints
    regions = (region(rng, issues, least=2) for _ in range(count))
    forbidden = tuple(r for r in regions if not all(spared[c.issue] in c.allowed for c in r))
    profiles = []
    for seat, kind in enumerate(kinds or "l" * rng.choice([1, 2, 2, 2, 3, 5])):
        cap = float(rng.choice([math.inf, math.inf, 0.5]))
        utility = (
            linear(rng, issues, cap) if kind == "l" else Hypercube(group(rng, issues), 40, cap)
        )
        profiles.append(Profile(f"p{seat}", utility, float(rng.choice([-1, 0, 0, 0.2, 0.3, 0.5]))))
    return assemble("random", Space(issues, forbidden), profiles)


def from_tables(tables, reservation, forbidden=()):
    """Linear seats, from scores indexed [seat][issue][code]."""
    issues = tuple(Issue.integer(f"i{at}", 0, len(row) - 1) for at, row in enumerate(tables[0]))
    profiles = [
        Profile(f"p{seat}", Linear((1.0,) * len(own), tuple(Table(tuple(r)) for r in own)), floor)
        for seat, (own, floor) in enumerate(zip(tables, reservation, strict=True))
    ]
    return assemble("tables", Space(issues, tuple(forbidden)), profiles)


def equal_to(issue, value):
    return Condition(issue, Between(value, value))


def neighbours_differ(issues, values):
    pairs = ((at, value) for at in range(issues - 1) for value in range(values))
    return [(equal_to(at, value), equal_to(at + 1, value)) for at, value in pairs]
