"""Stories that invite a wrong guess about rooms, time, places, listeners or harmless verbs."""

import re

import pytest

from accord import InputError
from accord.dialogue import infer_belief

PUT = "Ann puts the key in the jar."
MOVE = "Ann moves the key to the box."
BOTH = f"Ann and Bob are in the kitchen. {PUT}"
GONE = f"{BOTH} Bob leaves."
MISSED = f"{GONE} {MOVE}"
BACK = f"{GONE} Bob comes back."
BOB = "Where does Bob think the key is?"
REALLY = "Where is the key?"


def answer(story, question=BOB):
    belief = infer_belief(story, question)
    assert belief.unread == ()
    return belief.answer


def assert_refused(story, sentence, reason):
    with pytest.raises(InputError, match=f"Line 2, {re.escape(repr(sentence))}: .*{reason}"):
        infer_belief(f"{story}\n{sentence}\nAnn moves the key to the bag.", BOB)


@pytest.mark.parametrize(
    ("story", "expected"),
    [
        (f"Bob is in the garden. {PUT}", None),
        (f"Bob is at work. {PUT}", None),
        (f"Bob goes to the garden. {PUT}", None),
        (f"Bob plays outside. {PUT} Bob comes in. {MOVE}", "box"),
        (f"Bob is at work. {PUT} Bob comes home.", None),
        (f"Bob is in the garden. Bob comes in. {PUT}", "jar"),
        (f"Bob goes to the shop. Bob comes back. {PUT}", "jar"),
        (f"Bob is in the garden. Ann is there. {PUT}", "jar"),
        (f"Bob is in the garden. Ann arrives. {PUT}", "jar"),
        (f"Bob walks into the kitchen. {PUT}", "jar"),
        ("Bob is in the garden. Bob watches Ann put the key in the jar.", "jar"),
        (f"{BOTH} Bob has lunch in the garden. {MOVE}", "jar"),
        (f"{BOTH} Bob finds a ball in the garden. {MOVE}", "jar"),
        (f"While Bob is away, {PUT} Bob opens his bag.", None),
        (f"Bob enters the kitchen. {PUT}", "jar"),
        (f"Bob is in the kitchen. {PUT} Bob leaves. {MOVE}", "jar"),
        (f"Bob is in the kitchen. {PUT} Bob goes to the garden. {MOVE}", "jar"),
        (f"Bob is in the kitchen. Bob leaves. {PUT} Bob comes back. {MOVE}", "box"),
        (f"Bob is in the garden. {PUT} Bob comes into the kitchen. {MOVE}", "box"),
        (f"{PUT} Bob enters the hall. {MOVE} Ann goes to the hall.", None),
        ("Bob is in the kitchen. Ann gives Bob the key. Ann puts it in the jar.", "jar"),
        (f"Bob is in the garden. The key is in the jar. {MOVE}", None),
        ("Bob is in the garden. Ann is in the kitchen. The key is in the jar.", None),
        ("Ann and Bob are in the garden. The key is in the jar.", "jar"),
        ("Ann and Bob are in the hall. They go to the study. The key is in the jar.", "jar"),
        ("Bob is at work. Ann says that the key is in the jar. Ann takes the key.", None),
        (f"Bob puts the key in the jar. While Bob is in the bathroom, {MOVE}", "jar"),
        (f"Bob puts the key in the jar. Bob plays in the garden. {MOVE}", "jar"),
        (f"{BOTH} Bob sits on the floor. {MOVE}", "box"),
        (f"{BOTH} Bob stands next to Ann. {MOVE}", "box"),
        (f"{GONE} Bob comes back to the table. {MOVE}", "box"),
        (f"{BOTH} Bob goes upstairs. Bob leaves the bedroom. {MOVE}", "jar"),
    ],
)
def test_unstated_rooms(story, expected):
    assert answer(story) == expected


@pytest.mark.parametrize(
    ("story", "assumed"),
    [
        (f"Bob is at work. {PUT}", "Ann was in a room that the story does not name from the start"),
        (f"{GONE} Cy moves the key to the box.", "Cy was in the kitchen from the start"),
        (f"{GONE} Bob opens the jar.", "Bob came back first"),
        (f"{BOTH} Bob is outside. {MOVE}", "this is so only after the move before it"),
        ("Bob is in the hall. The key is in the jar.", "this is in the hall"),
    ],
)
def test_an_assumption_shows_in_the_evidence(story, assumed):
    effects = [each.effect for each in infer_belief(story, BOB).evidence]
    assert [each.partition(", assuming that ")[2] for each in effects if "assuming" in each] == [
        assumed
    ]


def test_a_story_that_says_everything_needs_no_assumption():
    assert not any("assuming" in each.effect for each in infer_belief(MISSED, BOB).evidence)


@pytest.mark.parametrize(
    ("story", "sentence", "reason"),
    [
        (BOTH, "Bob leaves the garden.", "Bob is in the kitchen, not the garden"),
        (BACK, "Bob takes the key and goes out of the garden.", "not the garden"),
        (BOTH, "Bob stays at home.", "whether that is in the kitchen"),
        (BOTH, "Bob is behind the curtain.", "not a room"),
        (BOTH, "Bob is on the bus.", "which room"),
        (BOTH, "Bob waits next to the garage.", "which room"),
        (BOTH, "Bob is in a hurry.", "another room"),
        (f"{BOTH} Bob plays in the garden.", "Bob sees Ann move the key to the box.", "which room"),
        (GONE, "Bob sits at the table.", "which room"),
        (f"{BOTH} Bob goes to the garden.", "Bob walks to Ann.", "which room"),
    ],
)
def test_a_room_that_does_not_fit_is_refused(story, sentence, reason):
    assert_refused(story, sentence, reason)


@pytest.mark.parametrize(
    ("story", "expected"),
    [
        (f"{GONE} Meanwhile, {MOVE} Bob comes back.", "jar"),
        (f"{BOTH} Bob goes to the garden. In the meantime, Ann moved the key to the box.", "jar"),
        (f"{BOTH} After Bob had left, Ann moved the key to the box.", "jar"),
        (f"{BOTH} Ann moves the key to the box after Bob has left.", "jar"),
        (f"{BOTH} Bob leaves and comes back after {MOVE}", "jar"),
        (f"{BOTH} Ann takes the key and puts it in the box after Bob leaves.", "jar"),
        (f"{BOTH} Ann moves the key to the box after Bob leaves, and then Bob comes back.", "jar"),
        (f"{BOTH} Before Bob takes the coin and leaves, {MOVE}", "box"),
        (f"{BOTH} Cy enters, and before Ann moves the key to the box, Bob leaves.", "jar"),
        (f"{BOTH} {MOVE} While Bob is away, Ann moves the key to the tin.", "box"),
        (f"{BOTH} {MOVE} Then Bob is in the garden. Ann moves the key to the tin.", "box"),
        (f"{BOTH} First Bob leaves. Then {MOVE}", "jar"),
        (f"{BOTH} At 11 am Bob leaves. At 2 pm {MOVE}", "jar"),
        (f"{BOTH} Bob leaves at night. The next morning {MOVE}", "jar"),
        (f"{BACK} Then Ann moved the key to the box.", "box"),
        ("Ann and Bob have entered the hall. At first the key is in the jar.", "jar"),
    ],
)
def test_order_of_time(story, expected):
    assert answer(story) == expected


@pytest.mark.parametrize(
    ("story", "sentence", "reason"),
    [
        (BACK, "Meanwhile, Ann moved the key to the box.", "came before"),
        (BACK, "In the meantime, Ann takes the key.", "came before"),
        (BACK, "Ann moved the key to the box.", "came before"),
        (BACK, "Ann has moved the key to the box.", "back in time"),
        (BACK, "The key has been moved to the box.", "back in time"),
        (BACK, "While Bob was away, Ann moved the key to the box.", "before they came back"),
        (GONE, "When Bob came back, Ann had moved the key to the box.", "back in time"),
        (f"{BOTH} {MOVE}", "Bob had left.", "back in time"),
        (f"{BOTH} {MOVE}", "Bob has already left.", "back in time"),
        (f"{BOTH} {MOVE}", "Bob had gone to the garden.", "back in time"),
        (f"{BOTH} {MOVE}", "Bob left first.", "back in time"),
        (f"{BOTH} {MOVE}", "But first, Bob leaves.", "back in time"),
        (f"{BOTH} {MOVE}", "At first, the key was in the tin.", "back in time"),
        (f"{BOTH} {MOVE}", "Meanwhile, Bob leaves.", "came before"),
        (f"{BOTH} {MOVE}", "Bob was in the garden.", "came before"),
        (f"{BOTH} {MOVE}", "Bob is away.", "came before"),
        (MISSED, "Bob was in the kitchen.", "came before"),
        (f"{BOTH} At 3 pm {MOVE}", "Bob leaves at 2 pm.", "back in time"),
        (f"{BOTH} On Tuesday {MOVE}", "Bob leaves on Monday.", "back in time"),
        (f"{BOTH} In the evening {MOVE}", "Bob leaves in the morning.", "back in time"),
        (BACK, "Before Bob came back, Ann moved the key to the box.", "back in time"),
        (BACK, "After Bob left, Ann moved the key to the box.", "back in time"),
        (BACK, "Ann moves the key to the box last night.", "not a form"),
        (BACK, "Ann has the key in her pocket.", "when the thing was moved"),
        (BOTH, "While Ann takes the key, Bob leaves.", "happened first"),
    ],
)
def test_a_flashback_is_refused(story, sentence, reason):
    assert_refused(story, sentence, reason)


@pytest.mark.parametrize("relation", ["under", "behind", "next to", "on"])
def test_what_is_by_a_box_is_not_in_it(relation):
    story = f"{GONE} Ann puts the key {relation} the box. Bob comes back. Bob opens the box."
    assert (answer(story), answer(story, REALLY)) == ("jar", f"{relation} the box")


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ("Ann puts the key beneath the box. Bob looks under the box.", "under the box"),
        (f"{MOVE} Bob looks under the box.", "jar"),
        ("Bob comes back. Bob looks behind the jar.", "jar"),
        ("Ann puts the key behind the door. Bob looks behind the door.", "behind the door"),
        ("Ann tells Bob that the key is beside the box.", "next to the box"),
        ("Bob comes back. Ann takes the key. Ann puts the key back in the box.", "box"),
        ("Bob comes back. Ann puts the key right next to the box.", "next to the box"),
        ("Ann moves the key to the box stealthily. Bob opens the box.", "box"),
        ("Bob comes back. Ann puts the key on the table.", "table"),
        (
            "Bob comes back. Ann puts the pen under the mat. Ann puts the key there.",
            "under the mat",
        ),
        (
            "Bob comes back. The pen is in the box under the bed. Ann puts the key on the bed.",
            "bed",
        ),
    ],
)
def test_prepositions(more, expected):
    assert answer(f"{GONE} {more}") == expected


@pytest.mark.parametrize(
    ("story", "sentence", "reason"),
    [
        (BOTH, "Ann puts the key in front of the box.", "a side of"),
        (BOTH, "Ann puts the key at the bottom of the box.", "a side of"),
        (BOTH, "Ann moves the key closer to the box.", "not a form"),
        (BOTH, "Ann puts the key neatly in the box.", "part of a name"),
        (BOTH, "Ann puts the key next to Bob.", "no fixed place"),
        (BOTH, "Ann hides the key behind the garage.", "which room"),
        (f"{BOTH} Ann puts the key under the box.", "Ann takes the box.", "what becomes"),
    ],
)
def test_an_unclear_place_is_refused(story, sentence, reason):
    assert_refused(story, sentence, reason)


@pytest.mark.parametrize(
    "speech",
    [
        "Ann calls Bob and says that the key is in the box.",
        "Ann phones Bob and says that the key is in the box.",
        "Ann rings Bob to say that the key is in the box.",
        "Ann calls Bob and tells him that the key is in the box.",
        "Ann emails Bob that the key is in the box.",
        'Ann calls Bob. She says, "The key is in the box."',
        "Bob calls Ann. Ann says that the key is in the box.",
        "Ann talks to Bob on the phone and says that the key is in the box.",
        "Ann writes to Bob, saying that the key is in the box.",
        "Bob comes back. Ann says that the key is in the box.",
    ],
)
def test_speech_from_afar(speech):
    assert answer(f"{MISSED} {speech}") == "box"


def test_the_speakers_room_overhears_a_call():
    story = f"{BOTH} Ann calls Cy and says that the coin is in the tin."
    assert answer(story, "Where does Bob think the coin is?") == "tin"
    assert answer(story, "Where does Cy think Bob thinks the coin is?") is None


def test_a_call_reaches_nobody_else():
    assert answer(f"{MISSED} Ann calls Cy and says that the key is in the box.") == "jar"


@pytest.mark.parametrize(
    ("story", "sentence", "reason"),
    [
        (MISSED, "Ann calls and says that the key is in the box.", "on the call"),
        (MISSED, "Ann says on the phone that the key is in the box.", "to whom"),
        (MISSED, "Ann picks up the phone and says that the key is in the box.", "on the call"),
        (MISSED, "Ann shouts that the key is in the box.", "to whom"),
        (MISSED, "Ann calls Bob.", "what is said"),
        (f"{MISSED} Ann leaves.", "Ann says that the key is in the box.", "are together"),
    ],
)
def test_an_unclear_listener_is_refused(story, sentence, reason):
    assert_refused(story, sentence, reason)


@pytest.mark.parametrize(
    ("story", "sentence"),
    [
        (BOTH, "Bob has vanished."),
        (BOTH, "Bob reads upstairs."),
        (BOTH, "Bob takes the dog out."),
        (BOTH, "Bob gets a drink from the garage."),
        (BOTH, "Bob goes to get the key."),
        (GONE, "Bob does not leave."),
        (MISSED, "Ann gives Bob a call."),
        (BOTH, "Bob takes the bus."),
        (BOTH, "Bob takes the key upstairs."),
        (BOTH, "Bob takes the key home."),
        (BOTH, "Bob loses consciousness."),
        (BOTH, "Bob wears a blindfold."),
        (BOTH, "Ann covers Bob's eyes."),
        (BOTH, "Bob waves goodbye."),
        (MISSED, "Bob gets home."),
        (MISSED, "Bob takes a look."),
        (MISSED, "Bob plays with the key."),
        (MISSED, "Bob checks the key."),
        (MISSED, "Bob reads the note."),
        (MISSED, "Bob notices the change."),
        (MISSED, "Ann greets Bob."),
        (MISSED, "Ann sees Bob."),
    ],
)
def test_a_verb_that_may_have_an_effect_is_refused(story, sentence):
    assert_refused(story, sentence, "")


@pytest.mark.parametrize(
    "sentence",
    [
        "Bob sees a cat.",
        "Bob sees the jar.",
        "Bob reads a book.",
        "Bob has red socks.",
        "Bob has lost his hat.",
        "Bob wears a hat.",
        "Bob greets Ann.",
        "Bob talks to Ann.",
        "Ann closes the jar.",
    ],
)
def test_a_harmless_verb_is_still_read(sentence):
    assert answer(f"{BOTH} {sentence} {MOVE}") == "box"


def test_a_place_with_its_own_preposition_is_printed_with_it(run, tmp_path):
    (tmp_path / "story.txt").write_text("Ann is in the hall. Ann hides the key under the box.")
    out = run("beliefs", tmp_path / "story.txt", "--ask", "Where is the key?")[1]
    assert "  Ann is in hall\n  key is under the box\n" in out
