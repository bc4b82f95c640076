"""Three or more seats, and discounting."""

import pytest

import accord
from accord import Accept, Propose, Withdraw
from tests.scripted import Script, TableDomain

THREE = TableDomain([(3, 2, 0), (0, 2, 3), (1, 2, 1)], (1, 1, 1))


def play(*scripts, domain=THREE, **options):
    return accord.negotiate(domain, [Script(*acts) for acts in scripts], **options)


def test_a_deal_needs_every_other_seat_to_accept():
    result = play([Propose(1)], [Accept()], [Accept()])
    assert (result.outcome, result.deal, result.gains) == ("agreement", 1, (1, 1, 1))


def test_a_counter_offer_voids_earlier_acceptances():
    result = play([Propose(0), Accept()], [Accept(), Accept()], [Propose(2)])
    assert [event.actor for event in result.events[1:-1]] == [0, 1, 2, 0, 1]
    assert (result.deal, result.offers) == (2, (0, 2))


def test_one_withdrawal_ends_it_for_all():
    result = play([Propose(1)], [Accept()], [Withdraw()])
    assert (result.outcome, result.utilities) == ("withdrawal", (1, 1, 1))


def test_only_offers_count_toward_the_limit():
    result = play([Propose(0), Accept()], [Accept(), Propose(1)], [Propose(2)], rounds=3)
    assert (result.outcome, result.offers, result.time) == ("timeout", (0, 2, 1), 1)


class Discounted(TableDomain):
    def discount(self, seat):
        return (0.25, 1.0)[seat]


@pytest.mark.parametrize(
    ("reply", "utilities", "gains"),
    [(Accept(), (1, 2), (0.5, 1)), (Withdraw(), (0.5, 1), (0, 0))],
)
def test_utility_and_reservation_shrink_with_normalised_time(reply, utilities, gains):
    result = play([Propose(0), reply], [Propose(1)], domain=Discounted(), rounds=4)
    assert (result.time, result.utilities, result.gains) == (0.5, utilities, gains)
    assert result.undiscounted_utilities == (2 * utilities[0], utilities[1])
    assert result.mediator.utilities == (2, 2)
