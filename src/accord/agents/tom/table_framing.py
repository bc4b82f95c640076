"""Any other game, as a small table of deals under the domain's conjectures about each seat.

The partner's next offer may be any deal at all, so the table is drawn up again at each turn, and
a new mind is told the offers so far. It then counts gains over the value of waiting.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from accord.agents.tom import kernels
from accord.agents.tom.candidates import Candidate, Candidates
from accord.agents.tom.deadline import Deadline
from accord.agents.tom.framing import MAX_WORK, Framing, Parameters, Position
from accord.agents.tom.learning import TableLearning
from accord.agents.tom.memory import REMEMBERED, Memory
from accord.agents.tom.mixture import OrderMixture, Side
from accord.core.acts import Act, Propose
from accord.core.arrays import Floats, Ints
from accord.core.errors import InputError, TooLargeError
from accord.core.negotiator import Context, Turn
from accord.core.seeds import generator

MAX_CONJECTURES = 256
MAX_SHORTCUT_ORDER = 8
_PROMISING, _TRADES = 32, 64
MAX_TABLE = REMEMBERED + _PROMISING + _TRADES
_POINTS = 1000
"""In its best gain, where offers are free."""
_LEAST_WORK = 200_000
"""What a look at a table costs in Python, however small the table is."""
_SEARCHES_AFTER = (1, 2, 4, 8)
"""Offers received."""
_STEP = 0.03
"""Of its best gain. Until the value of waiting has moved that far, its last thought stands."""


class TableFraming(Framing):
    def __init__(self, view: Any, context: Context, parameters: Parameters) -> None:
        self._view, self._seed, self._parameters = view, context.seed, parameters
        self._candidates = candidates = Candidates(view, context.rng)
        self._best = max(float(candidates.gains.max()), 0.0) or 1.0
        is_free = context.offer_cost <= kernels.EPSILON
        self._point = self._best / _POINTS if is_free else context.offer_cost
        self._offer_cost = 0.0 if is_free else 1.0
        self._memory = Memory(parameters.learning_speed)
        self._latest: Candidate | None = None
        self._position: Position | None = None
        self._received = 0
        self._names: dict[int, Sequence[str]] = {}
        self._scales: dict[int, Floats] = {}
        self._trades: list[int] = []
        self._hopes = candidates.gains.max(keepdims=True)
        """The most that it could gain from a deal that the partner gains from, by goal."""
        # Order 0 imagines nobody, and order 1 does not imagine how it is seen itself.
        for seat in (1 - view.seat, view.seat)[: parameters.order]:
            self._survey(seat)
        if parameters.order:
            goals = max(map(len, self._names.values()))
            _check_work(parameters, min(len(candidates.deals), MAX_TABLE), goals)

    def observe(self, seat: int, act: Act) -> None:
        if isinstance(act, Propose):
            self._latest = self._candidates.of_offer(act.deal)
            self._memory.add(self._latest, sent=seat == self._view.seat)
            self._received += seat != self._view.seat

    def position(self, turn: Turn) -> Position:
        view, point, last = self._view, self._point, self._position
        received, offer = self._memory.received, None if turn.offer is None else self._latest
        if self._received in _SEARCHES_AFTER:
            self._candidates.search_near(received)
        deadline = Deadline(
            turn.offers_made, turn.rounds, self._offer_cost, view.discount, view.reservation / point
        )
        in_hand = max((each.gain for each in received), default=0.0)
        by_goal = deadline.waiting(self._hopes / point, in_hand / point)
        waiting = float(np.average(by_goal, weights=last.mind.beliefs if last else None))
        if (
            last
            and offer
            and self._parameters.repeats_to_wait
            and not deadline.is_last_offer
            and waiting >= max(offer.gain / point, 0)
            and abs(waiting - (last.waiting or 0)) < _STEP * self._best / point
        ):
            return replace(last, offer_gain=offer.gain / point)
        self._position = self._think(deadline, waiting, offer)
        return self._position

    def _think(self, deadline: Deadline, waiting: float, offer: Candidate | None) -> Position:
        parameters, seat, floor = self._parameters, self._view.seat, max(waiting, 0.0)
        table = self._draw_up(floor * self._point)
        deals, codes = [row.deal for row in table], np.array([row.codes for row in table])
        gains = np.array([row.gain for row in table]).round(9) / self._point
        learning = TableLearning(
            len(table),
            self._memory.learning_speed,
            parameters.no_repeat and not (parameters.repeats_to_wait and deadline.is_last_offer),
            parameters.shortcut,
            self._candidates.distances(codes, codes),
        )
        own, partner = self._side(seat, deals), self._side(1 - seat, deals)
        mind = OrderMixture(parameters.order, learning, own, partner, gains)
        places = {row.key: place for place, row in enumerate(table)}
        sent, received = np.zeros((2, len(table)), dtype=bool)
        for is_own, each in self._memory:
            (mind.send if is_own else mind.receive)(places[each.key])
            (sent if is_own else received)[places[each.key]] = True
        offers = own.gains[:, received], partner.gains[:, sent[::-1]]
        later = range(1, min(parameters.order + 1, deadline.left))
        mind.face(floor, [self._imagined(deadline, ahead, offers[ahead % 2]) for ahead in later])
        offered = None if offer is None else places[offer.key]
        thought = mind.deliberate(offered)
        gain = None if offered is None else float(gains[offered])
        # Once an offer has been refused, one more is no likelier to succeed than waiting allows.
        is_spent = sent.any() and not deadline.is_last_offer and waiting < max(gain or 0, 0)
        if is_spent or not deadline.left:
            thought = replace(thought, reply=_leave(gain))
        elif thought.reply == kernels.WITHDRAW and (waiting > 0 or not self._offer_cost):
            open_gains = np.where(sent & (not parameters.repeats_to_wait), 0.0, gains)
            thought = replace(thought, reply=_hold_out(thought.values, open_gains, floor, gain))
        goals = self._names.get(1 - seat, ())
        return Position(mind, thought, gain, deals.__getitem__, gains, self._point, goals, floor)

    def _imagined(self, deadline: Deadline, ahead: int, offers: Floats) -> Floats:
        """The value of waiting, by goal, to the seat that moves so many offers ahead."""
        hopes = np.full(len(offers), self._best / self._point)
        then = replace(deadline, made=deadline.made + ahead)
        return then.waiting(hopes, offers.max(axis=1) if offers.size else 0.0).clip(min=0)

    def partner_gains(self, deals: Sequence[Any]) -> Floats:
        partner = 1 - self._view.seat
        return self._conjectures(partner, deals)[1] * self._scales[partner] * self._point

    def _draw_up(self, waiting: float) -> list[Candidate]:
        """By falling gain, since a tie in value goes to the first."""
        candidates = self._candidates
        chosen: Sequence[int] = range(len(candidates.deals))
        if len(chosen) > _PROMISING + _TRADES:
            chosen = self._promising(waiting) + self._trades
        rows = chain((each for _, each in self._memory), map(candidates.__getitem__, chosen))
        table = {row.key: row for row in rows}
        return [table[key] for key in sorted(table, key=lambda key: (-key[1], key[0]))]

    def _promising(self, waiting: float) -> list[int]:
        """The deals that order 0 would value most."""
        candidates, worth = self._candidates, self._candidates.gains - waiting
        if offers := list(self._memory):
            sent = np.array([sent for sent, _ in offers])[:, None]
            codes, above = np.array([each.codes for _, each in offers]), worth > 0
            apart = candidates.distances(codes, candidates.codes[above])
            exponents = np.where(sent, 1 - apart, apart).sum(axis=0)
            worth[above] *= (1 - self._memory.learning_speed) ** exponents
        seen, chosen = {each.key for _, each in offers}, []
        for index in np.argsort(-worth, kind="stable").tolist():
            if (key := candidates[index].key) not in seen:
                seen.add(key)
                chosen.append(index)
                if len(chosen) == _PROMISING:
                    break
        return chosen

    def _survey(self, seat: int) -> None:
        """Seats' units cannot be compared, so each conjecture's best gain is made this seat's."""
        self._names[seat], gains = self._conjectures(seat, self._candidates.deals)
        best = gains.max(axis=1, keepdims=True)
        self._scales[seat] = self._best / self._point / np.where(best > 0, best, 1.0)
        if seat != self._view.seat:
            self._trades = _trades(self._candidates.gains, gains).tolist()
            self._hopes = np.where(gains > 0, self._candidates.gains, 0.0).max(axis=1)

    def _side(self, seat: int, deals: Sequence[Any]) -> Side:
        gains = np.zeros((0, len(deals)))
        if seat in self._scales:
            gains = self._conjectures(seat, deals)[1] * self._scales[seat]
        by_own_code = gains if seat == self._view.seat else gains[:, ::-1]
        return Side(np.ones(len(deals)), np.ascontiguousarray(by_own_code), None)

    def _conjectures(self, seat: int, deals: Sequence[Any]) -> tuple[Sequence[str], Floats]:
        given = self._view.conjectures(seat, deals, generator(self._seed, "conjectures", seat))
        where, names = f"{type(self._view).__name__}.conjectures", tuple(given)
        if not 0 < len(names) <= MAX_CONJECTURES:
            raise InputError(f"{where} gave {len(names):,}. Give 1 to {MAX_CONJECTURES}.")
        if names != self._names.get(seat, names):
            raise InputError(f"{where} gave others when asked again. Draw only from its rng.")
        rows = [np.asarray(row, dtype=float) for row in given.values()]
        if any(row.shape != (len(deals),) or not np.isfinite(row).all() for row in rows):
            raise InputError(f"{where} must give a finite gain for each of the deals.")
        return names, np.array(rows).round(9)


def _leave(offer_gain: float | None) -> int:
    """The reply where going on is worth less than ending the game."""
    return kernels.ACCEPT if offer_gain is not None and offer_gain > 0 else kernels.WITHDRAW


def _hold_out(values: Floats, gains: Floats, waiting: float, offer_gain: float | None) -> int:
    """The reply where no offer has a positive value, and yet going on is no loss."""
    above = gains > waiting
    merits = np.where(above, values, -np.inf) if above.any() else gains
    code = int(np.argmax(merits >= merits.max() - kernels.EPSILON))
    return code if gains[code] > max(offer_gain or 0, 0) else _leave(offer_gain)


def _trades(own: Floats, theirs: Floats) -> Ints:
    """Under each conjecture, this seat's best deals that give the partner shares of its best."""
    theirs = theirs[:: math.ceil(len(theirs) / _TRADES)]
    shares = np.linspace(1, 0, _TRADES // len(theirs), endpoint=False)
    chosen = []
    for gains in theirs:
        order = np.lexsort((-gains, -own))
        chosen += [order[np.argmax(gains[order] >= share * gains.max())] for share in shares]
    return np.unique(chosen)


def _check_work(parameters: Parameters, size: int, goals: int) -> None:
    look = max(goals * size**2, _LEAST_WORK)
    exact = min(1 + int(math.log(MAX_WORK / look, max(size, 2))), MAX_SHORTCUT_ORDER)
    highest = MAX_SHORTCUT_ORDER if parameters.shortcut else exact
    if parameters.order > highest:
        advice = "" if parameters.order > MAX_SHORTCUT_ORDER else ", or set shortcut=true"
        raise TooLargeError(
            f"Reasoning at order {parameters.order} over a table of {size} deals and {goals} "
            f"conjectures takes too long. Lower order to {highest}{advice}."
        )
