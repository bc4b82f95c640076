import json
import re

import pytest

from tests.language.server import prompt_of
from tests.studies.test_questions import STORY, table


@pytest.fixture
def reproduce(run, tmp_path):
    stories = [[f"Tale {number}. {STORY[0]}", *STORY[1:]] for number in range(1, 9)]
    (tmp_path / "bigtom.csv").write_text(table(stories))

    def reproduce(name):
        given = ("--quick", "--model", "openai:m", "--data", "bigtom.csv", "--json")
        status, output, errors = run("reproduce", name, *given)
        assert status == 0, errors
        return {each["title"]: each["rows"] for each in json.loads(output)["tables"]}

    return reproduce


def means(row):
    return [cell.split()[0] for cell in row if "%" in cell]


def label(prompt, is_seen):
    if "Larry" in prompt:
        return "yes" if is_seen else "no"
    return re.search(rf"(?m)^(.)\. She thinks it is {'empty' if is_seen else 'full'}", prompt)[1]


def test_the_experiment_tells_insight_from_a_lean_and_finds_it_in_the_notes(reproduce, server):
    tales = set()

    def respond(body):
        """Alone it leans to seen, after reasoning to unseen, and its sub-agents read the story."""
        prompt = prompt_of(body)
        tales.update(re.findall(r"Tale (\d)", prompt))
        if "argue" in prompt:
            is_seen = "Ida sees it" in prompt or "Larry read" in prompt
            return f"The answer is {label(prompt, is_seen)}."
        if "step by step" in prompt or "OK" in prompt:
            return "Hm."
        noted = re.search(r"The answer is (\w+)", prompt)
        return noted[1] if noted else label(prompt, "Your notes" not in prompt)

    server.respond = respond
    *structures, notes = reproduce("polyagents-causes").values()
    for rows in structures:
        found = {row[0]: means(row) for row in rows}
        assert found["mono"] == ["0%", "100%", "50%"]
        assert found["tree:1"] == found["tree:2"] == ["100%", "100%", "100%", "+50%", "+50%"]
        assert found["cot:2"] == found["vote:3/cot:2"] == ["100%", "0%", "50%", "+0%", "+100%"]
    assert [means(row)[0] for row in notes] == ["100%", "100%", "100%", "0%"]
    assert tales < set("2468")


def test_models_are_chosen_on_other_stories(reproduce, server):
    tales = set()

    def respond(body):
        tales.update(re.findall(r"Tale (\d)", prompt := prompt_of(body)))
        return label(prompt, "Ida sees it" in prompt)

    server.respond = respond
    ((row,),) = reproduce("polyagents-models").values()
    assert (row[:2], means(row), tales) == (["openai:m", "8"], ["100%"] * 3, set("1357"))
