"""Every sentence here was written for these tests."""

import random

import pytest

import accord
from accord import Accept, InputError, Propose, Reject, Say, Withdraw
from accord.core.claims import Claim
from accord.talk.lexicon import phrases
from accord.talk.listener import Listener
from accord.talk.words import words_of

ITEMS = accord.load("items:counts=2+3+4,first=1+1+1,second=1+1+1")
CAMP = accord.load("casino")


def scenario(issues, seats=("buyer", "seller"), **fields):
    profiles = {seat: {"boxes": [{"pay": 1, "when": {}}]} for seat in seats}
    return accord.load({"kind": "issues", "issues": issues, "profiles": profiles, **fields})


SUPPLY = scenario(
    {
        "price": {"integer": [10, 5000]},
        "delivery_days": {"integer": [1, 60]},
        "Brand": ["Acme", "Blue Ridge", "Côte d'Or"],
        "warranty": ["yes", "no"],
    }
)
OPENING = (0, "Acme at $900, delivery in 14 days, with a warranty.")
OPENED = {"price": 900, "delivery_days": 14, "Brand": "Acme", "warranty": "yes"}


def last(domain, *turns):
    return accord.understand(domain, turns)[-1]


def counts(domain, *turns):
    act = last(domain, *turns)
    return tuple(act.deal.values()) if isinstance(act, Propose) else act


@pytest.mark.parametrize(
    ("text", "own"),
    [
        ("I take 2 books and 1 ball, and you get the rest.", (2, 0, 1)),
        ("Could I have a single hat and three of the balls?", (0, 1, 3)),
        ("you keep both books, everything else comes to me", (0, 3, 4)),
        ("Hats and books to you, balls to me", (0, 0, 4)),
        ("The hats are mine; the books and the balls are yours", (0, 3, 0)),
        ("I'd give you a book and a couple of hats", (1, 1, 4)),
        ("Hand me... no wait. Give me half the balls and all the hats", (0, 3, 2)),
        ("Take the books and leave me the rest", (0, 3, 4)),
        ("I want everything except one hat", (2, 2, 4)),
        ("You can have everything but the balls", (0, 0, 4)),
        ("one of each for me", (1, 1, 1)),
        ("Let's split the books and the balls, and I keep the hats", (1, 3, 2)),
        ("We each get one book. I get 2 hats, you get 3 balls", (1, 2, 1)),
        ("me: books 2, hats 0, balls 1", (2, 0, 1)),
        ("I can't part with the hats, but you can have 2 books and 4 balls", (0, 3, 0)),
        ("I'll trade two books for your three hats, and no balls for me", (0, 3, 0)),
        ("Two hats for me and one for you. I take the rest.", (2, 2, 4)),
        ("I have 2 kids, so I need 2 footballs", (0, 0, 2)),
        ("Hats are worth 2 points to me. Let me have them.", (0, 3, 0)),
        ("For me 1 book and 3 hats, for you 1 book and 4 balls", (1, 3, 0)),
        ("You get nothing, I get everything", (2, 3, 4)),
        ("I’d like 2 hats rather than 2 books", (0, 2, 0)),  # noqa: RUF001
    ],
)
def test_a_number_counts_the_share_of_whoever_it_is_said_of(text, own):
    assert counts(ITEMS, (0, text)) == own
    assert counts(ITEMS, (1, text)) == (2 - own[0], 3 - own[1], 4 - own[2])


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("Give me one more ball", (2, 1, 1)),
        ("Throw in a book and I agree", (1, 1, 2)),
        ("Same, but I get 3 hats", (2, 0, 2)),
        ("What if you take 1 ball instead?", (2, 1, 1)),
        ("I'd also want a book", (1, 1, 2)),
        ("You take one less hat", (2, 0, 2)),
        ("I only want the hats", (2, 0, 4)),
        ("How about 2 books, 1 hat and 1 ball?", (2, 1, 1)),
    ],
)
def test_a_counter_offer_changes_what_it_names(text, first):
    assert counts(ITEMS, (0, "I get 2 books, 1 hat and 2 balls"), (1, text)) == first


@pytest.mark.parametrize(
    ("text", "missing"),
    [
        ("I take the books, you take the hats", ("balls",)),
        ("I take 7 hats", ("hats",)),
        ("I take half the hats", ("hats",)),
        ("I get 2 hats and you get 2 hats, and I get the rest", ("hats",)),
        ("I'll have a book or a ball", ("balls",)),
        ("I really need hats", ()),
        ("Why do you want 2 books?", ()),
        ("I won't give you 2 books", ()),
        ("The balls look lovely", ()),
    ],
)
def test_what_pins_down_no_deal_is_only_said(text, missing):
    understood = accord.understand(ITEMS, [(0, text)])
    assert understood == [Say(text)]
    assert understood.missing == [missing]
    assert all(name in understood.questions[0] for name in missing)


def test_the_answer_to_a_question_completes_the_deal():
    turns = [(1, "I take the books, you take the hats"), (1, "I get one ball")]
    assert counts(ITEMS, *turns) == (0, 3, 3)
    turns = [(0, "Blue Ridge for 1,200 dollars?"), (0, "Ten days, no warranty")]
    assert counts(SUPPLY, *turns) == (1200, 10, "Blue Ridge", "no")


def test_goods_may_be_settled_in_turn():
    turns = [(0, "2 water for me?"), (1, "Then I get 2 food"), (0, "And I need 1 log of wood")]
    assert counts(CAMP, *turns) == (1, 2, 1)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        *((text, Accept) for text in ("Deal!", "ok", "That works for me, thanks.", "I accept.")),
        *((text, Accept) for text in ("Yes, $900 is fine", "Sounds good", "You've got a deal")),
        *((text, Accept) for text in ("No problem, agreed", "Fine. It's a deal.")),
        *((text, Reject) for text in ("No.", "No deal", "That won't work", "I can't accept that")),
        *((text, Reject) for text in ("$900 is too expensive", "I do not agree", "Not acceptable")),
        *((text, Reject) for text in ("Sorry, I can't do 14 days", "No thanks", "I reject this")),
        *((text, Reject) for text in ("That is not a deal I can accept", "No way I agree")),
        *((text, Reject) for text in ("It isn't anything we could agree on", "No way")),
        *((text, Withdraw) for text in ("I'm walking away.", "Forget it, I quit", "I withdraw")),
        *((text, Say) for text in ("Is that a deal?", "Good morning!", "I'm not sure", "")),
        *((text, Say) for text in ("Do better or I walk away", "Please don't walk away")),
        *((text, Say) for text in ("OK, but why?", "I accept if you do better", "I might accept")),
        *((text, Say) for text in ("I hope we can make a deal", "We have 30 employees")),
        *((text, Say) for text in ("You should accept", "Let me think about the deal")),
    ],
)
def test_an_answer_to_the_standing_offer(text, kind):
    act = last(SUPPLY, OPENING, (1, text))
    assert (type(act), act.text) == (kind, text)


def test_only_another_seats_offer_can_be_accepted():
    assert last(SUPPLY, (1, "Deal")) == Say("Deal")
    assert last(SUPPLY, OPENING, (0, "Deal")) == Say("Deal")


@pytest.mark.parametrize(
    ("text", "change"),
    [
        ("Make it $1.2k", {"price": 1200}),
        ("I can't do 900, but I could do one thousand and fifty", {"price": 1050}),
        ("How about twenty-one days?", {"delivery_days": 21}),
        ("Can you deliver in 30?", {"delivery_days": 30}),
        ("$30 and 45 days", {"price": 30, "delivery_days": 45}),
        ("Raise the price from 900 to 950", {"price": 950}),
        ("Deal, if it is Blue Ridge instead of Acme", {"Brand": "Blue Ridge"}),
        ("côte d'or, not Acme", {"Brand": "Côte d'Or"}),
        ("Same without the warranty", {"warranty": "no"}),
        ("waranty: no", {"warranty": "no"}),
        ("Yes, at 950", {"price": 950}),
        ("Delivery in three weeks", {"delivery_days": 21}),
        ("Knock $50 off the price", {"price": 850}),
        ("I need 5 more days", {"delivery_days": 19}),
    ],
)
def test_a_counter_offer_keeps_the_other_issues(text, change):
    assert last(SUPPLY, OPENING, (1, text)).deal == OPENED | change


@pytest.mark.parametrize(
    ("text", "missing"),
    [("price 9000", "price"), ("$9000", "price"), ("Acme or Blue Ridge", "Brand")],
)
def test_an_unclear_value_is_not_filled_in_from_the_standing_offer(text, missing):
    assert accord.understand(SUPPLY, [OPENING, (1, text)]).missing[1] == (missing,)


def test_values_that_issues_share_go_to_the_name_beside_them():
    domain = scenario(
        {
            "Shipping": ["10 days", "40 days"],
            "Payment": ["On shipping", "10 days after shipping", "40 days after shipping"],
            "SeatQuality": ["good", "fairly good", "none"],
            "Radio": ["good", "fairly good", "none"],
        }
    )
    text = "Pay in 10 days, shipping in 40 days, fairly good seat quality and no radio. Good?"
    assert counts(domain, (0, text)) == ("40 days", "10 days after shipping", "fairly good", "none")


def test_a_real_value_is_kept_exactly_and_a_forbidden_deal_is_not_proposed():
    domain = accord.load("examples/street-festival.toml")
    turns = [
        (0, "Saturday, amplified, closing at 23, and €725.50 for the fund"),
        (1, "Sunday instead"),
        (1, "Friday"),
    ]
    understood = accord.understand(domain, turns)
    assert understood[0].deal == domain.parse_deal(
        {"day": "Saturday", "music": "amplified", "closing": 23, "fund": 725.5}
    )
    assert isinstance(understood[1], Say)
    assert "hard constraint" in understood.questions[1]
    assert understood[2].deal == {**understood[0].deal, "day": "Friday"}


def test_chips_change_hands_from_what_each_seat_holds():
    domain = accord.load("energy-trails")
    (a, b, c, d), (e, f, g, h) = domain.splits.start
    swapped = ((a + 1, b, c - 2, d), (e - 1, f, g + 2, h))
    assert last(domain, (0, "I give you two evening chips for one morning")).deal == swapped
    assert last(domain, (1, "My 1 morning for 2 of your evening?")).deal == swapped
    assert last(domain, (1, domain.describe(swapped))).deal == swapped


def test_a_part_that_is_named_for_a_seat_is_i_or_you():
    domain = accord.load("queue-stack")
    assert last(domain, (1, "I'll give 1 black and 2 white for 1 black")).deal == ((0, 1), (2, 1))
    assert last(domain, (0, "You give 1 white, and I give nothing")).deal == ((0, 0), (1, 0))


def test_any_of_several_seats_may_amend_or_accept():
    domain = scenario({"venue": ["park", "hall"], "day": ["Monday", "Friday"]}, ("a", "b", "c"))
    turns = [(2, "The park on Monday?"), (0, "Friday would be better"), (1, "Agreed"), (2, "No")]
    acts = accord.understand(domain, turns)
    assert [type(act) for act in acts] == [Propose, Propose, Accept, Reject]
    assert acts[1].deal == {"venue": "park", "day": "Friday"}


@pytest.mark.parametrize(
    "spec", ["linear", "hypercube", "colored-trails", "queue-stack", "examples/mobile-phone.toml"]
)
def test_a_domains_own_description_of_a_deal_is_understood(spec):
    domain, rng = accord.load(spec), random.Random(0)
    view = domain.view(0)
    for _ in range(5):
        deal = view.decode([rng.randrange(len(part.values)) for part in view.parts])
        assert last(domain, (1, domain.describe(deal))).deal == deal


@pytest.mark.parametrize(
    ("text", "ranks"),
    [
        ("Water matters most to me. Food comes second. Firewood matters least.", "mhl"),
        ("My priorities are wood, then food, then water", "mlh"),
        ("I care more about food than water", "hl-"),
        ("Water is less important to us than firewood", "-lh"),
        ("We don't need much food, but I can't do without water", "lh-"),
        ("I have plenty of firewood", "--l"),
        ("I know that you need water. Do you need food?", "---"),
        ("I need 2 food", "---"),
    ],
)
def test_claims_about_goods(text, ranks):
    said = {c.part: c.importance[0] for c in accord.understand(CAMP, [(1, text)]).claims[0]}
    assert "".join(said.get(item, "-") for item in ("Food", "Water", "Firewood")) == ranks


def test_a_claim_may_name_a_value_without_offering_it():
    text = "Blue Ridge is essential for us, and I don't care about delivery."
    understood = accord.understand(SUPPLY, [OPENING, (1, text)])
    assert isinstance(understood[1], Say)
    assert understood.claims[1] == (
        Claim("Brand", "high", "Blue Ridge"),
        Claim("delivery_days", "low"),
    )


def test_a_listener_follows_real_offers_and_reading_changes_nothing():
    listener = Listener(ITEMS.view(1))
    listener.observe(0, Propose({"books": 2, "hats": 1, "balls": 2}))
    for _ in range(2):
        assert listener.read(1, "I need one more ball").act.deal["balls"] == 1
    listener.hear(1, "I need one more ball")
    assert listener.read(1, "I need one more ball").act.deal["balls"] == 0


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("two thousand five hundred and six", 2506),
        ("a dozen", 12),
        ("2.5 million", 2_500_000),
        ("12,345.5", 12345.5),
        ("-3", -3),
        (".5", 0.5),
    ],
)
def test_numbers(text, number):
    assert words_of(text) == [number]


@pytest.mark.parametrize("domain", [ITEMS, SUPPLY, "colored-trails", "queue-stack"])
def test_no_text_raises_or_gives_a_deal_that_does_not_exist(domain):
    domain, rng = accord.load(domain), random.Random(0)
    words = [" ".join(map(str, phrase)) for phrase in phrases()]
    own = [word for part in domain.view(0).parts for word in (part.label, str(part.values[-1]))]
    odd = ["\ud800", "\0", "9" * 400, "1e+99", "½", "٣", "-1", "1 " + "billion " * 40, "'", "$"]
    pools = (words, own, ["I", "you", "take", "give", "1", "2", "the rest", ","], odd)
    texts = [
        " ".join(rng.choice(pool) for pool in rng.choices(pools, (5, 4, 5, 1), k=rng.randrange(12)))
        for _ in range(400)
    ]
    acts = accord.understand(domain, [(rng.randrange(2), text) for text in texts])
    assert [act.text for act in acts] == texts
    deals = [act.deal for act in acts if isinstance(act, Propose)]
    assert deals
    assert deals == list(map(domain.parse_deal, deals))


def test_a_text_too_long_to_read_whole_states_nothing():
    text = "I accept. " + "Well, " * 2000 + "not really."
    assert last(SUPPLY, OPENING, (1, text)) == Say(text)


@pytest.mark.parametrize("turn", ["hello", (0,), ("0", "hi"), (0, None), (2, "hi")])
def test_a_turn_that_is_no_seat_and_text_is_refused(turn):
    with pytest.raises(InputError, match="seat"):
        accord.understand(ITEMS, [turn])


def test_an_everyday_word_is_not_taken_for_a_name_that_it_resembles():
    domain = scenario({"car": ["yes", "no"], "transport": ["plane", "train"]})
    understood = accord.understand(
        domain, [(0, "By train, with a car"), (1, "I care for the plan")]
    )
    assert (type(understood[1]), understood.claims[1]) == (Say, ())
