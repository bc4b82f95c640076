"""The replies that a mind expects, under rules that `tom`'s own kernels have no place for.

As there, arrays are indexed by the code of their owner's hand, and a reply is the code of a
counter-offer, ACCEPT or WITHDRAW. A draw is a number in [0, 1) that settles ties: 0 takes the
lowest code.
"""

from typing import NamedTuple

import numpy as np

from accord.agents.tom.kernels import ACCEPT, EPSILON, WITHDRAW
from accord.core.arrays import Bools, Floats, Ints
from accord.core.compiling import compiled

_TIE = 1 - 1e-11
_at = np.uint64


class Reasoning(NamedTuple):
    """How order 0 learns and chooses, and how its reply is valued."""

    sizes: Ints
    hands: Ints
    """Chip counts, indexed [colour, code]."""
    keep: float
    """What is left of a belief for each colour in which an offer asks for too much."""
    received_equal: int
    """1 if asking for as many as a received offer left is too much, and 0 if only more is."""
    sent_equal: int
    offer_cost: float
    least: float
    """The value at or below which a mind withdraws."""
    first_goal_counter: bool
    counter_as_offer: bool


@compiled(inner=True)
def _sweep(stages: Floats, sizes: Ints, keep: float, equal: int) -> None:
    """From the weights in the first row, the heaviest after receiving each offer in the last."""
    stride = 1
    for axis in range(len(sizes)):
        span = sizes[axis] * stride
        for block in range(0, stages.shape[1], span):
            for start in range(block, block + stride):
                best = 0.0
                for code in range(start, start + span, stride):
                    best = max(best, stages[axis, _at(code)])
                best *= keep
                for code in range(start, start + span, stride):
                    with_it = max(best, stages[axis, _at(code)])
                    stages[axis + 1, _at(code)] = best if equal else with_it
                    best = with_it
        stride = span


@compiled(inner=True)
def _heaviest(stages: Floats, offered: int, draw: float, how: Reasoning) -> int:
    """Trace a sweep back to its offer. Ties are drawn one colour at a time."""
    code, stride = offered, stages.shape[1]
    for axis in range(len(how.sizes) - 1, -1, -1):
        stride //= how.sizes[axis]
        target, held = stages[axis + 1, _at(code)] * _TIE, how.hands[axis, _at(offered)]
        start, ties = code - held * stride, 0
        for count in range(how.sizes[axis]):
            share = how.keep if count + how.received_equal > held else 1.0
            if stages[axis, _at(start + count * stride)] * share >= target:
                ties += 1
                takes, draw = _takes_tie(draw, ties)
                code = start + count * stride if takes else code
    return code


@compiled(inner=True)
def _takes_tie(draw: float, ties: int) -> tuple[bool, float]:
    """Whether the latest of so many ties replaces the choice, and a draw for the next."""
    if ties == 1:
        return True, draw
    scaled = draw * ties
    return scaled >= ties - 1, scaled - 1.0 * int(scaled) if scaled >= ties - 1 else scaled / (
        ties - 1
    )


@compiled(inner=True)
def _order0(
    weights: Floats,
    discounts: Floats,
    gains: Floats,
    beliefs: Floats,
    asked: Bools,
    draws: Floats,
    how: Reasoning,
    stages: Floats,
    replies: Ints,
) -> None:
    is_swept = False
    for goal in range(len(beliefs)):
        if beliefs[goal] == 0:
            continue
        if not (is_swept and how.first_goal_counter):
            for code in range(len(asked)):
                stages[0, code] = weights[goal, code] * discounts[code]
            _sweep(stages, how.sizes, how.keep, how.received_equal)
            is_swept = True
        for offered in range(len(asked)):
            if asked[offered]:
                best, gain = stages[len(how.sizes), offered] - how.offer_cost, gains[goal, offered]
                if gain > 0 and gain >= best - EPSILON:
                    reply = ACCEPT
                elif best > how.least:
                    reply = _heaviest(stages, offered, draws[goal * len(asked) + offered], how)
                else:
                    reply = WITHDRAW
                replies[goal, offered] = ACCEPT if reply == offered else reply


@compiled(inner=True)
def _worth(
    replies: Ints,
    beliefs: Floats,
    gains: Floats,
    shared: Floats,
    asked: Bools,
    counter_as_offer: bool,
    bonus: Floats,
    values: Floats,
) -> None:
    last = len(asked) - 1
    for code in range(len(asked)):
        bonus[code] = 0.0
        for goal in range(len(shared)):
            bonus[code] += beliefs[goal] * shared[goal, code]
        for own in range(gains.shape[1]):
            values[code, own] = 0.0
    for goal in range(len(beliefs)):
        for offered in range(len(asked) if beliefs[goal] > 0 else 0):
            reply, offer = replies[goal, offered], _at(last - offered)
            if asked[offered] and reply != WITHDRAW:
                hand = offer if reply == ACCEPT or counter_as_offer else _at(last - reply)
                extra, floor = (
                    (bonus[hand] - 1, -np.inf) if reply == ACCEPT else (bonus[hand] - 2, -1.0)
                )
                for own in range(gains.shape[1]):
                    values[offer, own] += beliefs[goal] * max(floor, gains[hand, own] + extra)


class Scratch(NamedTuple):
    """The arrays that the kernels work in."""

    stages: Floats
    replies: Ints
    discounts: Floats
    bonus: Floats
    values: Floats


def scratch(how: Reasoning, partner_goals: int, own_goals: int) -> Scratch:
    colours, size = how.hands.shape
    return Scratch(
        np.empty((colours + 1, size)),
        np.empty((partner_goals, size), dtype=np.int64),
        np.ones(size),
        np.empty(size),
        np.empty((size, own_goals)),
    )


@compiled(allocates=False)
def order0_replies(
    weights: Floats,
    gains: Floats,
    beliefs: Floats,
    asked: Bools,
    draws: Floats,
    how: Reasoning,
    work: Scratch,
) -> None:
    """Fill in `work.replies` with order 0's to the offers asked about, under each possible goal."""
    _order0(weights, work.discounts, gains, beliefs, asked, draws, how, work.stages, work.replies)


@compiled(allocates=False)
def worth(
    replies: Ints,
    beliefs: Floats,
    gains: Floats,
    shared: Floats,
    asked: Bools,
    how: Reasoning,
    work: Scratch,
) -> None:
    """Fill in `work.values` from the partner's replies. They and `gains` are by [code, goal]."""
    _worth(replies, beliefs, gains, shared, asked, how.counter_as_offer, work.bonus, work.values)


@compiled(allocates=False)
def order1_choices(
    asked: Bools,
    beliefs: Floats,
    gains: Floats,
    allowed: Bools,
    shared: Floats,
    partner_weights: Floats,
    partner_gains: Floats,
    partner_asked: Bools,
    draws: Floats,
    how: Reasoning,
    work: Scratch,
    best: Floats,
    choices: Ints,
) -> None:
    """Fill in order 1's best value and offer, by [own goal, offer], once it has each offer.

    `beliefs[offer]` is what it then believes. `gains` and `allowed` are by [code, own goal].
    """
    size = len(asked)
    for offered in range(size):
        if not asked[offered]:
            continue
        for code in range(size):
            work.discounts[code] = 1.0
        for colour in range(len(how.sizes)):
            sent = how.hands[colour, size - 1 - offered] - how.sent_equal
            for code in range(size):
                work.discounts[code] *= how.keep if how.hands[colour, code] > sent else 1.0
        belief, later = beliefs[offered], draws[offered:]
        _order0(
            partner_weights,
            work.discounts,
            partner_gains,
            belief,
            partner_asked,
            later,
            how,
            work.stages,
            work.replies,
        )
        slip = how.counter_as_offer
        _worth(work.replies, belief, gains, shared, partner_asked, slip, work.bonus, work.values)
        for own in range(len(best)):
            value, choice, ties, draw = 0.0, 0, 1, draws[len(draws) - 1 - offered]
            for code in range(size):
                if allowed[code, own] and work.values[code, own] > value + EPSILON:
                    value, choice, ties = work.values[code, own], code, 1
                elif allowed[code, own] and work.values[code, own] >= value - EPSILON:
                    ties += 1
                    takes, draw = _takes_tie(draw, ties)
                    choice = code if takes else choice
            best[own, offered], choices[own, offered] = value, choice
