"""An answer is given only if every reading agrees on it, and no unread sentence can change it."""

import re
from itertools import product

import pytest

from accord import InputError
from accord.dialogue import infer_belief
from accord.dialogue.beliefs import answering
from accord.dialogue.beliefs.readings import readings
from benchmarks.stories import FILES, cases_in

START = "Ann and Bob are in the kitchen. Ann puts the key in the jar."
MOVE = "Ann moves the key to the box."
MISSED = f"{START} Bob leaves. {MOVE}"
BOB = "Where does Bob think the key is?"
ANN = "Where does Ann think the key is?"
REALLY = "Where is the key?"
MARBLE = "Sally and Anne are in the kitchen. Sally puts the marble in the basket."


@pytest.mark.parametrize(
    ("story", "question", "right"),
    [
        (
            "Tom and Mum are in the kitchen. Tom puts the ball in the basket. The boy leaves. "
            "Mum moves the ball to the box.",
            "Where does Tom think the ball is?",
            "basket",
        ),
        (
            "Ann, Eve and Mum are in the kitchen. Ann puts the key in the jar. The girls leave. "
            "Mum moves the key to the box.",
            ANN,
            "jar",
        ),
        (f"{START} Bob takes the train to London. {MOVE}", BOB, "jar"),
        (f"{START} Bob falls asleep. {MOVE}", BOB, "jar"),
        (f"{START} Bob falls asleep. Bob wakes up. {MOVE}", BOB, "box"),
        (
            "Ann, Bob and Cy are in the kitchen. Ann puts the key in the jar. Bob leaves. "
            f"{MOVE} Cy leaves. Cy tells Bob that the key is in the box. Bob comes back. "
            "Bob tells Ann that the key is in the box.",
            "Where does Ann think Bob thinks the key is?",
            "box",
        ),
        ("Ann puts a coin in the jar. Bob puts a coin in the box.", "Where is Ann's coin?", "jar"),
        (
            f"{MARBLE} Sally leaves. Anne puts the marble on the table. "
            "Sally comes back and sees it.",
            "Where does Sally think the marble is?",
            "table",
        ),
        (f"{MARBLE} Anne moves the red marble to the box.", "Where is the marble?", "box"),
        (f"{MISSED} Bob comes back.", "Where will Bob look first?", "jar"),
        (MISSED, "In which container will Bob search for the key?", "jar"),
        (MISSED, "Where was the key first?", "jar"),
        (f"{START} Ann secretly takes the key and puts it in the box.", BOB, "jar"),
        (f"{START} Ann takes the key and puts it in the box. Bob does not see this.", BOB, "jar"),
        (f"{START} Ann secretly moves the key to the box. Bob sees this.", BOB, "box"),
        (f"{MISSED} Bob comes back. Ann secretly opens the box.", BOB, "jar"),
        (f"{START} Bob goes to his room. {MOVE}", BOB, "jar"),
        (f"{START} Bob goes to another room. {MOVE}", BOB, "jar"),
        (f"{START} Ann goes to the box and puts the key inside.", REALLY, "box"),
        (f"{START} Ann takes the key to the garden and leaves it there.", REALLY, "garden"),
        (f"{START} Bob walks to the gazebo. {MOVE} Bob comes back.", BOB, "jar"),
    ],
)
def test_the_right_answer(story, question, right):
    belief = infer_belief(story, question)
    assert (belief.answer, belief.unread) == (right, ())


@pytest.mark.parametrize(
    ("before", "sentence", "after", "question"),
    [
        (START, "Bob faints.", MOVE, BOB),
        (START, "Bob takes the ferry to Dover.", MOVE, BOB),
        (START, "Bob has a blackout.", MOVE, BOB),
        (START, "Bob enters the password.", MOVE, BOB),
        (START, "The lights go out.", MOVE, BOB),
        (START, "The doctor leaves.", MOVE, BOB),
        (START, "Robert leaves.", MOVE, BOB),
        (START, "Bob puts his head in the oven.", MOVE, BOB),
        (START, "Ann quietly moves the key to the box.", "", BOB),
        (START, "That night, Ann moves the key to the box.", "", BOB),
        (START, "Ann puts the key in the garage.", "", BOB),
        (START, "Ann moves the gadget to the box.", "", REALLY),
        (START, "Ann moves the key to the box unobserved.", "", REALLY),
        (START, "Ann moves the key from the tin to the box.", "", REALLY),
        (START, "Ann briefly puts the key in the box.", "", REALLY),
        (START, "Ann tells Cy that the coin is in the tin.", "", BOB.replace("key", "coin")),
        (f"{START} {MOVE}", "Bob comes back.", "", BOB),
        (f"{START} {MOVE}", "Bob is blind.", "", BOB),
        (MISSED, "Ann tidies up.", "", REALLY),
        (MISSED, "Ann announces that the key is in the box.", "", BOB),
        (f"{MISSED} Bob comes back.", "Ann talks to Bob.", "", BOB),
        (f"{MISSED} Bob comes back.", "Bob puts a coin in the box.", "", BOB),
        (START, "Ann dreams.", MOVE, REALLY),
        (START, "Bob buys a second key.", MOVE, REALLY),
        (START, "Bob brings a gadget along.", "Ann moves it to the box.", REALLY),
        ("Bob is in the garden.", MOVE, "", "Where was the key at the beginning?"),
    ],
)
def test_a_sentence_that_could_change_the_answer_is_named(before, sentence, after, question):
    with pytest.raises(InputError, match=f"Line 2, {re.escape(repr(sentence))}"):
        infer_belief(f"{before}\n{sentence}\n{after}", question)


@pytest.mark.parametrize(
    ("story", "question", "right", "unread"),
    [
        (f"{START} Bob faints. {MOVE}", REALLY, "box", "Bob faints."),
        (f"{START} Bob faints. {MOVE}", ANN, "box", "Bob faints."),
        (f"{MISSED} Ann tidies up.", "Where was the key at first?", "jar", "Ann tidies up."),
        (f"The Lost Key\n{MISSED}", BOB, "jar", "The Lost Key"),
        (f"{MISSED} {BOB}", BOB, "jar", BOB),
    ],
)
def test_an_unread_sentence_that_cannot_matter_is_only_listed(story, question, right, unread):
    belief = infer_belief(story, question)
    assert (belief.answer, [each.text for each in belief.unread]) == (right, [unread])


def test_an_open_choice_matters_only_where_the_readings_differ():
    story = "Ann, Eve and Bob are in the hall. The key is in the jar. She leaves. Bob leaves. "
    story += MOVE
    assert infer_belief(story, BOB).answer == "jar"
    with pytest.raises(InputError, match="'she' may be Ann or Eve"):
        infer_belief(story, "Where does Eve think the key is?")


def test_the_graph_holds_only_what_is_certain():
    story = f"{START} Bob puts the coin in the bag. Bob {{}}. {MOVE}"
    places = {edge[:2] for edge in infer_belief(story.format("smiles"), REALLY).graph.edges}
    assert {("coin", "bag"), ("Bob", "kitchen")} < places
    for vague, unsure in (("tidies up", "coin"), ("walks to the gazebo", "Bob")):
        known = {edge.source for edge in infer_belief(story.format(vague), REALLY).graph.edges}
        assert "key" in known
        assert unsure not in known


def test_a_question_about_another_persons_thing_is_not_answered():
    with pytest.raises(InputError, match='no thing or person called "Bob\'s key"'):
        infer_belief(
            "Ann and Bob are in the hall. Ann puts her key in the jar.", "Where is Bob's key?"
        )


def test_every_combination_of_options_is_tried_once():
    tried = []
    for reading in readings():
        first = reading.pick("abc", "first")
        second = reading.pick("xy", "second") if first != "b" else ""
        tried.append(first + second + reading.pick("01", "third"))
    assert sorted(tried) == sorted(map("".join, product(["ax", "ay", "b", "cx", "cy"], "01")))


def test_too_many_readings_are_refused_rather_than_sampled(monkeypatch):
    monkeypatch.setattr(answering, "MAX_READINGS", 8)
    story = START + " Ann quietly moves the key to the jar." * 100
    with pytest.raises(InputError, match=r"(?s)every reading.*And 90 more"):
        infer_belief(story, REALLY)


@pytest.mark.parametrize(("file", "right"), [*zip(FILES, (47, 44, 41, 30, 20), strict=True)])
def test_no_story_of_the_sets_is_answered_wrongly(file, right):
    verdicts = {case: case.verdict() for case in cases_in(file)}
    assert [case for case, verdict in verdicts.items() if verdict == "wrong"] == []
    assert [*verdicts.values()].count("right") >= right


@pytest.mark.parametrize("question", ["Where does Bob look first?", "Where will Bob look first?"])
def test_a_search_that_the_story_tells_is_not_answered_from_its_end(question):
    assert infer_belief(f"{MISSED} Bob comes back.", question).answer == "jar"
    with pytest.raises(InputError):
        infer_belief(
            f"{MISSED} Bob comes back. Bob looks in the jar. Bob finds the key in the box.",
            question,
        )
