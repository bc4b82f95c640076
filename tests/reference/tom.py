"""The rules of docs/reference/theory-of-mind.md, word for word: the oracle for the fast agent.

It keeps the whole tree of models, copies a model for every imagined offer, and shares no code
with the fast path. Offers are the hands that a model would keep, numbered by their codes.
"""

from collections import defaultdict
from copy import copy
from dataclasses import dataclass
from itertools import product

import numpy as np

import accord
from accord.core.seeds import generator

E = 1e-9


@dataclass
class Table:
    """The public facts of one game. Tables of gains are indexed [seat][goal][own code]."""

    hands: np.ndarray
    start: tuple
    gains: list
    shared: list | None
    speed: float
    no_repeat: bool
    shortcut: bool

    def rest(self, code):
        return len(self.hands) - 1 - code

    def doubts(self, seat, code, sent):
        """How many times each offer's belief is discounted."""
        hand = self.hands[code]
        return (self.hands >= hand if sent else self.hands > hand).sum(axis=1)

    def offer_type(self, seat, code):
        change = self.hands[code] - self.start[seat]
        return int(-change[change < 0].sum()), int(change[change > 0].sum())


class Model:
    def decide(self, gains, offered, values=None):
        """Returns "accept", "withdraw" or the code of a counter-offer."""
        values = self.values(gains) if values is None else values
        if offered is not None and gains[offered] > 0 and gains[offered] >= max(0, *values) - E:
            return "accept"
        if max(values) <= E:
            return "withdraw"
        best = 0
        for code, value in enumerate(values):
            if value > values[best] + E:
                best = code
        return "accept" if best == offered else best

    def remember(self, code, real):
        if real and self.table.no_repeat:
            self.made = self.made | {code}


class OrderZero(Model):
    order = 0

    def __init__(self):
        self.accepted, self.total = defaultdict(lambda: 5), defaultdict(lambda: 5)

    def begin(self, table, seat):
        self.table, self.seat, self.made = table, seat, frozenset()
        types = [table.offer_type(seat, code) for code in range(len(table.hands))]
        self.b = np.array([self.accepted[kind] / self.total[kind] for kind in types])

    def clone(self):
        return copy(self)

    def zero_models(self):
        return [self]

    def receive(self, code, real):
        self.b = self.b * (1 - self.table.speed) ** self.table.doubts(self.seat, code, sent=False)

    def send(self, code, real):
        self.b = self.b * (1 - self.table.speed) ** self.table.doubts(self.seat, code, sent=True)
        self.remember(code, real)

    def values(self, gains):
        values = np.where(gains > 0, self.b * (gains + 1) - 1, -1)
        values[list(self.made)] = 0
        return values.tolist()


class OrderK(Model):
    def __init__(self, order, locked):
        self.order = order
        self.partner = model(order - 1, locked=True)
        self.lower = None if locked else model(order - 1, locked=False)

    def begin(self, table, seat):
        self.table, self.seat, self.made, self.c = table, seat, frozenset(), 1.0
        self.partner_gains = table.gains[1 - seat]
        self.p = [1 / len(self.partner_gains)] * len(self.partner_gains)
        self.partner.begin(table, 1 - seat)
        if self.lower:
            self.lower.begin(table, seat)

    def clone(self):
        twin = copy(self)
        twin.partner = self.partner.clone()
        return twin

    def zero_models(self):
        return self.partner.zero_models() + (self.lower.zero_models() if self.lower else [])

    def receive(self, code, real):
        kept, q = self.table.rest(code), []
        for p, gains in zip(self.p, self.partner_gains, strict=True):
            if p == 0 or gains[kept] <= 0:
                q.append(0)
                continue
            values = self.partner.values(gains)
            q.append(p * min(1, max(0, (values[kept] + 1) / (max(0, *values) + 1))))
        accuracy = sum(q)
        self.p = [each / accuracy for each in q] if accuracy else [1 / len(q)] * len(q)
        if self.lower:
            self.c = (1 - self.table.speed) * self.c + self.table.speed * accuracy
            self.lower.receive(code, real)
        self.partner.send(kept, real)

    def send(self, code, real):
        if self.lower:
            self.lower.send(code, real)
        self.partner.receive(self.table.rest(code), real)
        self.remember(code, real)

    def values(self, gains):
        lower = self.lower.values(gains) if self.lower else [0] * len(gains)
        stale = None
        if self.table.shortcut and self.partner.order > 0:
            stale = [self.partner.values(goal) for goal in self.partner_gains]
        values = []
        for code, gain in enumerate(gains):
            if code in self.made:
                values.append(0)
            elif gain <= 0:
                values.append(-1)
            else:
                values.append(
                    self.c * self.predict(gains, code, stale) + (1 - self.c) * lower[code]
                )
        return values

    def predict(self, gains, code, stale):
        partner = self.partner.clone()
        if not stale:
            partner.receive(self.table.rest(code), real=False)
        worth = 0
        for goal, p in enumerate(self.p):
            if p == 0:
                continue
            values = stale[goal] if stale else None
            reply = partner.decide(self.partner_gains[goal], self.table.rest(code), values)
            if reply == "accept":
                worth += p * (gains[code] + self.shared(code) - 1)
            elif reply != "withdraw":
                left = self.table.rest(reply)
                worth += p * max(-1, gains[left] + self.shared(left) - 2)
        return worth

    def shared(self, code):
        if self.table.shared is None:
            return 0
        through_partner = self.table.shared[1 - self.seat][:, self.table.rest(code)]
        return sum(p * gain for p, gain in zip(self.p, through_partner, strict=True))


def model(order, locked):
    return OrderK(order, locked) if order else OrderZero()


def table_of(view, point, speed, no_repeat, shortcut):
    counts = [range(count + 1) for count in reversed(view.splits.pool)]
    hypotheses = view.hypotheses

    def by_own_code(tables):
        return tables and [tables[0] / point, tables[1][:, ::-1] / point]

    return Table(
        np.array([hand[::-1] for hand in product(*counts)]),
        view.splits.start,
        by_own_code(hypotheses.gains),
        by_own_code(hypotheses.shared_gains),
        speed,
        no_repeat,
        shortcut,
    )


class PlainTom(accord.Negotiator):
    def __init__(self, order, learning_speed=0.8, no_repeat=False, shortcut=False):
        self.model = model(order, locked=False)
        self.rules = (learning_speed, no_repeat, shortcut)

    def start(self, view, context):
        super().start(view, context)
        self.point = context.offer_cost or view.hypotheses.point
        self.table = table_of(view, self.point, *self.rules)
        self.gains = (view.own_gains[::-1] if view.seat else view.own_gains) / self.point
        self.model.begin(self.table, view.seat)
        self.last_offer = None

    def code(self, hand):
        return int(np.flatnonzero((self.table.hands == hand).all(axis=1))[0])

    def observe(self, seat, act):
        if isinstance(act, accord.Propose):
            self.last_offer = act.deal
            if seat == self.view.seat:
                self.model.send(self.code(act.deal[seat]), real=True)
        if isinstance(act, accord.Withdraw):
            return
        for zero in self.model.zero_models():
            kind = self.table.offer_type(zero.seat, self.code(self.last_offer[zero.seat]))
            zero.total[kind] += isinstance(act, accord.Propose)
            zero.accepted[kind] += zero.seat != seat

    def act(self, turn):
        offered = None
        if turn.offer is not None:
            offered = self.code(turn.offer[self.view.seat])
            self.model.receive(offered, real=True)
        reply = reply_of(self, offered)
        if isinstance(reply, accord.Accept | accord.Withdraw):
            return reply
        hands = [self.table.hands[reply], self.table.hands[self.table.rest(reply)]]
        return accord.Propose(hands[::-1] if self.view.seat else hands)


class DealTable(Table):
    """Without chips. `hands` has each deal's codes, in the order of the seat numbered 0 here."""

    def doubts(self, seat, code, sent):
        deals = self.hands[::-1] if seat else self.hands
        apart = np.array([self.distance(deals[code], deal) for deal in deals])
        return 1 - apart if sent else apart

    def distance(self, first, second):
        gaps = [
            abs(a - b) / (len(part.values) - 1) if part.ordered else a != b
            for part, a, b in zip(self.parts, first, second, strict=True)
            if len(part.values) > 1
        ]
        return sum(gaps) / len(gaps)

    def offer_type(self, seat, code):
        return None


class PlainTableTom(accord.Negotiator):
    """For a domain whose deals all fit on one table. It keeps one mind for the whole game."""

    def __init__(self, order, learning_speed=0.8, no_repeat=True, shortcut=False):
        self.model = model(order, locked=False)
        self.rules = (learning_speed, no_repeat, shortcut)

    def start(self, view, context):
        super().start(view, context)

        def gain(deal):
            return round(view.utility(deal) - view.reservation, 9)

        self.deals = sorted(view.deals, key=lambda deal: (-gain(deal), view.encode(deal)))
        best = max(gain(self.deals[0]), 0) or 1
        self.point = context.offer_cost or best / 1000
        self.gains = np.array([gain(deal) / self.point for deal in self.deals])

        def imagined(seat, deals):
            rows = view.conjectures(seat, deals, generator(context.seed, "conjectures", seat))
            rows = [np.round(row, 9) for row in rows.values()]
            return [row * best / self.point / (max(*row, 0) or 1) for row in rows]

        gains = [imagined(view.seat, self.deals), imagined(1 - view.seat, self.deals[::-1])]
        table = DealTable(list(map(view.encode, self.deals)), None, gains, None, *self.rules)
        table.parts = view.parts
        self.model.begin(table, 0)

    def observe(self, seat, act):
        if isinstance(act, accord.Propose):
            update = self.model.send if seat == self.view.seat else self.model.receive
            update(self.deals.index(act.deal), real=True)

    def act(self, turn):
        offered = None if turn.offer is None else self.deals.index(turn.offer)
        reply = reply_of(self, offered)
        if isinstance(reply, accord.Accept | accord.Withdraw):
            return reply
        return accord.Propose(self.deals[reply])


def reply_of(agent, offered):
    """An act that ends the game, or the code of a counter-offer."""
    values = agent.model.values(agent.gains)
    agent.context.emit(
        "thought",
        {
            "best": max(0, *values) * agent.point,
            "goals": getattr(agent.model, "p", None),
            "confidence": getattr(agent.model, "c", None),
        },
    )
    reply = agent.model.decide(agent.gains, offered, values)
    return {"accept": accord.Accept(), "withdraw": accord.Withdraw()}.get(reply, reply)
