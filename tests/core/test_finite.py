import math

import pytest

import accord
from tests.scripted import Script, TableDomain

NOT_FINITE = pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf])


class Unlisted(accord.Domain):
    def __init__(self, bad):
        self.bad = bad

    def utility(self, seat, deal):
        return self.bad if (seat, deal) == (1, 20) else 1.0

    def reservation(self, seat):
        return 0.0

    def parse_deal(self, deal):
        return deal

    def view(self, seat):
        return Side(seat, self)


class Side(accord.View):
    reservation = 0.0

    def __init__(self, seat, domain):
        self.seat, self._domain = seat, domain

    def utility(self, deal):
        return self._domain.utility(self.seat, deal)


class Weighing(accord.Negotiator):
    def act(self, turn):
        return accord.Accept() if self.view.utility(turn.offer) > 5 else accord.Withdraw()


def negotiate(domain):
    return accord.negotiate(domain, ["boulware", "conceder"])


@NOT_FINITE
@pytest.mark.parametrize("use", [negotiate, accord.analyze, lambda d: accord.isomorphic(d, d)])
def test_a_listed_utility_or_a_reservation_value_is_refused_at_once(bad, use):
    with pytest.raises(accord.InputError, match=f"seat 1's utility for the deal 2 is {bad}"):
        use(TableDomain([[3, 2, 0], [0, 2, bad]]))
    with pytest.raises(accord.InputError, match=f"seat 0's reservation value is {bad}"):
        use(TableDomain(reservations=(bad, 1)))


@NOT_FINITE
def test_so_is_one_that_only_a_view_lists(bad):
    class Misinformed(TableDomain):
        def view(self, seat):
            return TableDomain([[3, bad, 0], [0, 2, 3]]).view(seat)

    with pytest.raises(accord.InputError, match=f"seat 0's utility for the deal 1 is {bad}"):
        negotiate(Misinformed())


@NOT_FINITE
@pytest.mark.parametrize("partner", [Weighing, lambda: Script(accord.Accept())])
def test_an_unlisted_one_is_refused_when_it_is_valued(bad, partner):
    with pytest.raises(accord.InputError, match=f"1's utility for the deal 20 is {bad}"):
        accord.negotiate(Unlisted(bad), [Script(accord.Propose(20)), partner()])


@pytest.mark.parametrize("discount", [math.nan, math.inf, -0.5])
def test_a_discount_that_would_spoil_the_utilities_is_refused(discount):
    domain = TableDomain()
    domain.discount = lambda seat: discount
    with pytest.raises(accord.InputError, match="seat 0's discount"):
        negotiate(domain)
