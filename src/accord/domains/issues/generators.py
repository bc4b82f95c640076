"""Seeded random domains in the style of the ANAC competitions. Genius can express them all."""

import math
import re
from typing import Annotated

import numpy as np
from pydantic import Field

from accord.core.arrays import Floats
from accord.core.errors import InputError, quote
from accord.core.seeds import generator
from accord.domains.issues.domain import MAX_SEATS, IssueDomain, assemble
from accord.domains.issues.space import MAX_ISSUES, Between, Condition, Issue, Space
from accord.domains.issues.utility import MAX_BOXES, Box, Group, Hypercube, Linear, Profile, Table

_MOST_VALUES = 1_000
_POINTS_SPAN = 100
_CLIMBERS = 32
_TEMPERATURES = (30, 24, 18, 14, 10, 7, 4, 2, 0, 0)

_Issues = Annotated[int, Field(ge=1, le=MAX_ISSUES, description="The number of issues")]
_Values = Annotated[
    int | str, Field(description="Values per issue, or a range such as 3-8 to draw each from")
]
_Seats = Annotated[int, Field(ge=1, le=MAX_SEATS, description="The number of profiles")]
_Reservation = Annotated[float, Field(ge=0, le=1, description="Every seat's reservation value")]
_Discount = Annotated[float, Field(gt=0, le=1, description="Every seat's discount; 1 is none")]


def linear(
    issues: _Issues = 5,
    values: _Values = 5,
    seats: _Seats = 2,
    opposition: Annotated[
        float, Field(ge=0, le=1, description="0 is agreeing, 0.5 unrelated and 1 strictly opposed")
    ] = 0.8,
    reservation: _Reservation = 0.0,
    discount: _Discount = 1.0,
    seed: int = 0,
) -> IssueDomain:
    """A random domain of discrete issues, with weighted additive utilities whose best is 1."""
    rng = generator(seed, "linear")
    sizes = _sizes(rng, "linear", issues, values)
    space = Space(
        tuple(
            Issue.discrete(f"issue-{number}", [f"v{code}" for code in range(size)])
            for number, size in enumerate(sizes)
        )
    )
    correlation = 1 - 2 * opposition
    scores = [_scores(rng, size, seats, correlation) for size in sizes]
    # Priorities come together only near the extremes, so that rivals still have trades to find.
    shared = abs(correlation) ** 4
    priorities = shared * rng.gamma(2, size=issues) + (1 - shared) * rng.gamma(
        2, size=(seats, issues)
    )
    utilities = (
        Linear(_weights(priorities[seat]), tuple(tables[seat] for tables in scores), cap=1.0)
        for seat in range(seats)
    )
    profiles = [Profile(f"seat-{s}", u, reservation, discount) for s, u in enumerate(utilities)]
    return assemble("linear", space, profiles)


def _scores(rng: np.random.Generator, size: int, seats: int, correlation: float) -> list[Table]:
    """One issue's scores for each seat. Opposed seats form two camps, drawn anew for each issue."""
    camps = rng.permutation(np.resize([1.0, -1.0], seats))
    sides = camps if correlation < 0 else np.ones(seats)
    tastes = math.sqrt(abs(correlation)) * np.outer(sides, rng.normal(size=size))
    tastes += math.sqrt(1 - abs(correlation)) * rng.normal(size=(seats, size))
    tastes -= tastes.min(axis=1, keepdims=True)
    worst = rng.integers(40)
    points = worst + np.rint(_POINTS_SPAN * tastes / tastes.max(axis=1, keepdims=True))
    return [Table(tuple(row)) for row in (points / (worst + _POINTS_SPAN)).tolist()]


def _weights(priorities: Floats) -> tuple[float, ...]:
    """The last takes up the rounding, so that adding them in order gives exactly 1."""
    weights = priorities[:-1] / math.fsum(priorities)
    return (*weights.tolist(), 1.0 - float(np.cumsum(np.append(0.0, weights))[-1]))


def hypercube(
    issues: _Issues = 10,
    values: _Values = 10,
    boxes: Annotated[
        int | None,
        Field(ge=1, le=MAX_BOXES, description="Boxes per seat; 3 per issue if not given"),
    ] = None,
    arity: Annotated[
        int, Field(ge=1, le=10, description="The most issues that one box depends on")
    ] = 4,
    seats: _Seats = 2,
    reservation: _Reservation = 0.0,
    discount: _Discount = 1.0,
    seed: int = 0,
) -> IssueDomain:
    """A random domain of integer issues, with utilities that are sums of boxes, whose best is 1."""
    rng = generator(seed, "hypercube")
    sizes = _sizes(rng, "hypercube", issues, values)
    space = Space(tuple(Issue.integer(f"issue-{n}", 0, size - 1) for n, size in enumerate(sizes)))
    profiles = []
    for seat in range(seats):
        drawn = tuple(_box(rng, sizes, arity) for _ in range(boxes or 3 * issues))
        utility = Hypercube(Group(drawn), _highest_found(rng, sizes, drawn), cap=1.0)
        profiles.append(Profile(f"seat-{seat}", utility, reservation, discount))
    return assemble("hypercube", space, profiles)


def _box(rng: np.random.Generator, sizes: list[int], arity: int) -> Box:
    count = rng.integers(min(arity, len(sizes))) + 1
    conditions = []
    for issue in sorted(rng.choice(len(sizes), count, replace=False).tolist()):
        width = int(rng.integers(1, sizes[issue]))
        low = int(rng.integers(sizes[issue] - width + 1))
        conditions.append(Condition(issue, Between(low, low + width - 1)))
    return Box(float(rng.integers(1, 101)), tuple(conditions))


def _highest_found(rng: np.random.Generator, sizes: list[int], boxes: tuple[Box, ...]) -> float:
    """The best sum that a short annealing finds.

    It is apart from the analysis's search so that improving that cannot change what a seed means.
    """
    pays = np.array([box.pay for box in boxes])
    members: list[list[int]] = [[] for _ in sizes]
    masks: list[list[list[bool]]] = [[] for _ in sizes]
    for number, box in enumerate(boxes):
        for condition in box.region:
            members[condition.issue].append(number)
            masks[condition.issue].append(
                [value in condition.allowed for value in range(sizes[condition.issue])]
            )
    axes = [(np.array(m), np.array(mask).T) for m, mask in zip(members, masks, strict=True) if m]
    codes = [rng.integers(len(holds), size=_CLIMBERS) for _, holds in axes]
    misses = np.zeros((_CLIMBERS, len(boxes)), dtype=int)
    for (touched, holds), code in zip(axes, codes, strict=True):
        misses[:, touched] += ~holds[code]
    for temperature in _TEMPERATURES:
        for (touched, holds), code in zip(axes, codes, strict=True):
            elsewhere = misses[:, touched] - ~holds[code]
            gains = ((elsewhere == 0) * pays[touched]) @ holds.T
            code[:] = np.argmax(gains + temperature * rng.gumbel(size=gains.shape), axis=1)
            misses[:, touched] = elsewhere + ~holds[code]
    # Any one box can be met, even if no climber came upon it.
    return float(max(((misses == 0) @ pays).max(), pays.max()))


def _sizes(rng: np.random.Generator, family: str, issues: int, values: int | str) -> list[int]:
    match = re.fullmatch(r"([0-9]{1,9})(?:\s*-\s*([0-9]{1,9}))?", str(values))
    least, most = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
    if not 2 <= least <= most <= _MOST_VALUES:
        raise InputError(
            f"{family}: values: give a number from 2 to {_MOST_VALUES:,}, or a range of them such "
            f"as 3-8, not {quote(values)}."
        )
    return [int(size) for size in rng.integers(least, most + 1, size=issues)]
