"""What people type when they are not careful. Every sentence was written for these tests."""

import pytest

import accord
from accord import Accept, Propose, Reject, Say
from tests.talk.test_understanding import CAMP, counts, last, scenario

JOB = scenario(
    {
        "salary": {"integer": [45_000, 60_000]},
        "days_off": {"integer": [20, 30]},
        "start_date": ["1 March", "1 April", "1 May"],
        "office": ["Leeds", "Oslo"],
    }
)
ASKED = (0, "58k, 29 days off, 1 May, in Oslo")
OFFERED = (1, "48k, 22 days off, 1 March, in Leeds")
STANDING = {"salary": 48_000, "days_off": 22, "start_date": "1 March", "office": "Leeds"}
FRUIT = {"apples": {"integer": [0, 4]}, "pears": {"integer": [0, 3]}}


@pytest.mark.parametrize(
    ("text", "change"),
    [
        ("52?", {"salary": 52_000}),
        ("52 000", {"salary": 52_000}),
        ("55k tops", {"salary": 55_000}),
        ("55k is the lowest I can go", {"salary": 55_000}),
        ("April is better", {"start_date": "1 April"}),
        ("2k more", {"salary": 50_000}),
        ("knock off 500", {"salary": 47_500}),
        ("not 48k, 53k", {"salary": 53_000}),
        ("what I want is 54k", {"salary": 54_000}),
        ("starting in may", {"start_date": "1 May"}),
        ("May 1st", {"start_date": "1 May"}),
        ("may I start in April?", {"start_date": "1 April"}),
        ("let's split the difference", {"salary": 53_000, "days_off": 26}),
        ("can we meet in the middle on salary?", {"salary": 53_000}),
        ("my offer stands", dict(zip(STANDING, (58_000, 29, "1 May", "Oslo"), strict=True))),
    ],
)
def test_a_loose_counter_offer(text, change):
    assert last(JOB, ASKED, OFFERED, (0, text)).deal == STANDING | change


@pytest.mark.parametrize(
    "text",
    [
        "ok let me think",
        "fine, I need to ask my partner",
        "great, thanks for telling me",
        "I'm done",
        "48k?! Are you serious",
        "48k is a joke",
        "I'm 25",
        "I have another offer at 57k",
        "I saw an ad for 59k",
        "Oslo is cold",
        "is Oslo expensive?",
        "I hate Oslo",
        "anywhere but Oslo",
        "I may think of something",
        "I move halfway through the year",
        "I won't meet halfway",
    ],
)
def test_a_remark_or_a_delay_is_no_move(text):
    assert isinstance(last(JOB, ASKED, OFFERED, (0, text)), Say)


@pytest.mark.parametrize(
    ("text", "kind"),
    [("👍", Accept), ("i accpet", Accept), ("okkk", Accept), ("👎", Reject), ("nooo", Reject)],
)
def test_a_hasty_answer(text, kind):
    assert isinstance(last(JOB, ASKED, OFFERED, (0, text)), kind)


def test_there_is_no_middle_before_both_have_offered():
    assert isinstance(last(JOB, OFFERED, (0, "meet me halfway")), Say)


def test_a_price_beyond_the_range_is_asked_about_and_a_year_is_not():
    turns = ASKED, OFFERED, (0, "70k"), (0, "a graduate from 2015")
    assert accord.understand(JOB, turns).missing[2:] == [("salary",), ()]


def test_a_slip_in_a_short_name_is_read():
    assert counts(CAMP, (0, "I take 2 watr and 1 fod")) == (1, 2, 0)


@pytest.mark.parametrize(
    ("text", "ranks"),
    [
        ("What matters most to me is water.", {"Water": "high"}),
        ("what i care least about is food", {"Food": "low"}),
        ("What I really need is firewood", {"Firewood": "high"}),
        ("the main thing for me is water", {"Water": "high"}),
        ("I don't care about food at all", {"Food": "low"}),
        ("water > food > firewood", {"Water": "high", "Food": "middle", "Firewood": "low"}),
        ("probably water", {"Water": "high"}),
        ("water?", {}),
        ("What matters most to you is water.", {}),
        ("what do you think is best, water", {}),
    ],
)
def test_a_claim_in_a_roundabout_form_is_no_offer(text, ranks):
    heard = accord.understand(CAMP, [(1, "I take one of each"), (0, text)])
    assert {claim.part: claim.importance for claim in heard.claims[1]} == ranks
    assert isinstance(heard[1], Say)


@pytest.mark.parametrize(
    "text",
    ["I take 3 apples and 1 pear", "3 apples and a pear for me", "You can have all the apples"],
)
@pytest.mark.parametrize("seat", [0, 1])
def test_a_share_is_not_guessed_where_the_domain_names_no_owner(text, seat):
    heard = accord.understand(scenario(FRUIT), [(1 - seat, "apples: 2, pears: 2"), (seat, text)])
    assert isinstance(heard[0], Propose)
    assert isinstance(heard[1], Say)
    assert "whose share is counted for apples" in heard.questions[1]


def test_a_count_that_is_not_shared_out_is_the_issue_s_value():
    assert counts(scenario(FRUIT), (1, "I want apples at 3, pears at 1")) == (3, 1)
    assert counts(scenario(FRUIT, seats="abc"), (1, "I want 3 apples and 1 pear")) == (3, 1)
    lease = {"rent": {"integer": [0, 900]}, "floor": ["top", "ground"], "keys": FRUIT["pears"]}
    said = "I'll take 2 keys and the ground floor for $800"
    assert counts(scenario(lease), (1, said)) == (800, "ground", 2)
