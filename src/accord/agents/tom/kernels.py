"""The hot loops of theory of mind. They stay in one file because Numba's cache watches only
the file of the function that it compiled, not those of the functions that it calls.

Every array is indexed by the code of the hand that its owner would hold, so one seat's code `x`
is the other's `n - 1 - x`. A reply is the code of a counter-offer, ACCEPT or WITHDRAW.

An order-0 mind gives an offer Z the weight belief x (gain + 1), and proposes the heaviest.
Receiving R multiplies that weight by `keep` once for each colour with Z > R. That factor is
separable, so the best reply to every R comes from one pass along each colour's axis: the larger
of the running maximum up to R and `keep` times the maximum of the whole line. Having sent O adds
a factor for each colour with Z >= O, which only adds a third term to the pass.

Passes go from the least significant colour to the most. A later position on the axis then always
means a higher code, so requiring it to win by more than EPSILON gives ties to the lowest code.
"""

from typing import Any, NamedTuple

import numpy as np

from accord.core.arrays import Bools, Floats, Ints
from accord.core.compiling import compiled

ACCEPT = -1
WITHDRAW = -2
EPSILON = 1e-9

_at = np.uint64
"""An unsigned index spares Numba's check for a negative one, which stops vectorisation."""

_variable: Any = np.int64
"""Numba would compile a function once more for each constant that it is passed."""

_SLACK = 1e-6
"""Keeps every offer that ties with the best among those valued in full."""


@compiled(inner=True)
def _decide(best_value: float, best_code: int, offered: int, offered_gain: float) -> int:
    reply = WITHDRAW + (best_value > EPSILON) * (best_code - WITHDRAW)
    accepts = (offered_gain > 0) & (offered_gain >= best_value - EPSILON) | (reply == offered)
    return reply + accepts * (ACCEPT - reply)


def choose(values: Floats, gains: Floats, offered: Ints) -> Ints:
    """The reply to each offer of a mind with these values. An offer of -1 stands for none."""
    replies = np.empty_like(offered)
    _choose(values, gains, offered, replies)
    return replies


@compiled(allocates=False)
def _choose(values: Floats, gains: Floats, offered: Ints, replies: Ints) -> None:
    best_value, best_code = -np.inf, _variable(0)
    for code in range(len(values)):
        if values[code] > best_value + EPSILON:
            best_value, best_code = values[code], code
    for index in range(len(offered)):
        code = offered[index]
        replies[index] = _decide(best_value, best_code, code, gains[code] if code >= 0 else 0.0)


@compiled(inner=True)
def _heavier(weight: float, code: int, later: float, later_code: int) -> tuple[float, int]:
    wins = later > weight + EPSILON
    return later if wins else weight, code + wins * (later_code - code)


@compiled(inner=True)
def _running_maximum(weights: Floats, codes: Ints, size: int, stride: int) -> None:
    """In place, along one axis of flat arrays."""
    for block in range(0, len(weights), size * stride):
        for start in range(block, block + (size - 1) * stride, stride):
            before, here = _at(start), _at(start + stride)
            for line in range(_at(stride)):
                weights[here + line], codes[here + line] = _heavier(
                    weights[before + line],
                    codes[before + line],
                    weights[here + line],
                    codes[here + line],
                )


@compiled(inner=True)
def _pass(
    maxima: Floats,
    codes: Ints,
    size: int,
    stride: int,
    sent: int,
    keep: float,
    out: Floats,
    out_codes: Ints,
) -> None:
    """From running maxima along an axis, the heaviest offer after sending and getting a count."""
    for block in range(0, len(out), size * stride):
        for got in range(size):
            low, high = min(sent - 1, got), max(sent - 1, got)
            whole, once = _at(block + max(low, 0) * stride), _at(block + high * stride)
            twice, here = _at(block + (size - 1) * stride), _at(block + got * stride)
            exists = 1.0 if low >= 0 else 0.0
            for line in range(_at(stride)):
                weight, code = exists * maxima[whole + line], codes[whole + line]
                weight, code = _heavier(
                    weight, code, keep * maxima[once + line], codes[once + line]
                )
                out[here + line], out_codes[here + line] = _heavier(
                    weight, code, keep * keep * maxima[twice + line], codes[twice + line]
                )


@compiled(allocates=False)
def _sweep(
    maxima: Floats,
    codes: Ints,
    first_axis: int,
    sizes: Ints,
    sent: Ints,
    keep: float,
    gains: Floats,
    weights: Floats,
    replies: Ints,
) -> None:
    """Fill in the reply to each offer, and the weight of the heaviest counter-offer.

    `maxima` and `codes` keep a row for each axis. Those up to `first_axis` must be up to date.
    """
    stride, last = _variable(1), len(sizes) - 1
    for axis in range(last):
        if axis >= first_axis:
            out, out_codes = maxima[axis + 1], codes[axis + 1]
            _pass(maxima[axis], codes[axis], sizes[axis], stride, sent[axis], keep, out, out_codes)
            _running_maximum(out, out_codes, sizes[axis + 1], sizes[axis] * stride)
        stride *= sizes[axis]
    _pass(maxima[last], codes[last], sizes[last], stride, sent[last], keep, weights, replies)
    for offered in range(len(replies)):
        replies[offered] = _decide(weights[offered] - 1, replies[offered], offered, gains[offered])


@compiled(allocates=False)
def _first_row(weights: Floats, maxima: Floats, codes: Ints, size: int) -> None:
    """Bring a sweep's `maxima` and `codes` up to date for the first axis."""
    for start in range(0, len(weights), size):
        weight, best = weights[start], start
        for code in range(start, start + size):
            weight, best = _heavier(weight, best, weights[_at(code)], code)
            maxima[0, _at(code)], codes[0, _at(code)] = weight, best


def order0_replies(weights: Floats, gains: Floats, sizes: Ints, keep: float) -> Ints:
    """An order-0 mind's reply to every offer, indexed [goal, offer]."""
    replies, best = np.empty(weights.shape, dtype=np.int64), np.empty(weights.shape[1])
    maxima = np.empty((len(sizes), len(best)))
    codes, size = np.empty(maxima.shape, dtype=np.int64), int(sizes[0])
    for goal in range(len(weights)):
        _first_row(weights[goal], maxima, codes, size)
        # Nothing was sent, which is the same as sending more of each colour than there is.
        _sweep(maxima, codes, 0, sizes, sizes, keep, gains[goal], best, replies[goal])
    return replies


def expected_worth(
    offers: Ints, replies: Ints, beliefs: Floats, gains: Floats, bonus: Floats
) -> Floats:
    """What each offer is worth, indexed [offer, own goal], given the partner's replies to it.

    `replies` is indexed [partner's goal, partner's code] and `gains` [own code, own goal].
    """
    worth = np.empty((len(offers), gains.shape[1]))
    _fill_worth(offers, replies, beliefs, gains, bonus, worth)
    return worth


@compiled(allocates=False)
def _fill_worth(
    offers: Ints, replies: Ints, beliefs: Floats, gains: Floats, bonus: Floats, worth: Floats
) -> None:
    last = len(gains) - 1
    for index in range(len(offers)):
        for goal in range(gains.shape[1]):
            worth[index, goal] = 0.0
    for partner_goal in range(len(beliefs)):
        belief = beliefs[partner_goal]
        for index in range(len(offers) if belief > 0 else 0):
            reply = replies[partner_goal, _at(last - offers[index])]
            if reply != WITHDRAW:
                hand = _at(offers[index] if reply == ACCEPT else last - reply)
                extra = bonus[hand] - (1 if reply == ACCEPT else 2)
                floor = -np.inf if reply == ACCEPT else -1.0
                for goal in range(gains.shape[1]):
                    worth[index, goal] += belief * max(floor, gains[hand, goal] + extra)


@compiled(inner=True)
def _promising(
    offers: Ints,
    replies: Ints,
    beliefs: Floats,
    ceiling: Floats,
    least: float,
    bounds: Floats,
    kept: Ints,
) -> int:
    """Keep and count the offers that could be worth `least`, were each gain at its `ceiling`."""
    last, count = len(ceiling) - 1, 0
    for partner_goal in range(len(beliefs)):
        belief = beliefs[partner_goal]
        for index in range(len(offers) if belief > 0 else 0):
            reply = replies[partner_goal, _at(last - offers[index])]
            hand = _at(offers[index] if reply < 0 else last - reply)
            bounds[index] += belief * max(ceiling[hand] - 1, 0.0)
    for index in range(len(offers)):
        kept[count] = offers[index]
        count += bounds[index] >= least
        bounds[index] = 0.0
    return count


@compiled(inner=True)
def _best_offers(offers: Ints, worth: Floats, allowed: Bools, values: Floats, codes: Ints) -> float:
    """For each own goal, fill in the highest worth above 0, and the first offer that has it.

    Returns the lowest of those values.
    """
    lowest = np.inf
    for goal in range(len(values)):
        value, code = 0.0, 0
        for index in range(len(offers)):
            if worth[index, goal] > value + EPSILON and allowed[offers[index], goal]:
                value, code = worth[index, goal], offers[index]
        values[goal], codes[goal], lowest = value, code, min(lowest, value)
    return lowest


def order1_replies(
    asked: Bools,
    beliefs: Floats,
    gains: Floats,
    allowed: Bools,
    partner_weights: Floats,
    partner_gains: Floats,
    shared: Floats,
    sizes: Ints,
    keep: float,
) -> Ints:
    """An order-1 mind's reply to each offer asked about, indexed [own goal, offer].

    `beliefs[offer]` is what it believes of its partner's goal once it has that offer. `gains` and
    `allowed` are indexed [own code, own goal], and the other tables by the partner's goal first.

    Offers are visited with colour 0 changing most slowly, so that neighbours share all passes but
    the last. Neighbours also tend to draw the same counter-offers: the worth of the previous ones
    is a floor, and only offers whose ceiling reaches it are valued for each goal.
    """
    (n, own_goals), offers = gains.shape, np.flatnonzero(allowed.any(axis=1))
    maxima = np.empty((len(partner_weights), len(sizes), n))
    codes = np.empty(maxima.shape, dtype=np.int64)
    for rows in zip(partner_weights, maxima, codes, strict=True):
        _first_row(*rows, int(sizes[0]))
    top_gain = gains.max(axis=1)
    work = _Workspace(
        maxima=maxima,
        codes=codes,
        swept_for=np.full(maxima.shape[:2], -1),
        sent=np.zeros_like(sizes),
        weights=np.empty(n),
        predicted=np.zeros(partner_weights.shape, dtype=np.int64),
        top_gain=top_gain,
        bonus=np.zeros(n),
        ceiling=top_gain.copy(),
        bounds=np.zeros(len(offers)),
        promising=np.empty(max(len(offers), own_goals), dtype=np.int64),
        worth=np.empty((max(len(offers), own_goals), own_goals)),
        values=np.empty(own_goals),
        favourites=np.zeros(own_goals, dtype=np.int64),
    )
    replies = np.full((own_goals, n), WITHDRAW)
    _order1(
        asked, offers, beliefs, gains, allowed, partner_gains, shared, sizes, keep, work, replies
    )
    return replies


class _Workspace(NamedTuple):
    """The arrays that `_order1` works in."""

    maxima: Floats
    codes: Ints
    swept_for: Ints
    sent: Ints
    weights: Floats
    predicted: Ints
    top_gain: Floats
    bonus: Floats
    ceiling: Floats
    bounds: Floats
    promising: Ints
    worth: Floats
    values: Floats
    favourites: Ints


@compiled(allocates=False)
def _order1(
    asked: Bools,
    offers: Ints,
    beliefs: Floats,
    gains: Floats,
    allowed: Bools,
    partner_gains: Floats,
    shared: Floats,
    sizes: Ints,
    keep: float,
    work: _Workspace,
    replies: Ints,
) -> None:
    sent, predicted, bonus, worth = work.sent, work.predicted, work.bonus, work.worth
    values, favourites = work.values, work.favourites
    for visit in range(len(asked)):
        offered = len(asked) - 1 - _visit(visit, sizes, sent)
        if not asked[offered]:
            continue
        belief = beliefs[offered]
        for goal in range(len(belief)):
            if belief[goal] > 0:
                stale = _first_change(work.swept_for[goal], sent)
                maxima, codes, theirs = work.maxima[goal], work.codes[goal], partner_gains[goal]
                _sweep(
                    maxima, codes, stale, sizes, sent, keep, theirs, work.weights, predicted[goal]
                )
        if len(shared):
            _expect_shared(belief, shared, work.top_gain, bonus, work.ceiling)
        _fill_worth(favourites, predicted, belief, gains, bonus, worth)
        least = max(
            _best_offers(favourites, worth, allowed, values, work.promising) - _SLACK, EPSILON
        )
        count = _promising(
            offers, predicted, belief, work.ceiling, least, work.bounds, work.promising
        )
        _fill_worth(work.promising[:count], predicted, belief, gains, bonus, worth)
        _best_offers(work.promising[:count], worth, allowed, values, favourites)
        for goal in range(len(values)):
            gain = gains[offered, goal]
            replies[goal, offered] = _decide(values[goal], favourites[goal], offered, gain)


@compiled(inner=True)
def _visit(number: int, sizes: Ints, hand: Ints) -> int:
    """Fill in the hand at this place in an order with colour 0 slowest, and return its code."""
    code = 0
    for axis in range(len(sizes) - 1, -1, -1):
        number, hand[axis] = divmod(number, sizes[axis])
        code = code * sizes[axis] + hand[axis]
    return code


@compiled(inner=True)
def _first_change(old: Ints, new: Ints) -> int:
    """Bring `old` up to date, and return the first position at which it was not."""
    first = len(old)
    for axis in range(len(old) - 1, -1, -1):
        if old[axis] != new[axis]:
            first, old[axis] = axis, new[axis]
    return first


@compiled(inner=True)
def _expect_shared(
    beliefs: Floats, shared: Floats, top_gain: Floats, bonus: Floats, ceiling: Floats
) -> None:
    for code in range(len(bonus)):
        bonus[code] = 0.0
    for goal in range(len(beliefs)):
        belief = beliefs[goal]
        for code in range(len(bonus)):
            bonus[code] += belief * shared[goal, code]
    for code in range(len(bonus)):
        ceiling[code] = top_gain[code] + bonus[code]
