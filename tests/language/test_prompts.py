import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import accord
from accord.language.errors import TooLongError
from accord.language.model import Prompt, quoted
from accord.language.templates import Templates
from accord.language.wrappers.trimming import trimmed
from tests.language.scripted import text_of, usual


@given(st.text(st.characters() | st.sampled_from('\n\r\x85\u2028"\\<')))
def test_quoted_text_is_one_line_and_loses_nothing(text):
    line = quoted(text)
    assert len(line.splitlines()) == 1
    assert "<" not in line
    assert json.loads(line) == text


def test_trimming_drops_old_history_then_early_notes_then_the_middle_of_the_task():
    task = "S" * 300 + "m" * 400 + "E" * 300
    prompt = Prompt(
        "rules", ("old" * 10, "new" * 10), task, ("one" * 10, "two" * 10), "role", "form"
    )
    cut = [trimmed(prompt, prompt.characters - excess) for excess in (1, 40, 70, 600)]
    assert [(len(each.history), len(each.notes)) for each in cut] == [
        (1, 2),
        (0, 2),
        (0, 1),
        (0, 0),
    ]
    assert (cut[0].history, cut[2].notes) == (prompt.history[1:], prompt.notes[1:])
    assert [each.task == task for each in cut] == [True, True, True, False]
    assert set(cut[3].task.replace(" [...] ", "")) == {"S", "E"}
    assert cut[3].characters <= prompt.characters - 600
    assert {(each.instructions, each.role, each.form) for each in cut} == {
        ("rules", "role", "form")
    }


def test_a_trimmed_prompt_is_an_event_also_when_replayed(model):
    def narrow(request):
        if request.prompt.characters > 1000:
            raise TooLongError(0.75)
        return usual(request)

    model.script = narrow
    question = "Once " + "upon a time " * 500 + "who?"
    first, again = accord.ask(question), accord.ask(question)
    assert model.requests[-1].prompt.task.endswith("who?")
    assert first.events[0].kind == "trimmed"
    assert first.events[0].payload["task_characters"] > 5000
    assert again.events == first.events


def test_a_prompt_that_cannot_fit_is_refused(model):
    def never(request):
        raise TooLongError(0.5)

    model.script = never
    with pytest.raises(accord.InputError, match="context window"):
        accord.ask("Why? " * 100)


def test_a_users_templates_replace_some_and_keep_the_rest(model, tmp_path):
    file = tmp_path / "mine.toml"
    file.write_text(
        "[structure]\npositive = 'Cheer! {\"json\": 1}'\npositive_note = 'PRO {text}'", "utf-16"
    )
    model.script = lambda request: "{name}"
    accord.ask("Why {text}?", depth=1, prompts=str(file))
    positive, negative, root = map(text_of, model.requests)
    assert 'Cheer! {"json": 1}' in positive
    assert "negative side" in negative
    assert 'Why {text}?\n\nPRO "{name}"' in root


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[structure]\npositve = 'x'", "Did you mean 'structure.positive'"),
        ("[structure]\npositive_note = '{txt}'", "Did you mean 'text'"),
        ("[structure]\npositive = 3", "should be text"),
        ("positive = 'x'", "under a table"),
        ("version = 2", "upgrade Accord"),
    ],
)
def test_bad_templates(tmp_path, content, cause):
    (tmp_path / "mine.toml").write_text(content)
    with pytest.raises(accord.InputError, match=cause):
        Templates(tmp_path / "mine.toml")


def test_the_printed_templates_are_a_file_that_changes_nothing(run, model, tmp_path):
    (tmp_path / "mine.toml").write_text(run("prompts")[1])
    assert run("ask", "Why?", "--depth", 1)[0] == 0
    assert "(3 from the cache)" in run("ask", "Why?", "--depth", 1, "--prompts", "mine.toml")[1]


def test_personas(tmp_path):
    (tmp_path / "mine.toml").write_text("[personas]\npirate = 'Arr.'")
    words = Templates(tmp_path / "mine.toml")
    assert (words.persona("pirate"), words.persona("You are shy.")) == ("Arr.", "You are shy.")
    with pytest.raises(accord.InputError, match="Did you mean 'cunning'"):
        words.persona("cuning")
