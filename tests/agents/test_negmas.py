import json
import math
import os
import random
import socket
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import accord
from accord.api.names import NEGOTIATORS
from accord.core.capabilities import Factored, ListedByParts, Searchable
from accord.core.errors import IncompatibleError, TooLargeError
from accord.domains.issues.domain import assemble
from accord.domains.issues.space import Between, Condition, Issue, Space
from accord.domains.issues.utility import Line, Linear, Profile, Table

pytest.importorskip("negmas_genius_agents")

from negmas.outcomes import SubsetCartesianOutcomeSpace, make_issue, make_os
from negmas.preferences import (
    AffineUtilityFunction,
    ExpDiscountedUFun,
    LinearAdditiveUtilityFunction,
    MappingUtilityFunction,
)
from negmas.sao import (
    BoulwareTBNegotiator,
    ResponseType,
    SAOMechanism,
    SAONegotiator,
    SAOResponse,
)

from accord.agents.negmas.classes import python_classes
from accord.agents.negmas.seat import NegmasSeat
from tests.reference import negmas_native as native
from tests.scripted import Script

SMALL = "linear:issues=3,values=4,seed=1"
RIVALS = (
    *("Atlas3", "HardHeaded", "AgentK", "CUHKAgent", "PonPokoAgent", "AgentGG", "Caduceus"),
    *("MiCRONegotiator", "BoulwareTBNegotiator", "AspirationNegotiator", "RandomNegotiator"),
)


@pytest.fixture(autouse=True)
def no_sockets(monkeypatch):
    def refuse(*arguments, **keywords):
        pytest.fail("a socket was opened")

    monkeypatch.setattr(socket.socket, "__init__", refuse)


def tuples(result):
    deal = result.deal and tuple(result.deal.values())
    return [tuple(offer.values()) for offer in result.offers], deal


def numbered(forbidden=(), cap=math.inf):
    """Whole numbers hash alike everywhere, so even a draw from a set repeats in plain NegMAS."""
    space = Space(tuple(Issue.integer(name, 1, 4) for name in "abc"), forbidden)
    rising, falling = Table((0.0, 0.25, 0.75, 1.0)), Table((1.0, 0.5, 0.25, 0.0))
    utilities = (
        Linear((0.5, 0.25, 0.25), (rising,) * 3, cap),
        Linear((0.2, 0.3, 0.5), (falling,) * 3, cap),
    )
    return assemble("numbered", space, [Profile("p", utility, 0.1) for utility in utilities])


class Diarist(SAONegotiator):
    """Offers its best outcome, and writes down every call."""

    def __init__(self, diary, accepts_at=None, ends_at=None, **options):
        super().__init__(**options)
        self.diary, self.accepts_at, self.ends_at = diary, accepts_at, ends_at

    def note(self, call, state, *details):
        fields = {name: getattr(state, name) for name in state.__match_args__ if name != "time"}
        nmi = self.nmi
        self.diary.append((call, repr(fields), nmi.n_steps, nmi.negotiator_ids, *details))

    def propose(self, state, dest=None):
        self.note("propose", state, dest)
        return self.ufun.best()

    def respond(self, state, source=None):
        self.note("respond", state, source, self.nmi.state.relative_time)
        answers = {
            self.accepts_at: ResponseType.ACCEPT_OFFER,
            self.ends_at: ResponseType.END_NEGOTIATION,
        }
        return answers.get(state.step, ResponseType.REJECT_OFFER)

    def on_negotiation_start(self, state):
        self.note("start", state)

    def on_round_start(self, state):
        self.note("round start", state)

    def on_partner_proposal(self, state, partner_id, offer):
        self.note("proposal", state, partner_id, offer)

    def on_partner_response(self, state, partner_id, outcome, response):
        self.note("response", state, partner_id, outcome, response)

    def on_round_end(self, state):
        self.note("round end", state)

    def on_negotiation_end(self, state):
        self.note("end", state)


def scripted(move):
    class Scripted(SAONegotiator):
        def __call__(self, state, dest=None):
            return move(self, state)

    return NegmasSeat(Scripted, {})


def handed_to(domain, seat=0):
    """The utility function and the interface that a NegMAS seat gets."""
    seen = []

    def look(agent, state):
        seen.extend((agent.ufun, agent.nmi))
        return SAOResponse(ResponseType.END_NEGOTIATION)

    agents = ["hardliner"] * domain.seats
    agents[seat] = scripted(look)
    accord.negotiate(domain, agents)
    return seen


class TestTheirNegotiatorsInOurSeats:
    @pytest.mark.parametrize("name", RIVALS)
    @pytest.mark.parametrize("seat", [0, 1])
    def test_a_game_is_the_same_as_in_a_native_mechanism(self, name, seat):
        is_ported = name in RIVALS[:7]
        domain = accord.load(SMALL) if seat and is_ported else numbered()
        names = [name, "Atlas3"][:: -1 if seat else 1]
        result = accord.negotiate(
            domain, [f"negmas:{n}:brief=false" for n in names], seed=5, rounds=60
        )
        agents = [native.seeded(python_classes()[n], at, 5) for at, n in enumerate(names)]
        assert tuples(result) == native.play(domain, agents, n_steps=30)

    @pytest.mark.parametrize(
        "scripts",
        [
            [{}, {}],
            [{"accepts_at": 2}, {}],
            [{"accepts_at": 3}, {}],
            [{}, {"accepts_at": 3}],
            [{"ends_at": 1}, {}],
            [{}, {"ends_at": 0}],
            [{}, {}, {}],
        ],
        ids=str,
    )
    def test_callbacks_and_states_are_those_of_a_native_mechanism(self, scripts):
        domain = accord.load(f"{SMALL},seats={len(scripts)}")
        ours, theirs = [[] for _ in scripts], [[] for _ in scripts]
        seats = [NegmasSeat(Diarist, {"diary": d, **s}) for d, s in zip(ours, scripts, strict=True)]
        accord.negotiate(domain, seats, rounds=4 * len(scripts))
        agents = [
            native.seeded(Diarist, at, 0, diary=theirs[at], **s) for at, s in enumerate(scripts)
        ]
        native.play(domain, agents, n_steps=4)
        assert ours == theirs
        assert ours[0][-1][0] == "end"

    @pytest.mark.parametrize(("seats", "rounds"), [(2, 7), (3, 10), (4, 9)])
    def test_the_last_turn_is_the_last_step_whatever_the_limit(self, seats, rounds):
        clocks = [[] for _ in range(seats)]

        def move(agent, state):
            seat = agent.nmi.negotiator_index(agent.id)
            clocks[seat].append((state.step, agent.nmi.n_steps, state.relative_time))
            if seats > 2 and seat == 1 and state.step < 2:
                return SAOResponse(ResponseType.ACCEPT_OFFER)
            return SAOResponse(ResponseType.REJECT_OFFER, agent.ufun.best())

        agents = [scripted(move) for _ in range(seats)]
        assert (
            accord.negotiate(f"{SMALL},seats={seats}", agents, rounds=rounds).outcome == "timeout"
        )
        for clock in clocks:
            steps, limits, times = zip(*clock, strict=True)
            assert steps == tuple(range(limits[-1]))
            assert times == tuple(sorted(set(times)))
            assert times[-1] < 1

    @pytest.mark.parametrize("seat", [0, 1])
    def test_it_gets_its_own_linear_utilities_and_no_other(self, seat):
        domain = numbered(cap=0.9)
        profiles = [replace(profile, discount=0.5) for profile in domain.profiles]
        ufun, nmi = handed_to(assemble("discounted", domain.space, profiles), seat)
        assert isinstance(ufun, LinearAdditiveUtilityFunction)
        assert tuple(ufun.weights) == profiles[seat].utility.weights
        assert [ufun(o) for o in nmi.outcomes] == [domain.utility(seat, d) for d in domain.deals]
        assert (ufun.max(), ufun(None), ufun.discount_factor) == (0.9, 0.1, 0.5)
        assert nmi._mechanism.negotiators[1 - seat].ufun is None

    def test_an_offer_between_the_steps_of_a_real_issue_is_valued_exactly(self):
        space = Space((Issue.real("price", 0, 1),))
        domain = assemble("real", space, [Profile("p", Linear((1.0,), (Line(1, 0),)))] * 2)
        seen = []

        def move(agent, state):
            seen.append(agent.ufun(state.current_offer))
            return SAOResponse(ResponseType.ACCEPT_OFFER)

        opener = scripted(lambda *_: SAOResponse(ResponseType.REJECT_OFFER, (0.123,)))
        assert accord.negotiate(domain, [opener, scripted(move)]).deal == {"price": 0.123}
        assert seen == [0.123]

    def test_hard_constraints_leave_only_legal_outcomes(self):
        domain = numbered(forbidden=((Condition(0, Between(4, 4)), Condition(1, Between(3, 4))),))
        ufun, nmi = handed_to(domain)
        assert list(nmi.outcomes) == [tuple(deal.values()) for deal in domain.deals]
        assert (ufun.best(), ufun((4, 4, 4))) == ((3, 4, 4), -math.inf)
        for name in RIVALS:
            assert accord.negotiate(domain, [f"negmas:{name}", "conceder"], rounds=30).offers

    def test_trails_points_are_scaled_to_between_0_and_1(self):
        domain = accord.load("colored-trails", seed=2)
        view, (ufun, nmi) = domain.view(1), handed_to(domain, 1)
        low, high = view.utilities.min(), view.utilities.max()
        expected = [(view.utility(view.decode(o)) - low) / (high - low) for o in nmi.outcomes]
        assert [ufun(outcome) for outcome in nmi.outcomes] == expected
        assert ufun.reserved_value == (view.reservation - low) / (high - low)
        assert accord.negotiate(domain, ["negmas:AgentK", "tom"], rounds=20).offers

    @pytest.mark.parametrize("name", ["HardHeaded", "CUHKAgent", "Caduceus"])
    def test_a_briefed_port_heeds_the_discount_that_it_would_not_read(self, name):
        def offers(discount, brief):
            agents = [f"negmas:{name}{brief}", "hardliner"]
            return accord.negotiate(f"{SMALL},discount={discount}", agents, rounds=40).offers

        assert offers(1, "") == offers(0.5, ":brief=false") != offers(0.5, "")

    def test_a_briefed_port_heeds_its_reservation_value(self):
        domain = accord.load(f"{SMALL},reservation=0.7")
        briefed, plain = (
            accord.negotiate(domain, [f"negmas:Atlas3:brief={brief}", "hardliner"], rounds=100)
            for brief in ("true", "false")
        )
        assert briefed.gains[0] >= 0 > plain.gains[0]

    def test_three_seats_agree(self):
        agents = ["negmas:Atlas3", "conceder", "negmas:ConcederTBNegotiator"]
        assert accord.negotiate(f"{SMALL},seats=3", agents, rounds=90).outcome == "agreement"

    @pytest.mark.parametrize("spec", ["linear:issues=30,values=10", "hypercube"])
    def test_where_deals_are_too_many_to_list_it_concedes_among_those_found(self, spec):
        result = accord.negotiate(spec, ["negmas:LinearTBNegotiator", "hardliner"], rounds=20)
        own = [result.domain.utility(0, deal) for deal in result.offers[::2]]
        assert own[0] > 0.9  # NegMAS's clock has already run by the first offer.
        assert own == sorted(set(own), reverse=True)
        assert own[-1] < 0.7

    def test_an_offer_that_its_search_did_not_find_is_taken_at_its_worth(self):
        def outcome(role):
            partner = Script(*[accord.Propose({"banned": [[role, "defect"]]})] * 5)
            agents = [partner, "negmas:LinearTBNegotiator"]
            return accord.negotiate("prisoners-dilemma", agents, rounds=10).outcome

        assert outcome("row") == "agreement"
        assert outcome("column") != "agreement"

    def test_the_seed_decides_the_game_and_the_callers_streams_are_untouched(self):
        def offers(seed):
            return accord.negotiate(SMALL, ["negmas:PonPokoAgent"] * 2, seed, 40).offers

        def draws(between):
            random.seed(1), np.random.seed(1), np.random.normal()
            return between(), random.random(), np.random.normal(), np.random.rand()

        first, *after = draws(lambda: offers(0))
        assert after == list(draws(tuple)[1:])
        assert first == offers(0) != offers(1)

    def test_each_seat_has_its_own_streams(self):
        drawn = []

        def move(agent, state):
            drawn.extend((random.random(), np.random.rand()))
            return SAOResponse(ResponseType.REJECT_OFFER, agent.ufun.best())

        for _ in range(2):
            accord.negotiate("linear:issues=2,values=3", [scripted(move), scripted(move)], rounds=4)
        assert drawn[:8] == drawn[8:]
        assert len(set(drawn)) == 8

    def test_another_process_plays_the_same_game_and_leaves_no_trace(self, tmp_path):
        game = "linear:issues=3,values=4", ["negmas:MiCRONegotiator", "negmas:PonPokoAgent"], 3, 80
        code = (
            "import accord, json, random; random.seed(0)\n"
            f"print(json.dumps([accord.negotiate(*{game}).offers, random.random()]))"
        )
        done = subprocess.run(
            [sys.executable, "-c", code],
            env={**os.environ, "PYTHONHASHSEED": "7", "HOME": str(tmp_path)},
            cwd=tmp_path,
            capture_output=True,
            check=True,
        )
        accord.negotiate(*game)
        here = [list(accord.negotiate(*game).offers), random.Random(0).random()]
        assert json.loads(done.stdout) == here
        assert (done.stderr, list(tmp_path.iterdir())) == (b"", [])

    @pytest.mark.parametrize(
        "response", [ResponseType.END_NEGOTIATION, ResponseType.LEAVE, ResponseType.REJECT_OFFER]
    )
    def test_ending_or_offering_nothing_is_a_withdrawal(self, response):
        agents = ["hardliner", scripted(lambda *_: SAOResponse(response, None))]
        assert accord.negotiate(SMALL, agents).outcome == "withdrawal"

    @pytest.mark.parametrize(
        ("answer", "message"),
        [
            (SAOResponse(ResponseType.REJECT_OFFER, (1, 2, 9)), "from 1 to 4, not 9"),
            (SAOResponse(ResponseType.REJECT_OFFER, (1, 2)), "not an outcome"),
            (SAOResponse(ResponseType.ACCEPT_OFFER), "no offer to accept"),
            (SAOResponse(ResponseType.WAIT), "WAIT"),
            (SAOResponse(ResponseType.NO_RESPONSE), "NO_RESPONSE"),
        ],
    )
    def test_an_illegal_move_is_a_failure(self, answer, message):
        with pytest.raises(accord.IllegalActError, match=message):
            accord.negotiate(numbered(), [scripted(lambda *_: answer), "boulware"])

    def test_an_exception_is_a_failure_of_that_seat(self):
        before = random.getstate()
        with pytest.raises(ZeroDivisionError, match="Seat 1"):
            accord.negotiate(SMALL, ["boulware", scripted(lambda *_: random.random() / 0)])
        assert random.getstate() == before


class TestNames:
    def test_parameters_reach_the_class(self):
        def offers(spec):
            return accord.negotiate(SMALL, [spec, "hardliner"], rounds=20).offers

        assert offers("negmas:AspirationNegotiator:aspiration_type=conceder") == offers(
            "negmas:AspirationNegotiator:aspiration_type=0.25"
        )
        assert offers("negmas:HardHeaded:e=2.0") != offers("negmas:HardHeaded")

    @pytest.mark.parametrize(
        ("spec", "message"),
        [
            ("negmas:Atlass3", "Did you mean 'negmas:Atlas3'"),
            ("negmas:hardheaded", "Did you mean 'negmas:HardHeaded'"),
            ("negmas:Boulware", "Did you mean 'negmas:BoulwareTBNegotiator'"),
            ("negmas:GeniusNegotiator", "runs in Java"),
            ("negmas:RandomParty", "runs in Java"),
            ("negmas", "name a class"),
            ("negmas:Atlas3:speed=2", "cannot be built with speed"),
            ("negmas:LimitedOutcomesAcceptor", "never makes an offer"),
        ],
    )
    def test_a_bad_spec_is_refused(self, spec, message):
        with pytest.raises(accord.InputError, match=message):
            accord.negotiator(spec)

    def test_no_name_gives_a_java_wrapper(self):
        assert python_classes()["Atlas3"].__module__.startswith("negmas_genius_agents.")
        ancestors = {base.__name__ for c in python_classes().values() for base in c.__mro__}
        assert "GeniusNegotiator" not in ancestors

    def test_a_study_sees_the_versions_of_both_packages(self):
        version = NEGOTIATORS.factory("negmas:Atlas3").version
        assert "negmas 0." in version
        assert "negmas-genius-agents 0." in version

    def test_without_the_extra_the_family_is_listed_and_its_use_says_what_to_install(self):
        code = (
            "import sys; sys.modules['negmas'] = None\n"
            "from accord.api.names import NEGOTIATORS as names\n"
            "print(names.catalogue()[-1]['name']); names.build('negmas:Atlas3')"
        )
        done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
        assert done.stdout == "negmas:ClassName\n"
        assert "InputError: This needs the negmas extra. Install it with: pip" in done.stderr


class Witness(accord.Negotiator):
    """Plays as another negotiator does, and keeps what it is told."""

    def __init__(self, spec):
        self.inner, self.heard, self.turns = accord.negotiator(spec), [], []

    def start(self, view, context):
        super().start(view, context)
        self.inner.start(view, context)

    def observe(self, seat, act):
        self.heard.append((seat, act))
        self.inner.observe(seat, act)

    def act(self, turn):
        self.turns.append(turn)
        return self.inner.act(turn)


def visit(ufun, spec="conceder", **options):
    """One game with the same utility function on both sides."""
    guest = Witness(spec)
    mechanism = SAOMechanism(outcome_space=ufun.outcome_space, **(options or {"n_steps": 10}))
    mechanism.add(accord.to_negmas(guest), ufun=ufun)
    mechanism.add(accord.to_negmas("conceder"), ufun=ufun)
    return guest, mechanism.run()


MIXED = make_os(
    [
        make_issue(["x", 2, None], "kind"),
        make_issue((3, 6), "count"),
        make_issue((0.0, 2.0), "price"),
    ]
)


def mixed_ufun(**options):
    values = [{"x": 0.1, 2: 1.0, None: 0.4}, lambda count: count / 6, lambda price: 4 - price**2]
    return LinearAdditiveUtilityFunction(values, [1, 2, 3], 0.5, outcome_space=MIXED, **options)


class TestOurNegotiatorsInTheirMechanism:
    @pytest.mark.parametrize("callbacks", [True, False])
    @pytest.mark.parametrize(
        "specs", [("frequency", "micro"), ("hardliner", "hardliner"), ("boulware", "random")]
    )
    def test_they_are_told_what_they_would_be_at_home(self, specs, callbacks):
        domain = accord.load(f"{SMALL},discount=0.7,reservation=0.2")
        home, away = ([Witness(spec) for spec in specs] for _ in range(2))
        result = accord.negotiate(domain, home, seed=4, rounds=40)
        guests = [accord.to_negmas(agent, seed=4) for agent in away]
        assert native.play(domain, guests, n_steps=20, extra_callbacks=callbacks) == tuples(result)
        for at_home, guest in zip(home, away, strict=True):
            assert (guest.heard, guest.turns) == (at_home.heard, at_home.turns)
            assert guest.view.utilities.tolist() == at_home.view.utilities.tolist()
            assert (guest.view.discount, guest.view.reservation) == (0.7, 0.2)
            assert (guest.context.rounds, guest.context.seats) == (40, 2)

    def test_among_three_it_hears_every_act(self):
        guest = Witness("linear")
        agents = [BoulwareTBNegotiator(), accord.to_negmas(guest), accord.to_negmas("conceder")]
        offers, deal = native.play(f"{SMALL},seats=3", agents, n_steps=30)
        seats, acts = zip(*guest.heard, strict=True)
        assert seats == tuple(turn % 3 for turn in range(len(seats)))
        assert [tuple(a.deal.values()) for a in acts if isinstance(a, accord.Propose)] == offers
        assert deal is not None
        assert acts[-2:] == (accord.Accept(), accord.Accept())

    def test_mixed_issues_keep_their_values_and_utilities(self):
        ufun = mixed_ufun(reserved_value=1.5)
        guest, state = visit(ufun)
        assert isinstance(guest.view, ListedByParts)
        assert [part.ordered for part in guest.view.parts] == [False, True, True]
        assert guest.view.utility({"kind": "None", "count": 4, "price": 0.123}) == ufun(
            (None, 4, 0.123)
        )
        assert (state.agreement, guest.view.reservation) == ((2, 6, 0.0), 1.5)

    @pytest.mark.parametrize("reserved", [None, -math.inf])
    def test_without_a_reserved_value_any_deal_is_better_than_none(self, reserved):
        view = visit(mixed_ufun(reserved_value=reserved))[0].view
        assert view.utilities.min() - 1e-3 < view.reservation < view.utilities.min()

    @pytest.mark.parametrize(("factor", "discount"), [("step", 0.9**10), ("relative_time", 0.9)])
    def test_a_discount_becomes_ours(self, factor, discount):
        ufun = mixed_ufun(reserved_value=1.5)
        view = visit(ExpDiscountedUFun(ufun, 0.9, factor))[0].view
        assert (view.discount, view.reservation) == (discount, 1.5)
        assert view.utilities.max() == ufun((2, 6, 0.0))

    def test_a_huge_linear_space_is_searched(self):
        space = make_os([make_issue(10, f"i{number}") for number in range(30)])
        guest, state = visit(AffineUtilityFunction([1.0] * 30, outcome_space=space))
        assert isinstance(guest.view, Searchable)
        assert isinstance(guest.view, Factored)
        assert state.agreement == (9,) * 30

    def test_any_other_function_is_tabulated_over_the_valid_outcomes(self):
        issues = make_issue(3, "a"), make_issue(3, "b")
        space = SubsetCartesianOutcomeSpace(issues, outcomes=[(0, 1), (1, 2), (2, 0)])
        guest, state = visit(MappingUtilityFunction(math.prod, outcome_space=space))
        assert isinstance(guest.view, ListedByParts)
        assert (guest.view.utilities.tolist(), state.agreement) == ([0, 2, 0], (1, 2))

    def test_a_function_too_large_to_tabulate_is_refused(self):
        space = make_os([make_issue(10, f"i{number}") for number in range(7)])
        with pytest.raises(TooLargeError, match="10,000,000 outcomes"):
            visit(MappingUtilityFunction(math.prod, outcome_space=space))

    def test_a_time_limit_alone_gives_nominal_rounds(self):
        guest, state = visit(mixed_ufun(), time_limit=600)
        assert (guest.context.rounds, guest.turns[0].time) == (1000, 0)
        assert state.agreement == (2, 6, 0.0)

    def test_an_unmet_need_is_refused(self):
        agents = [accord.to_negmas("tom"), BoulwareTBNegotiator(), BoulwareTBNegotiator()]
        with pytest.raises(IncompatibleError, match="tom cannot play"):
            native.play(f"{SMALL},seats=3", agents, n_steps=5)

    def test_tom_plays_there(self):
        guest = accord.to_negmas("tom")
        native.play(SMALL, [guest, BoulwareTBNegotiator()], n_steps=10)
        assert len(dict(guest.events)["beliefs"]["goals"]) == 32

    def test_a_failure_is_not_given_a_second_try(self):
        class Stumbler(accord.Negotiator):
            moves = iter([accord.Accept(), accord.Withdraw()])

            def act(self, turn):
                return next(self.moves)

        with pytest.raises(accord.IllegalActError, match="standing offer"):
            native.play(SMALL, [accord.to_negmas(Stumbler()), BoulwareTBNegotiator()], n_steps=5)


@pytest.mark.parametrize(
    ("domain", "kind"),
    [
        (SMALL, LinearAdditiveUtilityFunction),
        ("linear:issues=30,values=10", LinearAdditiveUtilityFunction),
        ("hypercube:issues=30", MappingUtilityFunction),
        ("colored-trails", MappingUtilityFunction),
        (numbered(cap=0.6), MappingUtilityFunction),
        (numbered(forbidden=((Condition(0, Between(2, 4)),),)), MappingUtilityFunction),
    ],
)
def test_an_exported_domain_has_our_utilities_in_ordinary_classes(domain, kind):
    domain = accord.load(domain)
    space, ufuns = accord.to_negmas_domain(domain)
    view = domain.view(0)
    for outcome in (space.random_outcome() for _ in range(50)):
        deal = view.decode([p.values.index(v) for p, v in zip(view.parts, outcome, strict=True)])
        assert [ufun(outcome) for ufun in ufuns] == [domain.utility(seat, deal) for seat in (0, 1)]
    assert [(type(u), u.reserved_value) for u in ufuns] == [
        (kind, domain.reservation(s)) for s in (0, 1)
    ]


@pytest.mark.parametrize("bad", [math.nan, math.inf])
def test_a_linear_function_that_is_not_finite_is_refused(bad):
    space = make_os([make_issue(["tea", "coffee"], "drink")])
    mechanism = SAOMechanism(outcome_space=space, n_steps=5)
    for agent, coffee in ((accord.to_negmas("boulware"), bad), (accord.to_negmas("linear"), 1)):
        ufun = LinearAdditiveUtilityFunction([{"tea": 0.5, "coffee": coffee}], outcome_space=space)
        mechanism.add(agent, ufun=ufun)
    with pytest.raises(accord.InputError, match="drink = 'coffee' has a utility that is not"):
        mechanism.run()
