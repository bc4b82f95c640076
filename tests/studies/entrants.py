"""Entrants and domains for round robins."""

import numpy as np

import accord
from tests.scripted import TableDomain


class Flaky(accord.Negotiator):
    """Gives in at once, but fails where there are more deals than `most`."""

    needs = (accord.Listed,)

    def __init__(self, most=100, when="act"):
        self.most, self.when = most, when

    def start(self, view, context):
        super().start(view, context)
        self._fail("start")

    def act(self, turn):
        self._fail("act")
        return accord.Accept() if turn.offer is not None else accord.Propose(self.view.deals[0])

    def _fail(self, when):
        if when == self.when and len(self.view.deals) > self.most:
            raise IndexError("too big for me")


class Allergic(Flaky):
    """Gives in at once, but fails if it is offered deal 1."""

    def act(self, turn):
        if turn.offer == 1:
            raise IndexError("not that one")
        return super().act(turn)


class Stubborn(accord.Negotiator):
    """Asks for one deal, and takes no other."""

    def __init__(self, deal=0):
        self.deal = deal

    def act(self, turn):
        return accord.Accept() if turn.offer == self.deal else accord.Propose(self.deal)


class Specialist(accord.Negotiator):
    """Holds out for its best deal in domains of `size` deals, and elsewhere takes anything."""

    needs = (accord.Listed,)

    def __init__(self, size=2):
        self.size = size

    def act(self, turn):
        best = self.view.deals[self.view.utilities.argmax()]
        gives_in = turn.offer is not None and len(self.view.deals) != self.size
        return accord.Accept() if gives_in or turn.offer == best else accord.Propose(best)


def pie(deals=2, least=1.0, first=1.0, second=1.0, zero=0.0):
    """Each seat gains between `least` and 10, in units of `first` and `second` from `zero`."""
    shares = np.linspace(least, 10, deals)
    return TableDomain([zero + first * shares, zero + second * shares[::-1]], (zero, zero))


def common():
    return TableDomain([[4, 4], [4, 4]], (0, 0))
