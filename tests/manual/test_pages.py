import re

import pytest

from accord.dialogue.data.corpora import read_corpus
from tests.manual import commands
from tests.manual.pages import PAGES, ROOT, blocks, prose


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)$", prose(page))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in readme] == []


def test_no_code_escapes_the_examples_by_its_fence():
    known = {"", "sh", "python", "output", "text", "csv", "json", "toml", "kif", "lisp", "xml"}
    assert {block.language for page in PAGES for block in blocks(page)} <= known


def test_the_command_reference_is_current():
    assert commands.PAGE.read_text() == commands.reference(), "python -m tests.manual.commands"


@pytest.mark.parametrize("language", ["json", "text"])
def test_the_example_dialogues_can_be_read(language, tmp_path):
    page = ROOT / "docs" / "reference" / "dialogue-data.md"
    file = tmp_path / f"example.{language.replace('text', 'txt')}"
    file.write_text(next(block.text for block in blocks(page) if block.language == language))
    [dialogue] = read_corpus(file).split("test")
    assert len(dialogue.turns) >= 3
