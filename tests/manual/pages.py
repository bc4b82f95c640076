"""The manual's pages and their fenced blocks."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]

_FENCE = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.DOTALL | re.MULTILINE)


class Block(NamedTuple):
    language: str
    title: str
    """The name of the file that the reader is to save it as, if any."""
    text: str


def blocks(page):
    return [Block(*found) for found in _FENCE.findall(page.read_text())]


def prose(page):
    return _FENCE.sub("", page.read_text())
