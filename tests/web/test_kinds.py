"""The browser, the terminal and the plots ask a presentation, and never which game they have."""

import ast
import re

from accord.api.experiments import PAPERS
from accord.api.names import DOMAINS, GAMES, NEGOTIATORS
from tests.web.material import ROOT

SOURCE = ROOT / "src" / "accord"
GENERAL = [
    *(SOURCE / "web").glob("*.py"),
    *(SOURCE / "rendering").glob("*.py"),
    *(SOURCE / "cli" / f"{name}.py" for name in ("analyze", "negotiate", "panels", "play")),
    *(SOURCE / "cli" / f"{name}.py" for name in ("serve", "transcript")),
]
PARTICULAR = re.compile(
    r"accord\.(domains|agents|energy|papers|gdl|dialogue"
    r"|games\.(society|queue_stack|matches|one_shot|argumentation|alternating))\b"
)
NAMES = {name for each in (DOMAINS, GAMES, NEGOTIATORS, PAPERS) for name in each.built_in}


def faults(text):
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.ImportFrom | ast.Import):
            module = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from filter(PARTICULAR.match, (module + each.name for each in node.names))
        if isinstance(node, ast.Compare):
            sides = (node.left, *node.comparators)
            items = (item for side in sides for item in getattr(side, "elts", [side]))
            compared = {item.value for item in items if isinstance(item, ast.Constant)}
            yield from compared & {*NAMES, "game", "scene"}


def test_general_code_neither_imports_nor_compares_a_particular_kind():
    assert {path.name: found for path in GENERAL if (found := [*faults(path.read_text())])} == {}


def test_the_search_finds_both():
    text = "from accord.games import society\nif name not in ('tom', 'x'): pass"
    assert list(faults(text)) == ["accord.games.society", "tom"]


def test_the_page_names_no_particular_kind():
    quoted = re.compile("|".join(f'"{name}["\\:]' for name in NAMES) + r'|"(game|scene)" in ')
    scripts = (SOURCE / "web" / "static").rglob("*.js")
    assert [path.name for path in scripts if quoted.search(path.read_text())] == []
