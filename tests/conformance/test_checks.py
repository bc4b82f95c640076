"""The exported checks pass what is sound, and catch each thing that is broken on purpose."""

import itertools
import pickle
import random
import re
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest

import accord
from accord.conformance.kinds import KINDS
from tests.scripted import Broken, Dice, Eager, TableDomain, TableView, UnlistedDomain

LEGAL, REPEATS = "legal acts", "same seed, same game"
REFERENCE, PRIVATE = "no reference to a secret", "no private leak"
PIE = (range(8, -1, -1), range(9))


class Pie(TableDomain):
    def __init__(self, utilities=PIE, reservations=(2, 2)):
        super().__init__(utilities, reservations)

    def view(self, seat):
        view = super().view(seat)
        view._table = self.utilities
        return view


def twin(domain, seat):
    utilities, reservations = domain.utilities.copy(), list(domain.reservations)
    utilities[1 - seat], reservations[1 - seat] = np.roll(utilities[1 - seat], 3), 5
    return type(domain)(utilities, reservations)


def showing(reveal):
    """A domain whose views have one more member, made from the domain and the other seat."""

    class Showing(Pie):
        def view(self, seat):
            view = super().view(seat)
            view.extra = reveal(self, 1 - seat)
            return view

    return Showing()


def caught(check, message, function, *arguments, **options):
    with pytest.raises(accord.ConformanceError, match=re.escape(message)) as failure:
        function(*arguments, **options)
    assert failure.value.check == check
    assert str(pickle.loads(pickle.dumps(failure.value))) == str(failure.value)


def test_what_is_sound_passes_and_is_told_which_checks_ran():
    assert accord.check_domain(Pie(), twin=twin) == [LEGAL, REPEATS, REFERENCE, PRIVATE]
    assert accord.check_domain(Pie(), agent=Dice) == [LEGAL, REPEATS, REFERENCE]
    assert accord.check_negotiator(Dice, Pie(), twin=twin) == {"table": [LEGAL, REPEATS, PRIVATE]}
    assert accord.check_negotiator("tests.scripted:Dice", Pie()) == {"table": [LEGAL, REPEATS]}


def test_without_a_domain_a_negotiator_meets_every_kind_that_has_what_it_needs():
    class Careful(Dice):
        def act(self, turn):
            return accord.Propose(self.view.deals[int(self.view.utilities.argmax())])

    passed = accord.check_negotiator(Careful, seeds=1, rounds=3)
    assert list(passed) == [kind.name for kind in KINDS if "large" not in kind.name]
    caught(LEGAL, "may not propose", accord.check_negotiator, Dice)


def test_a_negotiator_that_draws_from_the_global_generators_repeats():
    class Coin(Dice):
        def act(self, turn):
            return accord.Propose(random.randrange(9))

    assert accord.check_negotiator(Coin, Pie()) == {"table": [LEGAL, REPEATS]}


def test_the_order_of_an_events_fields_is_no_difference():
    orders = itertools.cycle(["ab", "ab", "ba", "ba"])

    class Unordered(Dice):
        def start(self, view, context):
            super().start(view, context)
            context.emit("note", dict.fromkeys(next(orders), 1))

    assert accord.check_negotiator(Unordered, Pie(), seeds=1) == {"table": [LEGAL, REPEATS]}


class Inventive(accord.Negotiator):
    def act(self, turn):
        return accord.Propose(99)


class LateFault(Dice):
    def act(self, turn):
        return (
            accord.Reject()
            if turn.seat == 1 and turn.offers_made > 6
            else accord.Propose(turn.seat * 8)
        )


class UnseededDice(Dice):
    def act(self, turn):
        return accord.Propose(random.SystemRandom().randrange(9))


class Counting(Dice):
    games = itertools.count()

    def start(self, view, context):
        super().start(view, context)
        context.emit("note", {"guess": float("nan"), "game": next(self.games)})


class Telepath(Dice):
    """Reads what its other self is worth through the class."""

    views = {}  # noqa: RUF012 - that is the fault

    def start(self, view, context):
        super().start(view, context)
        self.views[view.seat] = view

    def act(self, turn):
        return accord.Propose(int(self.views[1 - turn.seat].utilities.argmax()))


class Burglar(Dice):
    def act(self, turn):
        return accord.Propose(int(self.view._table[1 - turn.seat].argmax()))


class SilentBurglar(Dice):
    def act(self, turn):
        self.context.emit("guess", {"best": self.view._table[1 - turn.seat].argmax()})
        return super().act(turn)


@pytest.mark.parametrize(
    ("agent", "check", "message"),
    [
        (Eager, LEGAL, "There is no offer to accept"),
        (Inventive, LEGAL, "there is no deal 99"),
        (LateFault, LEGAL, "Seat 1 (LateFault) failed after 7 offers"),
        (Broken, LEGAL, "Broken against Broken on table, seed 0: ZeroDivisionError: no idea"),
        (UnseededDice, REPEATS, "propose event went from"),
        (Counting, REPEATS, "'game' in seat 0's note event"),
        (Telepath, PRIVATE, "seat 0 saw the same acts"),
        (Burglar, PRIVATE, "'deal' in seat 0's propose event went from 8 to 2"),
        (SilentBurglar, PRIVATE, "'best' in seat 0's guess event"),
    ],
)
def test_a_broken_negotiator_is_caught(agent, check, message):
    caught(check, message, accord.check_negotiator, agent, Pie(), twin=twin)


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind.twin], ids=lambda kind: kind.name)
def test_each_built_in_twin_shows_a_leak(kind):
    class Gossip(accord.Negotiator):
        views = {}  # noqa: RUF012 - that is the fault

        def start(self, view, context):
            super().start(view, context)
            self.views[view.seat] = view

        def act(self, turn):
            other = self.views[1 - min(turn.seat, 1)]
            own = other.search(self.context.rng)[1] if hasattr(other, "search") else other.utilities
            self.context.emit("heard", {"utilities": own, "reservation": other.reservation})
            return accord.Withdraw()

    caught(PRIVATE, "heard event", accord.check_negotiator, Gossip, kind.load(), twin=kind.twin)


class Gullible(Pie):
    def parse_deal(self, deal):
        return deal


class Careless(Pie):
    def parse_deal(self, deal):
        return self.deals.index(deal)


class Fussy(Pie):
    def parse_deal(self, deal):
        return super().parse_deal(99 if deal == 8 else deal)


class Shifting(Pie):
    def parse_deal(self, deal):
        return min(super().parse_deal(deal), 7)


class Vetoing(Pie):
    def objection(self, seat, deal):
        return "it is unlucky" if deal == 4 else None


class Misseated(Pie):
    def view(self, seat):
        return super().view(0)


class Mispriced(Pie):
    def utility(self, seat, deal):
        return super().utility(seat, deal) + (deal == 5)


class Impatient(Pie):
    def discount(self, seat):
        return 0.5


class Wearing(Pie):
    def view(self, seat):
        self.reservations = tuple(value + 0.1 for value in self.reservations)
        return super().view(seat)


@dataclass
class Chatty(TableView):
    _partner: np.ndarray

    def describe(self, deal):
        return f"worth {self._partner[deal]} to them"


class Talkative(Pie):
    def view(self, seat):
        return Chatty(seat, 2, self.deals, self.utilities[seat], self.utilities[1 - seat])


@pytest.mark.parametrize(
    ("domain", "check", "message"),
    [
        (Gullible(), LEGAL, "must raise InputError, so that"),
        (Careless(), LEGAL, "must raise InputError, not ValueError"),
        (Fussy(), LEGAL, "parse_deal refuses a deal, 8, that seat 0 lists"),
        (Shifting(), LEGAL, "parse_deal turns a deal, 8, into 7"),
        (Vetoing(), LEGAL, "seat 0 may not offer 4"),
        (Misseated(), LEGAL, "view(1) must be an accord.View whose seat is 1"),
        (Mispriced(), LEGAL, "lists 5 at 3, but utility gives 4"),
        (Impatient(), LEGAL, "discount must be the same in its view"),
        (Pie(((1, np.nan), (0, 1))), LEGAL, "utility for 1 is not finite"),
        (Pie(reservations=(0, -np.inf)), LEGAL, "seat 1's reservation value is not finite"),
        (Wearing(), REPEATS, "played again"),
        (lambda seed: Pie(np.random.default_rng().random((2, 9)) + 2), REPEATS, "again"),
        (lambda seed: showing(lambda *_: random.random()), REPEATS, "seat 0's view.extra differs"),
        (showing(lambda domain, _: {"rules": [domain]}), REFERENCE, "extra leads to the domain"),
        (showing(lambda domain, n: Pie.view(domain, n)), REFERENCE, "leads to seat 1's view"),
        (showing(lambda domain, _: domain.utilities), REFERENCE, "holds another seat's utilities"),
        (showing(lambda domain, n: domain.utilities[n].tolist()), REFERENCE, "holds another"),
    ],
)
def test_a_broken_domain_is_caught(domain, check, message):
    caught(check, message, accord.check_domain, domain)


@pytest.mark.parametrize(
    ("domain", "member"),
    [
        (showing(lambda domain, n: domain.reservations[n]), "extra"),
        (showing(lambda domain, n: domain.utilities.sum(axis=0)), "extra"),
        (showing(lambda domain, n: SimpleNamespace(hint={domain.reservations[n]})), "extra"),
        (showing(lambda domain, n: date(2000, 1, domain.reservations[n])), "extra"),
        (showing(lambda domain, n: Fraction(1, domain.reservations[n])), "extra"),
        (showing(lambda domain, n: lambda: domain.reservations[n]), "extra"),
        (Talkative(), "describe"),
    ],
)
def test_only_a_twin_shows_a_leak_that_is_worked_out_from_a_secret(domain, member):
    assert PRIVATE not in accord.check_domain(domain)
    caught(PRIVATE, f"seat 0's view.{member} differs", accord.check_domain, domain, twin=twin)


def test_public_values_that_equal_the_partners_utilities_are_no_leak():
    listed = Pie()
    listed.deals = list(listed.deals)
    assert REFERENCE in accord.check_domain(listed)
    prices = showing(lambda *_: list(range(9)))
    caught(REFERENCE, "If those are public, give a twin", accord.check_domain, prices)
    assert PRIVATE in accord.check_domain(prices, twin=twin)


def test_a_secret_behind_an_underscore_shows_only_if_the_agent_uses_it():
    assert PRIVATE in accord.check_domain(Pie(), twin=twin)
    caught(PRIVATE, "same acts", accord.check_domain, Pie(), twin=twin, agent=Burglar)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: accord.check_domain(Pie(), twin=lambda domain, seat: Pie()), "no leak could show"),
        (lambda: accord.check_domain(Pie(), twin=lambda domain, seat: None), "with 2 seats, not"),
        (lambda: accord.check_domain(Pie(), twin=Pie()), "twin must be a function"),
        (lambda: accord.check_domain(Pie), "Pie is a class"),
        (lambda: accord.check_domain(UnlistedDomain(), agent="bayes"), "Give an agent that can"),
        (lambda: accord.check_domain(Pie(), seeds=0), "seeds: should be greater"),
        (lambda: accord.check_negotiator(Dice()), "each game needs a new negotiator"),
        (lambda: accord.check_negotiator(Pie), "is not a spec string or an instance"),
        (lambda: accord.check_negotiator("tmo"), "Did you mean 'tom'?"),
        (lambda: accord.check_negotiator("tom", UnlistedDomain()), "tom cannot play table"),
        (lambda: accord.check_negotiator(Dice, twin=twin), "Give that domain too"),
        (lambda: accord.check_negotiator(Dice, Pie(), rounds=1), "rounds: should be greater"),
    ],
)
def test_a_check_that_cannot_be_made_is_refused(call, message):
    with pytest.raises(accord.InputError, match=re.escape(message)):
        call()
