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
ENDINGS = {"accept": accord.Accept(), "withdraw": accord.Withdraw()}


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
    waiting, is_ultimatum = None, False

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

    def face(self, waiting):
        self.b = self.b / (max(self.b) or 1)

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

    def face(self, waiting):
        if self.lower:
            self.lower.face(waiting)
        if waiting:
            self.waiting = waiting[0]
            self.partner.face(waiting[1:])
        self.is_ultimatum = not waiting

    def imagined_gains(self, goal):
        return self.partner_gains[goal] - (self.waiting[goal] if self.waiting else 0)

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
            stale = [self.partner.values(self.imagined_gains(g)) for g in range(len(self.p))]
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
        if self.is_ultimatum:
            chance = sum(
                p * max(theirs[self.table.rest(code)], 0) / max(*theirs, E)
                for p, theirs in zip(self.p, self.partner_gains, strict=True)
            )
            return chance * (gains[code] + 1) - 1
        partner = self.partner.clone()
        if not stale:
            partner.receive(self.table.rest(code), real=False)
        worth = 0
        for goal, p in enumerate(self.p):
            if p == 0:
                continue
            values = stale[goal] if stale else None
            reply = partner.decide(self.imagined_gains(goal), self.table.rest(code), values)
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
        values = self.model.values(self.gains)
        self.context.emit("thought", thought_of(self.model, max(0, *values) * self.point))
        reply = self.model.decide(self.gains, offered, values)
        if reply in ENDINGS:
            return ENDINGS[reply]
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
    """For a domain whose deals all fit on one table, in a game of under 32 offers."""

    def __init__(self, order, learning_speed=0.8, no_repeat=None, shortcut=False):
        self.order, self.speed = order, learning_speed
        self.no_repeat, self.shortcut = no_repeat, shortcut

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

        self.goals = [imagined(view.seat, self.deals), imagined(1 - view.seat, self.deals[::-1])]
        self.best, self.offers, self.thought = best / self.point, [], None
        self.hopes = [max(self.gains)]
        if self.order:
            self.hopes = [max(self.gains * (goal[::-1] > 0)) for goal in self.goals[1]]
        self.p = [1 / len(self.hopes)] * len(self.hopes)

    def observe(self, seat, act):
        if isinstance(act, accord.Propose):
            offer = (seat == self.view.seat, self.deals.index(act.deal))
            self.offers = [*(each for each in self.offers if each != offer), offer]

    def waiting(self, made, hope, offers):
        in_hand, rounds = max(offers, default=0), self.context.rounds
        hope, kept = max(hope, in_hand, 0), self.view.discount ** (2 / rounds)
        low = max(min(in_hand, 0), -hope)
        cost = 2 * self.context.offer_cost + (1 - kept) * self.view.reservation
        value = 0
        for turn in reversed(range(made + 2, rounds, 2)):
            chance = 2 / (2 + min(turn // 2 - 1, (rounds - 1 - turn) // 2))
            sure = max(value, 0, in_hand if turn < rounds - 1 else 0)
            if sure < hope:
                sure += chance * (hope - sure) ** 3 / (3 * (hope - low) ** 2)
            value = kept * sure - cost / self.point
        return min(value, 0.99 * hope)

    def mind(self, made, left):
        speed = 1 - (1 - self.speed) ** min(1, 6 / max(len(self.offers), 1))
        no_repeat = left > 2 if self.no_repeat is None else self.no_repeat
        codes = list(map(self.view.encode, self.deals))
        table = DealTable(codes, None, self.goals, None, speed, no_repeat, self.shortcut)
        table.parts = self.view.parts
        mind = model(self.order, locked=False)
        mind.begin(table, 0)
        for is_own, code in self.offers:
            (mind.send if is_own else mind.receive)(code, real=True)
        got = [
            [code for is_own, code in self.offers if not is_own],
            [table.rest(code) for is_own, code in self.offers if is_own],
        ]
        mind.face(
            [
                [
                    max(0, self.waiting(made + ahead, self.best, goal[got[ahead % 2]]))
                    for goal in self.goals[ahead % 2]
                ]
                for ahead in range(1, left)
            ]
        )
        return mind

    def act(self, turn):
        made, left = turn.offers_made, turn.rounds - turn.offers_made - 1
        offered = None if turn.offer is None else self.deals.index(turn.offer)
        gain = 0 if offered is None else self.gains[offered]
        got = [self.gains[code] for is_own, code in self.offers if not is_own]
        sent = [code for is_own, code in self.offers if is_own]
        waiting = np.dot(self.p, [self.waiting(made, hope, got) for hope in self.hopes])
        may_stand = self.thought and not self.no_repeat and left > 2 and waiting >= max(gain, 0)
        if may_stand and abs(waiting - self.floor) < 0.03 * self.best:
            self.context.emit("thought", self.thought)
            return accord.Propose(self.deals[sent[-1]])
        mind, self.floor = self.mind(made, left), max(waiting, 0)
        self.p = getattr(mind, "p", self.p)
        thinker = mind
        while thinker.order > max(left, 1):
            thinker = thinker.lower
        values = thinker.values(self.gains - self.floor)
        reply = mind.decide(self.gains - self.floor, offered, values)
        leave = "accept" if gain > 0 else "withdraw"
        if not left or (sent and left > 2 and waiting < max(gain, 0)):
            reply = leave
        elif reply == "withdraw" and (waiting > 0 or not self.context.offer_cost):
            codes = [code for code in range(len(values)) if not (self.no_repeat and code in sent)]
            if above := [code for code in codes if self.gains[code] > self.floor]:
                codes = [code for code in above if values[code] >= max(np.take(values, above)) - E]
            reply = codes[0] if codes and self.gains[codes[0]] > max(gain, 0) else leave
        best = max(values) if isinstance(reply, str) else values[reply]
        is_shown = best > E or not isinstance(reply, str)
        self.thought = thought_of(mind, (best + self.floor) * self.point * is_shown)
        self.context.emit("thought", self.thought)
        return ENDINGS[reply] if reply in ENDINGS else accord.Propose(self.deals[reply])


def thought_of(mind, best):
    return {"best": best, "goals": getattr(mind, "p", None), "confidence": getattr(mind, "c", None)}
