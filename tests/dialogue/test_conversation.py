"""A first conversation, with the agent that the manual's example trains."""

from dataclasses import replace

import pytest

import accord
from accord.dialogue import loading
from accord.dialogue.conversation import Conversation, seated
from accord.dialogue.data.own import read_scene
from accord.dialogue.scene import Scene
from tests.dialogue.material import DIALOGUES, WATCHTOWER

FORGE = Scene(
    name="forge",
    characters=[
        {"name": "Ada"},
        {"name": "smith", "persona": "I shoe horses. I want more coal.", "wearing": ["apron"]},
    ],
    things=[{"name": "apron", "traits": ["gettable", "wearable"]}],
)


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    folder = tmp_path_factory.mktemp("agent")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ACCORD_CACHE", str(folder / "cache"))
        accord.dialogue.train(DIALOGUES, folder)
        return loading.trained_ranker(folder)


def chat(ranker, scene=None):
    return Conversation(ranker, seated(scene or read_scene(WATCHTOWER), None, None))


def reply(conversation, text, task="speech"):
    conversation.hear(text, task)
    return " / ".join(turn.text for turn in conversation.reply())


def options(conversation, text):
    reply(conversation, text)
    return conversation.rankings[0][0].example.candidates


@pytest.mark.parametrize(
    ("opener", "part"),
    [
        ("Hello, who are you?", "I am the courier. I carry letters"),
        ("Good afternoon, sir.", ", sentry."),
        ("Where exactly is this?", "This is the watchtower. Wind"),
        ("What are you carrying?", "I have the letter and the bread"),
        ("What am I holding?", "You have the key, the cloak and the spear"),
        ("What's the reason for your visit?", "I need a map"),
        ("Are you cold?", "I am cold"),
        ("Where is the map?", "The map is in the chest."),
        ("Tell me about the letter.", "Its wax seal is unbroken."),
        ("Hand over the key!", "I cannot give you the key. You have the key."),
        ("Never eat the bread.", "I will not."),
        ("Please don't drop the letter!", "I will not."),
        ("Give me your hat.", "I have no such thing."),
        ("I could really use a drink.", "The cider is here."),
    ],
)
def test_an_opener_is_answered_from_the_scene_and_with_no_random_act(agent, opener, part):
    said = reply(chat(agent), opener)
    assert part in said
    assert " / " not in said


def test_a_goodbye_is_returned_and_what_it_cannot_answer_is_owned(agent):
    assert "Farewell, sentry." in options(chat(agent), "Catch you later.")
    for text in ("Explain quantum mechanics.", "42", "oil, " * 1000):
        assert any("I do not follow you" in line for line in options(chat(agent), text))


def test_another_scene_gets_its_own_answers(agent):
    conversation = chat(agent, FORGE)
    assert reply(conversation, "Hello, who are you?") == "I am the smith. I shoe horses."
    assert reply(conversation, "What do you want?") == "I want more coal."
    assert reply(conversation, "What do I have?") == "You have nothing."


def test_a_request_is_declined_or_carried_out(agent):
    conversation = chat(agent, FORGE)
    # It does not repeat itself, so it takes both ways in two tries, unless it agrees at once.
    replies = {reply(conversation, "May I have your apron?") for _ in range(2)}
    assert "Very well, I will give you the apron. / remove apron / give apron to Ada" in replies
    assert reply(conversation, "Who has the apron?") == "You have the apron."


def test_answers_follow_the_graph(agent):
    conversation = chat(agent)
    assert reply(conversation, "give key to courier", "action") == "Thank you for the key."
    assert reply(conversation, "steal bread from courier", "action") == "Give me back the bread!"
    reply(conversation, "eat bread", "action")
    assert reply(conversation, "What do you have?") == "I have the key and the letter with me."
    assert reply(conversation, "Where is the bread?") == "The bread is gone."


def test_talk_like_its_data_is_answered_from_its_data(agent):
    learnt = tuple(f"I can spare {n} firewood if you leave me the water." for n in range(1, 5))
    repertoire = agent.repertoire.model_copy(update={"utterances": learnt})
    camper = replace(agent, repertoire=repertoire)
    assert options(chat(camper), "Could I get two firewood for my water?") == learnt
    assert "I am the courier" in reply(chat(camper), "Who are you?")


def test_it_acts_unasked_only_where_it_has_seen_enough_actions(agent):
    repertoire = agent.repertoire.model_copy(update={"turns": {"speech": 500, "action": 500}})
    conversation = chat(replace(agent, repertoire=repertoire))
    conversation.hear("Hello.")
    assert [turn.task for turn in conversation.reply()] == ["speech", "action"]
