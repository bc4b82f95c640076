import pickle
import re
from pathlib import Path

import pytest

import accord

EXAMPLES = Path(__file__).parents[2] / "examples"


def orchard(**briefing):
    return {
        "kind": "issues",
        "issues": {"apples": {"integer": [0, 4]}, "day": ["today", "friday"]},
        "profiles": {
            "grower": {"points": {"apples": [8, 6, 4, 2, 0], "day": [0, 71]}, "reservation": 47},
            "picker": {"points": {"apples": [0, 5, 9, 12, 13], "day": [19, 0]}, "reservation": 23},
        },
        "forbidden": [{"apples": 4, "day": "today"}],
        "briefing": briefing,
    }


WORDS = {
    "story": "A harvest.",
    "roles": ["the owner", "the hand"],
    "instructions": {"picker": "Keep your other job quiet."},
    "shares": {"apples": "picker"},
    "names": {"apples": ["crates", "boxes"]},
}


def test_a_seat_is_told_the_story_its_role_its_points_and_only_its_own_secrets():
    grower, picker = (accord.briefing(orchard(**WORDS), seat) for seat in (0, 1))
    assert grower.startswith("A harvest.\n\nYou are seat 0, the owner. Seat 1 is the hand.")
    assert "- crates: 4 to share\n" in grower
    assert "a deal's number is how many seat 1 gets, and you get the rest" in grower
    assert "a deal's number is how many you get, and they get the rest" in picker
    assert "crates: 2 for each one that you get" in grower
    assert "not allowed:\n- if crates is 4 and day is today" in grower
    assert "friday gives 71" in grower
    assert "Without a deal you get 47." in grower
    assert not re.search("other job|19|23|13", grower)
    assert "getting 2 gives 9" in picker
    assert "Keep your other job quiet." in picker
    assert not re.search("71|47", picker)


def test_shares_that_count_for_different_seats_each_say_whose():
    scenario = orchard(shares={"apples": "picker", "day_shifts": "grower"})
    scenario["issues"]["day_shifts"] = {"integer": [0, 1]}
    for profile in scenario["profiles"].values():
        profile["points"]["day_shifts"] = [1, 0]
    told = accord.briefing(scenario, 0)
    assert "apples: 4 to share. A deal's number is how many seat 1 gets" in told
    assert "day shifts: 1 to share. A deal's number is how many you get" in told


def test_offers_are_shown_to_people_and_models_in_the_briefings_names(model):
    domain = accord.load(orchard(names={"apples": "crates"}))
    deal = {"apples": 1, "day": "friday"}
    shown = domain.presentation(domain)
    assert shown.describe(deal) == "crates: 1, day: friday"
    assert [field.name for field in shown.fields(domain.view(0), None)] == ["crates", "day"]
    accord.start(domain, [None, "llm"]).submit(0, accord.Propose(deal))
    assert "Seat 0 offered: crates: 1; day: friday" in model.requests[0].prompt.history[0]


def test_a_view_does_not_carry_the_other_seats_instructions():
    domain = accord.load(orchard(**WORDS))
    assert [b"other job" in pickle.dumps(domain.view(seat)) for seat in (0, 1)] == [False, True]


def test_words_follow_their_profiles_to_other_seats():
    domain = accord.load(orchard(**WORDS), profiles=["picker", "grower"])
    assert "You are seat 0, the hand." in accord.briefing(domain, 0)
    assert "other job" in accord.briefing(domain, 0)
    assert domain.view(1).parts[0].share == accord.Share(0, 4)
    assert accord.load(orchard(**WORDS), profiles=[1, 1]).view(0).parts[0].share is None


@pytest.mark.parametrize("spec", ["items", "casino", "colored-trails", "energy-trails:boards=2"])
def test_a_share_says_which_seat_gains_from_a_higher_number(spec):
    domain = accord.load(spec, seed=2)
    for seat in (0, 1):
        view = domain.view(seat)
        everything = [part.share.of(seat, part.share.total) for part in view.parts]
        assert view.utility(view.decode(everything)) == view.utilities.max()


def test_words_change_neither_the_game_nor_the_original():
    plain = accord.load("casino", seed=1)
    worded = accord.with_briefing(plain, instructions=["Your child is cold."], names={"Food": "x"})
    assert worded == plain
    assert "child" not in accord.briefing(plain) + accord.briefing(worded, 1)
    assert re.search("(?s)Two campers.*x: 3 to share.*child", accord.briefing(worded))


def test_a_game_of_trails_keeps_its_words_in_its_scenario():
    plain = accord.load("colored-trails", seed=1)
    assert "briefing" not in plain.to_dict()
    worded = accord.with_briefing(plain, story="A race.", names={"red": "ruby"})
    worded = accord.with_briefing(worded, instructions={1: "Bluff."})
    again = accord.load(worded.to_dict())
    assert accord.briefing(again, 1) == accord.briefing(worded, 1) != accord.briefing(plain, 1)
    assert re.fullmatch("(?s)A race.*Bluff.*", accord.briefing(again, 1))
    assert "Bluff" not in accord.briefing(again, 0)
    assert again.view(0).parts[0].called == ("ruby", "red")


def test_a_briefing_does_not_depend_on_the_other_seats_goal():
    scenario = accord.load("colored-trails", seed=1).to_dict()
    games = [{**scenario, "goals": [[0, 0], goal]} for goal in ([4, 4], [0, 4])]
    assert len({accord.briefing(game, 0) for game in games}) == 1
    assert "row 0, column 4" in accord.briefing(games[1], 1)


def test_the_boxes_in_a_briefing_add_up_to_the_utility():
    domain = accord.load("hypercube:issues=2,values=3", seed=3)
    lines = re.findall(r"- ([\d.]+) if (.*)", accord.briefing(domain))
    for deal in domain.deals:
        total = sum(
            float(pay)
            for pay, when in lines
            if all(
                int(low) <= deal[name] <= int(high or low)
                for name, low, high in re.findall(r"(\S+) is (\d)(?: to (\d))?", when)
            )
        )
        assert min(total, 1) == pytest.approx(domain.utility(0, deal), abs=0.01)


def test_a_huge_domain_has_a_short_briefing():
    assert len(accord.briefing("linear:issues=200,values=50")) < 12_000


@pytest.mark.parametrize("name", ["mobile-phone", "street-festival", "two-buildings"])
def test_the_examples_brief_every_seat(name):
    domain = accord.load(EXAMPLES / f"{name}.toml")
    for seat in range(domain.seats):
        assert f"You are seat {seat}" in accord.briefing(domain, seat)


class _Buyer(accord.View):
    seat, reservation = 1, 2.5
    deals = tuple({"price": price, "colour": c} for price in (1, 2, 3) for c in ("red", "blue"))
    utilities = tuple(9 - deal["price"] for deal in deals)

    def utility(self, deal):
        return 9 - deal["price"]


def test_a_view_without_words_gets_a_plain_briefing():
    told = accord.briefing(_Buyer())
    assert "You are seat 1.\n\nA deal settles:\n- price: from 1 to 3\n- colour: red, blue" in told
    assert "(worth 8)" in told
    assert told.endswith("Without a deal you get 2.5. The best deal for you is worth 8.")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ({"shares": {"day": 0}}, "shares.day: only an issue of numbers"),
        ({"shares": {"aples": 0}}, "no part 'aples'.*apples"),
        ({"shares": {"apples": {"of": 0, "total": 3}}}, "total is 3"),
        ({"roles": {"piker": "x"}}, "roles: 'piker' is not one seat.*picker"),
        ({"instructions": ["a", "b", "c"]}, "Numbers run from 0 to 1"),
        ({"storey": "x"}, "storey"),
        ({"story": 3}, "briefing.story"),
    ],
)
def test_bad_words_are_refused_with_their_place(words, cause):
    with pytest.raises(accord.InputError, match=cause):
        accord.load(orchard(**words))


def test_other_domains_say_that_they_take_no_words():
    with pytest.raises(accord.InputError, match="only issue domains and Trails"):
        accord.with_briefing("queue-stack", story="x")
