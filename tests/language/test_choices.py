import pytest
from hypothesis import given
from hypothesis import strategies as st

from accord import InputError
from accord.language.choices import options_of, read_choice

YES_NO, AB = ("yes", "no"), ("A", "B")
AMOUNTS = tuple(map(str, range(11)))
MOVES = ("Offer: two apples (worth 1)", "Accept the last offer (worth 2)", "Walk away with no deal")
BOXES = ("green", "green box", "blue_crate")
LONG = (
    "She thinks it is in the box.",
    "She thinks it is in the basket.",
    "She has no idea at all.",
)


def read(text, choices, cut_off=False):
    index = read_choice(text, options_of(choices), cut_off)
    return None if index is None else choices[index]


@pytest.mark.parametrize(
    ("text", "choices", "meant"),
    [
        ("Yes.", YES_NO, "yes"),
        (" **NO** ", YES_NO, "no"),
        ('"no"', YES_NO, "no"),
        ("No, he never read it. Had he, yes.", YES_NO, "no"),
        ("Yes\n\nThere is no doubt.", YES_NO, "yes"),
        ("He has no idea of the news, so the answer is no.", YES_NO, "no"),
        ("Yes, it was settled. But he cannot know. Final answer: **No**", YES_NO, "no"),
        ("There is no doubt that I would say yes", YES_NO, "yes"),
        ('```json\n{"answer": "No", "why": "yes, really"}\n```', YES_NO, "no"),
        ('Sure! {"Choice": "B"}', AB, "B"),
        ('{"answer": false}', YES_NO, "no"),
        ("```\nyes\n```", YES_NO, "yes"),
        ("B)", YES_NO, "no"),
        ("B)", AB, "B"),
        ("(b)", AB, "B"),
        ("B) yes", YES_NO, "yes"),
        ("A good plan is to vote B.", AB, "B"),
        ("I vote for A, since B is losing", AB, "A"),
        ("10", AMOUNTS, "10"),
        ("I put in 10 coins.", AMOUNTS, "10"),
        ('{"contribution": 7}', AMOUNTS, "7"),
        ("It is in the green box.", BOXES, "green box"),
        ("The blue crate", BOXES, "blue_crate"),
        ("B) She thinks it is in the basket.", LONG, LONG[1]),
        ("she thinks it is in the basket", LONG, LONG[1]),
        ("Option C", LONG, LONG[2]),
        ("The answer is (A).", LONG, LONG[0]),
        ("As Player 1, in round 3, I contribute 5 of my 10 coins.", AMOUNTS, "5"),
        ("Option A is too greedy, so I accept: B", MOVES, MOVES[1]),
        ("A. Offer\nB. Accept\nI prefer B", MOVES, MOVES[1]),
        ("B is the best.", MOVES, MOVES[1]),
        ("I accept the last offer.", MOVES, MOVES[1]),
        ("Walk away", MOVES, MOVES[2]),
        ("-1", ("1", "-1"), "-1"),
        ("C++", ("C", "C++"), "C++"),
        ("<answer>no</answer>", YES_NO, "no"),
        ("Yes, good question.\n<answer>\nNo\n</answer>", YES_NO, "no"),
        (r"\boxed{no}", YES_NO, "no"),
        (r"Yes is tempting, but $\boxed{\text{B}}$", LONG, LONG[1]),
        ("Yes, there is no doubt.", YES_NO, "yes"),
        ("Green box. She did not see it go into the blue crate.", BOXES, "green box"),
        ("5, as Player 1 did in round 3.", AMOUNTS, "5"),
    ],
)
def test_a_loose_reply_is_understood(text, choices, meant):
    assert read(text, choices) == meant


@pytest.mark.parametrize(
    ("text", "choices"),
    [
        ("purple monkey dishwasher", YES_NO),
        ("I have no idea.", YES_NO),
        ("Nobody knows. Yesterday I knew.", YES_NO),
        ("yes or no", YES_NO),
        ("yes/no", YES_NO),
        ("Yes, no.", YES_NO),
        ("I would not say yes", YES_NO),
        ("A hard question.", AB),
        ("A, B or C", LONG),
        ("Either A or B.", LONG),
        ("It could be no or yes", YES_NO),
        ("D)", LONG),
        ("I.e. who knows", LONG),
        ("2.5", AMOUNTS),
        ("-5", AMOUNTS),
        ("15", AMOUNTS),
        ("B)", AMOUNTS),
        ("Between 3 and 4", AMOUNTS),
        ("I will put in 3 or 4", AMOUNTS),
        ("I'll put in half of my 10 coins.", AMOUNTS),
        ("As Player 1, I contribute nothing.", AMOUNTS),
        ("Round 3: I contribute five coins.", AMOUNTS),
        ("I will keep 7 coins.", AMOUNTS),
        ("1. I think we should cooperate.", AMOUNTS),
        ("Option C gives nothing, so I choose to accept.", MOVES),
        ("I reject option B.", MOVES),
        ("I vote against A.", AB),
        ("Anything but B.", AB),
        ("A: He does not.", YES_NO),
        ("yes\nno", YES_NO),
        ('{"error": true}', YES_NO),
        ("It is not in the green box", BOXES),
        ('{"answer": "maybe"}', YES_NO),
        ("[" * 100_000, YES_NO),
        ("Yes, that is a good question. He never read it, so no.", YES_NO),
        ("Yes, that is a good question. He never read it, so no he does not.", YES_NO),
        ("No, wait. He did read it. Yes.", YES_NO),
        ("Yes.\nActually, no.", YES_NO),
        ("The answer is yes, you would think. But no.", YES_NO),
        ("Green box, you might say. She will look in the blue crate.", BOXES),
        ("A, at first sight. But then B.", AB),
        ("5, or rather... I put in 8.", AMOUNTS),
        ('{"answer": "yes"} is wrong. {"answer": "no"}', YES_NO),
        ("<answer>maybe</answer> or yes", YES_NO),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_unclear_reply_is_no_choice(text, choices):
    assert read(text, choices) is None


def test_a_reply_that_is_cut_off_counts_only_if_it_opens_with_the_choice():
    assert read("No, because he nev", YES_NO, cut_off=True) == "no"
    assert read("At first one would say yes, but", YES_NO, cut_off=True) is None
    assert read("1", AMOUNTS, cut_off=True) is None


@given(st.text(), st.lists(st.text(min_size=1), min_size=2, max_size=5))
def test_any_label_reads_as_itself_and_no_text_crashes(text, choices):
    try:
        options = options_of(choices)
    except InputError:
        return
    assert read_choice(text, options) in (None, *range(len(choices)))
    assert [read_choice(label, options) for label in options.labels] == list(range(len(choices)))


@pytest.mark.parametrize(
    ("choices", "cause"),
    [(["a", " "], "empty"), (["Yes", "yes"], "twice"), (range(201), "limit is 200")],
)
def test_bad_choices(choices, cause):
    with pytest.raises(InputError, match=cause):
        options_of(choices)
