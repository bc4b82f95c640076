"""Stories as people write them: each is read rightly, or is refused for its odd sentence."""

import re

import pytest

from accord.core.errors import InputError, TooLargeError
from accord.dialogue import infer_belief

OPENING = "Ann and Bob are in the kitchen. Ann puts the key in the jar."
MOVE = "Bob moves the key to the box."
ANN = "Where does Ann think the key is?"
REALLY = "Where is the key?"


def answer(story, question=ANN):
    belief = infer_belief(story, question)
    assert belief.unread == ()
    return belief.answer


@pytest.mark.parametrize(
    "story",
    [
        f"{OPENING} Ann leaves. {MOVE}",
        f"{OPENING} Ann leaves. {MOVE}".lower(),
        f"\ufeff{OPENING}\r\nAnn leaves.\r\n\r\n{MOVE}\r\n",
        "1. Ann puts the key in the jar\n2. Ann leaves\n3. Bob moves the key to the box",
        "- Ann put the key in the jar.\n- She left.\n- Bob moved it to the box.",
        "Ann puts the key in\nthe jar and leaves. Bob moves\nthe key to the box.",
        "Ann puts her key in the jar. While she is away, her brother hides it in the box.",
        "Ann puts the key in the jar, Ann leaves, Bob moves the key to the box, Ann comes back",
        f"The key is in the jar. Ann and Bob enter the study. Ann exits the study. {MOVE}",
        f"{OPENING} Bob moves the key to the box after Ann leaves.",
        f"{OPENING} Before Bob moves the key to the box, Ann leaves.",
        f"{OPENING} Ann leaves at noon. Bob moves the key to the box on Monday.",
        f"{OPENING} Bob moves the key to the box behind Ann\u2019s back.",
        f"{OPENING} While Ann closes her eyes, {MOVE}",
        f"{OPENING} {MOVE} Ann does not see this.",
        f"{OPENING} Bob secretly moves the key to the box.",
    ],
)
def test_ways_to_write_a_false_belief(story):
    assert (answer(story), answer(story, REALLY)) == ("jar", "box")


@pytest.mark.parametrize(
    "going",
    [
        "Ann goes to school.",
        "Ann waits outside.",
        "Ann takes a walk.",
        "Ann goes shopping.",
        "Ann leaves the house.",
        "Ann leaves. Ann takes a shower.",
        "Ann leaves. Ann puts her coat on the hook.",
        "Ann goes to the lounge and watches television.",
    ],
)
def test_one_who_has_gone_stays_gone(going):
    assert answer(f"{OPENING} {going} {MOVE}") == "jar"


@pytest.mark.parametrize(
    "staying",
    [
        "Ann goes to the fridge.",
        "Ann does not leave.",
        "Ann wants to leave.",
        "Ann leaves and comes back.",
        "Ann leaves. Ann opens the jar.",
        "Ann leaves. Ann puts the coin in the jar.",
    ],
)
def test_one_who_is_there_sees_the_move(staying):
    assert answer(f"{OPENING} {staying} {MOVE}") == "box"


@pytest.mark.parametrize(
    ("more", "question", "expected"),
    [
        ("Bob takes the key.", REALLY, "Bob"),
        ("Ann gives Bob the key.", REALLY, "Bob"),
        ("Bob takes the key out of the jar and puts it back.", REALLY, "jar"),
        ("The key is moved to the box by Bob.", REALLY, "box"),
        ("Bob takes the key and the coin and hides them in the box.", REALLY, "box"),
        ("Bob puts the pen in the bag and the key in the box.", REALLY, "box"),
        ("Bob takes the key to the garage and puts it in the tin.", ANN, "garage"),
        ("Bob takes the key to the garage.", "Where is Bob?", "garage"),
        ("Bob moves the coin from the bag to the box.", "Where was the coin at first?", "bag"),
        ("Bob puts his key in the box. Ann puts her key in the bag.", "Where's Bob's key?", "box"),
        ("Bob puts the key in the red box. Bob moves it to the blue box.", REALLY, "blue box"),
        (f"Ann leaves. {MOVE}", "where does bob believe that ann will look for it", "jar"),
        (f"Ann leaves. {MOVE}", "Where does Bob think he thinks the key is?", "box"),
        (MOVE, "Where was the key at the beginning?", "jar"),
    ],
)
def test_moves_and_questions(more, question, expected):
    assert answer(f"{OPENING} {more}", question) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "Perhaps Bob moves the key to the box.",
        "Bob tries to move the key to the box.",
        "Bob will move the key to the box.",
        "Bob moves the key to the box if Ann leaves.",
        "Bob moves the key to the box?",
        "Bob moves the key to the box and juggles.",
        "Bob thinks the key is in the box.",
        "Bob tells Ann that the key is not in the jar.",
        "Bob tells Ann that Cy thinks the key is in the box.",
        "Bob loses the key.",
        "Bob puts the key back.",
        "Ann leaves a note.",
        "Ann takes a nap.",
        "Ann closes her eyes.",
        "Ann returns home.",
        "Ann watches the clock.",
        "Ann secretly leaves.",
        "Ann and " * 50 + "Bob juggle.",
        "Ann, " * 90 + "and Bob juggle.",
        "Bob moves the key to the box and " * 20 + "leaves.",
        "." * 50_000 + "x",
    ],
    ids=lambda sentence: sentence[:50],
)
def test_an_unread_sentence_is_named_and_there_is_no_answer(sentence):
    with pytest.raises(InputError, match=f"Line 2, '{re.escape(sentence[:100])}"):
        infer_belief(f"{OPENING}\n{sentence}\nBob moves the key to the tin.", ANN)


def test_a_heading_is_no_part_of_the_name_below_it():
    belief = infer_belief(f"{OPENING}\nPart Two\nAnn leaves.\n{MOVE}", ANN)
    assert (belief.answer, [each.text for each in belief.unread]) == ("jar", ["Part Two"])


def test_an_unclear_pronoun_is_not_guessed():
    story = "Ann and Sally are in the hall. The key is in the jar. She leaves."
    with pytest.raises(InputError, match="'she' may be Ann or Sally"):
        infer_belief(f"{story} {MOVE}", ANN)


@pytest.mark.parametrize(
    ("story", "question", "message"),
    [
        (OPENING, "Why is the key there?", "not one that Accord reads"),
        (OPENING, "Where does Anne think the key is?", "no person called 'Anne'.*mean 'Ann'"),
        (f"{OPENING}\nBob juggles the coin.", "Where is the coin?", "line 2.*could not be read"),
        (
            "The red pen is in the jar. The blue pen is in the box.",
            "Where is the pen?",
            "Say which",
        ),
        ("It was a dark and stormy night.", REALLY, "(?s)nobody enters.*Line 1"),
        ("story.txt", REALLY, "its file as a Path"),
    ],
)
def test_bad_input_names_its_cause(story, question, message):
    with pytest.raises(InputError, match=message):
        infer_belief(story, question)


@pytest.mark.parametrize(
    ("story", "question", "limit"),
    [
        (f"{MOVE} " * 4_000, REALLY, "100,000 characters"),
        ("Ann leaves. " * 2_001, REALLY, "2,000 sentences"),
        ("".join(f"P{n} leaves. " for n in range(101)), REALLY, "100 people"),
        ("".join(f"The t{n} is in the jar. " for n in range(500)), REALLY, "500 things"),
        (OPENING, f"Where does {'Ann thinks ' * 1_001}the key is?", "1,000 minds"),
        (OPENING, "Where " * 9_000, "50,000 characters"),
    ],
    ids=range(6),
)
def test_limits(story, question, limit):
    with pytest.raises(TooLargeError, match=limit):
        infer_belief(story, question)
