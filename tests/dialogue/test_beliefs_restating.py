"""A model restates what the reader cannot read. Here it is scripted, so that the rest is tested."""

import json
import random

import pytest

import accord
from accord.dialogue import infer_belief
from accord.language.model import Reply
from tests.dialogue.material import FLAN

OPENING = "Ann and Bob are in the hall. Ann puts the key in the jar. "
MOVE = " Ann moves the key to the box."
BOB = "Where does Bob think the key is?"


def believing(*claims, topic="moving something", secret="no"):
    """A model that holds these claims, and no others, to follow from whatever it is shown."""

    def script(request):
        task, options = request.prompt.task, request.options
        if task.startswith("Premise"):
            return "yes" if any(f"Hypothesis: {claim}." in task for claim in claims) else "no"
        if options.lettered:
            held = [n for n, text in enumerate(options.texts) if text[:-1] in claims]
            return options.labels[held[0] if held else 0]
        return next(each for each in (topic, secret, "action") if each in options.texts)

    return script


def answer(story, question=BOB):
    return infer_belief(story, question, model="default")


def refusal(story, question=BOB):
    with pytest.raises(accord.InputError) as caught:
        answer(story, question)
    return str(caught.value)


def test_unread_sentences_become_events_that_are_shown(model):
    model.script = believing("Bob departed from the hall", "Ann put the key under the mat")
    story = OPENING + "\nBob stormed out of the hall.\nAnn wedged the key under the mat."
    belief = answer(story)
    assert belief.answer == "jar"
    assert not belief.unread
    assert belief.restated == (
        (2, "Bob stormed out of the hall.", ("Bob left the hall",)),
        (3, "Ann wedged the key under the mat.", ("Ann put the key under the mat",)),
    )
    assert "Bob stormed out of the hall." in [each.text for each in belief.evidence]
    assert answer(story, "Where is the key?").answer == "under the mat"


def test_a_story_that_is_read_whole_costs_no_call(model):
    assert answer(OPENING + "Bob leaves." + MOVE).answer == "jar"
    assert not model.requests


def test_a_sentence_is_asked_about_once_and_its_replies_are_cached(model):
    model.script = believing("Bob went away")
    story = OPENING + "Bob stormed off. Bob comes back. Bob stormed off." + MOVE
    assert answer(story).answer == answer(story, "Where will Bob look?").answer == "jar"
    assert len(model.requests) == 3


def test_options_hold_only_the_names_of_the_sentence(model):
    model.script = believing()
    refusal(OPENING + "Bob lobbed the brass thimble into Ann's hat.")
    (options,) = [each.options.texts for each in model.requests if each.options.lettered]
    assert "Bob put the brass thimble in Ann's hat." in options
    assert all("Bob" in each and "Ann's hat" in each and "key" not in each for each in options)


@pytest.mark.parametrize(
    ("sentence", "right"),
    [
        ("Ann flung the key into the box after Bob dawdled and stormed off.", "jar"),
        ("Before Bob stormed off, Ann flung the key into the box.", "box"),
        ("Bob, who was bored, stormed off. Ann flung the key into the box.", "jar"),
        ("Ann flung the key into the box without Bob noticing.", "jar"),
        ("Ann secretly flung the key into the box.", "jar"),
        ("Ann grabs the key and flings it into the box.", "box"),
        ("He stormed off. She flung the key into the box.", "jar"),
    ],
)
def test_order_manner_and_pronouns_stay_with_the_reader(model, sentence, right):
    model.script = believing(
        *("Bob went away", "He went away", "Ann put the key in the box"),
        *("She put the key in the box", "Ann grabs the key", "Ann put it in the box"),
    )
    usual, idle = model.script, ("Bob dawdled.", "Bob who was bored.")
    model.script = lambda each: "pastime" if each.prompt.task.startswith(idle) else usual(each)
    assert answer(OPENING + sentence).answer == right


def test_a_move_that_may_be_secret_is_followed_both_ways(model):
    model.script = believing("Ann put the key in the box", secret="yes")
    story = OPENING + "Ann smuggled the key into the box."
    assert answer(story, "Where is the key?").answer == "box"
    assert "restated it as 'Ann put the key in the box quietly'" in refusal(story)


def test_a_feeling_is_no_event_but_a_pronoun_can_refer_to_it(model):
    model.script = believing(topic="liking")
    story = OPENING.replace("Bob", "Eve") + "Eve dotes on plums. She leaves."
    liking = model.script
    model.script = lambda request: "feeling" if "feeling" in request.choices else liking(request)
    belief = answer(story + MOVE, "Where does Eve think the key is?")
    assert belief.answer == "jar"
    assert belief.restated[0].events == ()


def test_what_is_done_to_a_thing_of_the_story_does_not_pass_for_a_liking(model):
    model.script = believing(topic="liking")
    assert "with confidence" in refusal(OPENING + "Bob gobbled the key.")


@pytest.mark.parametrize(
    "sentence",
    [
        "Earlier, Bob stormed off.",
        "Bob had stormed off.",
        "Bob did not storm off.",
        "If it rained, Bob stormed off.",
        "At eleven Bob stormed off.",
        "Bob stormed off unnoticed.",
        "Bob secretly stormed off.",
        "Bob stormed off with spare key.",
    ],
)
def test_an_event_is_not_taken_for_all_of_a_sentence_that_says_more(model, sentence):
    model.script = believing("Bob went away")
    assert sentence in refusal(OPENING + sentence + MOVE)


@pytest.mark.parametrize(("yes", "is_answered"), [(0.55, False), (0.65, True)])
def test_an_unsure_model_leads_to_a_refusal_that_names_the_sentence(model, yes, is_answered):
    usual = believing("Bob went away")
    model.script = lambda request: (
        Reply("", likelihoods=[yes, 1 - yes]) if "yes" in request.choices else usual(request)
    )
    story = OPENING + "\nBob stormed off." + MOVE
    if is_answered:
        assert answer(story).answer == "jar"
    else:
        message = refusal(story)
        assert "Line 2, 'Bob stormed off.'" in message
        assert "with confidence" in message


def test_a_reply_that_is_no_option_is_never_read_as_an_event(model):
    model.script = lambda request: "Zed puts the key in the moon."
    assert "with confidence" in refusal(OPENING + "Bob stormed off." + MOVE)


def test_any_words_and_any_replies_give_an_answer_or_a_refusal(model):
    words = """Ann Bob's she her it them the a _ key jar hall and , ; after while before that " of
        flung into under secretly later without noticing {a} off who Mr. A""".split()  # noqa: SIM905
    draw = random.Random(0)
    model.script = lambda request: draw.choice((request.choices[0], *request.choices))
    outcomes = set()
    with accord.model_policy(cache=False):
        for _ in range(300):
            sentence = " ".join(draw.choices(words, k=draw.randint(1, 7)))
            try:
                outcomes.add(answer(f"{OPENING}{sentence}.").answer)
            except accord.InputError:
                outcomes.add("refused")
    assert {"jar", "refused"} <= outcomes


def test_the_command_shows_the_events_and_counts_calls_in_a_dry_run(model, run, tmp_path):
    model.script = believing("Bob went away")
    (tmp_path / "story.txt").write_text(OPENING + "Bob stormed off." + MOVE)
    command = ("beliefs", "story.txt", "--ask", BOB, "--model", "default")
    assert json.loads(run(*command, "--dry-run", "--json")[1])["calls"] == 3
    assert not model.requests
    shown = run(*command)[1]
    assert "Answer: jar" in shown
    assert "Bob left" in shown
    assert json.loads(run(*command, "--json")[1])["restated"] == [
        {"line": 1, "text": "Bob stormed off.", "events": ["Bob left"]}
    ]


def test_a_wrong_model_name_is_refused():
    with pytest.raises(accord.InputError, match="is not a model"):
        infer_belief(OPENING, BOB, model="flan")


def test_a_real_model_restates_a_sentence():
    story = "Ann is in the hall. The hall harbours a box. Ann puts the key in the box."
    belief = infer_belief(story, "Where is the key?", model=f"hf:{FLAN}")
    assert belief.answer == "box"
    assert belief.restated[0].events == ("a box is in the hall",)
