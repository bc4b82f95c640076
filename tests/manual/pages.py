"""The manual's pages and their fenced blocks."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
INDEX = DOCS / "README.md"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]

_FENCE = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.DOTALL | re.MULTILINE)


class Block(NamedTuple):
    language: str
    title: str
    """The name of the file that the reader is to save it as, if any."""
    text: str


def page_id(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page):
    return [Block(*found) for found in _FENCE.findall(page.read_text())]


def prose(page):
    return _FENCE.sub("", page.read_text())
