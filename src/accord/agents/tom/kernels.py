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

import numpy as np

from accord.core.arrays import Bools, Floats, Ints
from accord.core.compiling import compiled

ACCEPT = -1
WITHDRAW = -2
EPSILON = 1e-9

_at = np.uint64
"""An unsigned index spares Numba's check for a negative one, which stops vectorisation."""

_SLACK = 1e-6
"""Keeps every offer that ties with the best among those valued in full."""


@compiled(inline="always")
def _decide(best_value: float, best_code: int, offered: int, offered_gain: float) -> int:
    reply = WITHDRAW + (best_value > EPSILON) * (best_code - WITHDRAW)
    accepts = (offered_gain > 0) & (offered_gain >= best_value - EPSILON) | (reply == offered)
    return reply + accepts * (ACCEPT - reply)


@compiled()
def choose(values: Floats, gains: Floats, offered: Ints) -> Ints:
    """The reply to each offer of a mind with these values. An offer of -1 stands for none."""
    best_value, best_code = -np.inf, 0
    for code, value in enumerate(values):
        if value > best_value + EPSILON:
            best_value, best_code = value, code
    replies = np.empty_like(offered)
    for index, code in enumerate(offered):
        replies[index] = _decide(best_value, best_code, code, gains[code] if code >= 0 else 0.0)
    return replies


@compiled(inline="always")
def _heavier(weight: float, code: int, later: float, later_code: int) -> tuple[float, int]:
    wins = later > weight + EPSILON
    return later if wins else weight, code + wins * (later_code - code)


@compiled()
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


@compiled()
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


@compiled()
def _reply_to_each(weights: Floats, gains: Floats, codes: Ints) -> None:
    """In place, turn the heaviest offer after each offer into the reply to it."""
    for offered in range(len(codes)):
        codes[offered] = _decide(weights[offered] - 1, codes[offered], offered, gains[offered])


@compiled()
def _sweep(
    maxima: Floats,
    codes: Ints,
    first_axis: int,
    sizes: Ints,
    sent: Ints,
    keep: float,
    weights: Floats,
    heaviest: Ints,
) -> None:
    """Fill in the heaviest offer, and its weight, after getting each offer.

    `maxima` and `codes` keep a row for each axis. Those up to `first_axis` must be up to date.
    """
    stride, last = 1, len(sizes) - 1
    for axis in range(last):
        if axis >= first_axis:
            out, out_codes = maxima[axis + 1], codes[axis + 1]
            _pass(maxima[axis], codes[axis], sizes[axis], stride, sent[axis], keep, out, out_codes)
            _running_maximum(out, out_codes, sizes[axis + 1], sizes[axis] * stride)
        stride *= sizes[axis]
    _pass(maxima[last], codes[last], sizes[last], stride, sent[last], keep, weights, heaviest)


@compiled()
def _first_row(weights: Floats, maxima: Floats, codes: Ints, size: int) -> None:
    for code, weight in enumerate(weights):
        maxima[0, code], codes[0, code] = weight, code
    _running_maximum(maxima[0], codes[0], size, 1)


@compiled()
def order0_replies(weights: Floats, gains: Floats, sizes: Ints, keep: float) -> Ints:
    """An order-0 mind's reply to every offer, indexed [goal, offer]."""
    replies = np.empty(weights.shape, dtype=np.int64)
    maxima = np.empty((len(sizes), weights.shape[1]))
    codes = np.empty(maxima.shape, dtype=np.int64)
    best = np.empty(weights.shape[1])
    for goal in range(len(weights)):
        _first_row(weights[goal], maxima, codes, sizes[0])
        # Nothing was sent, which is the same as sending more of each colour than there is.
        _sweep(maxima, codes, 0, sizes, sizes, keep, best, replies[goal])
        _reply_to_each(best, gains[goal], replies[goal])
    return replies


@compiled()
def expected_worth(
    offers: Ints, replies: Ints, beliefs: Floats, gains: Floats, bonus: Floats
) -> Floats:
    """What each offer is worth, indexed [offer, own goal], given the partner's replies to it.

    `replies` is indexed [partner's goal, partner's code] and `gains` [own code, own goal].
    """
    worth = np.zeros((len(offers), gains.shape[1]))
    last = len(gains) - 1
    for partner_goal, belief in enumerate(beliefs):
        for index in range(len(offers) if belief > 0 else 0):
            reply = replies[partner_goal, _at(last - offers[index])]
            if reply != WITHDRAW:
                hand = _at(offers[index] if reply == ACCEPT else last - reply)
                extra = bonus[hand] - (1 if reply == ACCEPT else 2)
                floor = -np.inf if reply == ACCEPT else -1.0
                for goal in range(gains.shape[1]):
                    worth[index, goal] += belief * max(floor, gains[hand, goal] + extra)
    return worth


@compiled()
def _promising(offers: Ints, replies: Ints, beliefs: Floats, ceiling: Floats, least: float) -> Ints:
    """The offers that could be worth `least`, were each hand's gain at its `ceiling`."""
    last = len(ceiling) - 1
    bounds = np.zeros(len(offers))
    for partner_goal, belief in enumerate(beliefs):
        if belief > 0:
            for index, offer in enumerate(offers):
                reply = replies[partner_goal, _at(last - offer)]
                hand = _at(offer if reply < 0 else last - reply)
                bounds[index] += belief * max(ceiling[hand] - 1, 0.0)
    kept, count = np.empty_like(offers), 0
    for index, offer in enumerate(offers):
        kept[count] = offer
        count += int(bounds[index] >= least)
    return kept[:count]


@compiled()
def _best_offers(offers: Ints, worth: Floats, allowed: Bools) -> tuple[Floats, Ints]:
    """For each own goal, the highest worth above 0, and the first offer that has it."""
    values, codes = np.zeros(worth.shape[1]), np.zeros(worth.shape[1], dtype=np.int64)
    for index, offer in enumerate(offers):
        for goal in range(len(values)):
            if worth[index, goal] > values[goal] + EPSILON and allowed[offer, goal]:
                values[goal], codes[goal] = worth[index, goal], offer
    return values, codes


@compiled()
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
    goals, n = partner_weights.shape
    axes = len(sizes)
    maxima = np.empty((goals, axes, n))
    codes = np.empty((goals, axes, n), dtype=np.int64)
    swept_for = np.full((goals, axes), -1)
    for goal in range(goals):
        _first_row(partner_weights[goal], maxima[goal], codes[goal], sizes[0])
    offers, top_gain = _candidates(gains, allowed)
    best, predicted = np.empty(n), np.zeros((goals, n), dtype=np.int64)
    bonus, ceiling, sent = np.zeros(n), top_gain.copy(), np.zeros_like(sizes)
    favourites = np.zeros(gains.shape[1], dtype=np.int64)
    replies = np.full((gains.shape[1], n), WITHDRAW)
    for visit in range(n):
        offered = n - 1 - _visit(visit, sizes, sent)
        if not asked[offered]:
            continue
        belief = beliefs[offered]
        for goal in range(goals):
            if belief[goal] > 0:
                stale = _first_change(swept_for[goal], sent)
                _sweep(maxima[goal], codes[goal], stale, sizes, sent, keep, best, predicted[goal])
                _reply_to_each(best, partner_gains[goal], predicted[goal])
        if len(shared):
            _expect_shared(belief, shared, top_gain, bonus, ceiling)
        worth = expected_worth(favourites, predicted, belief, gains, bonus)
        floor = _best_offers(favourites, worth, allowed)[0].min()
        promising = _promising(offers, predicted, belief, ceiling, max(floor - _SLACK, EPSILON))
        worth = expected_worth(promising, predicted, belief, gains, bonus)
        values, favourites = _best_offers(promising, worth, allowed)
        for goal, value in enumerate(values):
            replies[goal, offered] = _decide(value, favourites[goal], offered, gains[offered, goal])
    return replies


@compiled()
def _candidates(gains: Floats, allowed: Bools) -> tuple[Ints, Floats]:
    """The offers allowed under some goal, and every hand's highest gain under any."""
    offers, count = np.empty(len(gains), dtype=np.int64), 0
    top_gain = np.empty(len(gains))
    for code in range(len(gains)):
        top_gain[code], offers[count] = gains[code].max(), code
        count += int(allowed[code].any())
    return offers[:count], top_gain


@compiled()
def _visit(number: int, sizes: Ints, hand: Ints) -> int:
    """Fill in the hand at this place in an order with colour 0 slowest, and return its code."""
    code = 0
    for axis in range(len(sizes) - 1, -1, -1):
        number, hand[axis] = divmod(number, sizes[axis])
        code = code * sizes[axis] + hand[axis]
    return code


@compiled()
def _first_change(old: Ints, new: Ints) -> int:
    """Bring `old` up to date, and return the first position at which it was not."""
    first = len(old)
    for axis in range(len(old) - 1, -1, -1):
        if old[axis] != new[axis]:
            first, old[axis] = axis, new[axis]
    return first


@compiled()
def _expect_shared(
    beliefs: Floats, shared: Floats, top_gain: Floats, bonus: Floats, ceiling: Floats
) -> None:
    bonus.fill(0.0)
    for goal, belief in enumerate(beliefs):
        for code in range(len(bonus)):
            bonus[code] += belief * shared[goal, code]
    for code in range(len(bonus)):
        ceiling[code] = top_gain[code] + bonus[code]
