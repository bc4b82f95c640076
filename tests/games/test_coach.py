import json
from itertools import product

import pytest

import accord
from accord.api.coach.coach import MOST_STEPS
from tests.web.games import Share

CAMPSITE = "casino:first=water+food+firewood,second=firewood+food+water"
TRUTH = "Water matters most to me. Firewood matters least."
LIE = "Firewood matters most to me. Water matters least."


def offer(food, water, firewood, **words):
    return accord.Propose({"Food": food, "Water": water, "Firewood": firewood}, **words)


def played(*acts, domain=CAMPSITE, rounds=20):
    """Both seats are open, and act in turn."""
    episode = accord.start(domain, rounds=rounds)
    for act in acts:
        episode.submit(episode.pending[0], act)
    return episode.result


def said(text):
    [step] = accord.coach(played(accord.Say(text), accord.Withdraw())).steps
    return step


def test_the_truth_informs_a_lie_misleads_and_small_talk_does_neither():
    assert said(TRUTH).revealed > said("Lovely weather.").revealed == 0 > said(LIE).revealed
    assert said(TRUTH).known > 0.8
    assert "rightly, that you care most about Water" in said(TRUTH).remarks[-1]
    assert "wrongly, that you care most about Firewood" in said(LIE).remarks[-1]


def test_an_honest_anchor_is_no_great_deception():
    profiles = {"buyer": {"ends": [100, 0]}, "seller": {"ends": [0, 100]}}
    car = accord.issue_domain(
        issues={"price": {"integer": [4000, 9000]}},
        profiles={name: {"points": {"price": line}} for name, line in profiles.items()},
    )
    result = played(accord.Propose({"price": 5000}), accord.Withdraw(), domain=car)
    assert accord.coach(result).steps[0].known > -0.3


def test_words_and_their_offer_are_measured_apart_and_add_up():
    review = accord.coach(played(offer(2, 3, 0, text=TRUTH), offer(0, 1, 0), accord.Accept()))
    assert [step.kind for step in review.steps] == ["message", "offer"]
    assert review.steps[0].revealed == said(TRUTH).revealed
    total = sum(step.revealed for step in review.steps)
    assert total == pytest.approx(review.steps[-1].known)
    assert json.loads(json.dumps(review.to_dict()))["steps"][0]["claims"][0]["part"] == "Water"


def test_a_partner_s_words_are_not_taken_for_the_seat_s():
    result = played(accord.Say(LIE), offer(3, 3, 3), accord.Say("Hm."), accord.Withdraw())
    assert [step.revealed for step in accord.coach(result, 1).steps] == [0]


@pytest.mark.parametrize("counts", [(1, 1, 1), (0, 0, 3), (2, 3, 0), (0, 0, 0)])
@pytest.mark.parametrize("seat", [0, 1])
def test_the_best_deal_is_the_best_that_costs_the_partner_nothing(counts, seat):
    result = played(offer(*counts), accord.Accept())
    every = [offer(*each).deal for each in product(range(4), repeat=3)]
    worth, got = result.domain.utility, result.utilities
    best = max(worth(seat, deal) for deal in every if worth(1 - seat, deal) >= got[1 - seat])
    best, found = max(best, result.domain.reservation(seat)), accord.coach(result, seat).best
    assert (found.utilities[seat] if found else got[seat]) == best
    assert found is None or best > got[seat]


def test_a_wasteful_offer_is_pointed_out():
    [step] = accord.coach(played(offer(0, 0, 3), accord.Accept())).steps
    assert "Another offer was worth 10 more to you, and no less to them." in step.remarks


def test_a_long_game_s_later_moves_are_measured_together():
    offers = [offer(3, 3, 3), offer(0, 0, 0)] * (MOST_STEPS + 3)
    steps = accord.coach(played(*offers, accord.Withdraw(), rounds=200)).steps
    assert (len(steps), steps[-1].text) == (MOST_STEPS + 1, "3 more messages and moves.")


def test_where_points_are_public_there_is_nothing_to_give_away():
    review = accord.coach(accord.negotiate("centipede", ["conceder", "boulware"]))
    assert ("nothing to hide" in str(review), review.steps[0].revealed) == (True, 0)


def test_without_parts_it_says_that_nothing_is_measured():
    review = accord.coach(played(accord.Propose(0.5), accord.Accept(), domain=Share()))
    assert (review.steps[0].known, review.steps[0].revealed) == (None, None)
    assert "is not measured" in str(review)


def test_it_needs_a_negotiation_s_result_and_one_of_its_seats():
    with pytest.raises(accord.InputError, match="not the result of a negotiation"):
        accord.coach(accord.start("casino"))
    with pytest.raises(accord.InputError, match="seat"):
        accord.coach(played(accord.Withdraw()), 2)
