"""Negotiators and a domain written against the public surface only, as a user would."""

from dataclasses import dataclass

import numpy as np

import accord


class Script(accord.Negotiator):
    """Plays the given acts in order, then withdraws."""

    def __init__(self, *acts):
        self.acts = list(acts)

    def act(self, turn):
        return self.acts.pop(0) if self.acts else accord.Withdraw()


class Dice(accord.Negotiator):
    """Proposes at random, and accepts what gains it at least `floor`."""

    needs = (accord.Listed,)

    def __init__(self, floor=1):
        self.floor = floor

    def act(self, turn):
        if turn.offer is not None:
            gain = self.view.utility(turn.offer) - self.view.reservation
            if gain >= self.floor:
                return accord.Accept()
        return accord.Propose(self.view.deals[self.context.rng.integers(len(self.view.deals))])


class Broken(accord.Negotiator):
    def act(self, turn):
        raise ZeroDivisionError("no idea")


class Eager(accord.Negotiator):
    def act(self, turn):
        return accord.Accept()


@dataclass
class TableView(accord.View):
    seat: int
    reservation: float
    deals: range
    utilities: np.ndarray

    def utility(self, deal):
        return float(self.utilities[deal])


class TableDomain(accord.Domain):
    """A deal is a column of a table of utilities."""

    name = "table"

    def __init__(self, utilities=((3, 2, 0), (0, 2, 3)), reservations=(1, 1)):
        self.utilities, self.reservations = np.array(utilities, dtype=float), reservations
        self.seats, self.deals = len(utilities), range(len(utilities[0]))

    def utility(self, seat, deal):
        return float(self.utilities[seat, deal])

    def reservation(self, seat):
        return self.reservations[seat]

    def view(self, seat):
        return TableView(seat, self.reservations[seat], self.deals, self.utilities[seat])

    def parse_deal(self, deal):
        if deal not in self.deals:
            raise accord.InputError(f"there is no deal {deal}")
        return int(deal)


class UnlistedDomain(TableDomain):
    """Its views can value a deal, and no more."""

    def view(self, seat):
        view = BareView()
        view.seat, view.reservation, view._worth = (
            seat,
            self.reservation(seat),
            self.utilities[seat],
        )
        return view


class BareView(accord.View):
    def utility(self, deal):
        return float(self._worth[deal])
