"""Every cell of the matrix is played or refused, as the table says."""

import json
import sys
from functools import cache
from pathlib import Path

import pytest

import accord
from accord.api.names import NEGOTIATORS
from accord.conformance.kinds import KINDS, Kind
from accord.conformance.matrix import grid, matrix
from accord.core.errors import IncompatibleError
from tests.scripted import Broken

PAGE = Path(__file__).parents[2] / "docs" / "reference" / "matrix.md"
SPECS = {
    "mcns": "mcns:effort=0.02",
    "llm": "llm:model=hf:HuggingFaceTB/SmolLM2-135M-Instruct,menu=1,talk=false,notes=false",
    "negmas": "negmas:Atlas3",
}

NO_DOMAIN = {"free-rider", "conditional-cooperator", "random-move"}

example = cache(Kind.load)


@cache
def generated():
    return matrix()


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
@pytest.mark.parametrize("name", [*sorted(NEGOTIATORS.built_in.keys() - NO_DOMAIN), "negmas"])
def test_cell(name, kind):
    (cell,) = (
        c for c in generated()["cells"] if (c["negotiator"], c["domain"]) == (name, kind.name)
    )
    spec, domain = SPECS.get(name, name), example(kind)
    others = domain.seats - 1
    if not cell["plays"]:
        # The opener would raise another error at its first move.
        with pytest.raises(IncompatibleError) as refusal:
            accord.negotiate(domain, [Broken(), *[spec] * others])
        assert cell["reason"] in str(refusal.value)
    elif name == "llm":
        # One real call. The whole of the checks would take the model minutes.
        result = accord.negotiate(domain, [spec, *["hardliner"] * others], rounds=2)
        assert (result.usage["calls"], result.usage["failures"]) == (1, 0)
    else:
        passed = accord.check_negotiator(spec, domain, twin=kind.twin, seeds=1, rounds=4)
        assert ("no private leak" in passed[domain.name]) == bool(kind.twin)


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.name)
def test_each_kind_conforms_and_has_something_to_agree_on(kind):
    accord.check_domain(lambda seed: kind.load(), twin=kind.twin, seeds=1, rounds=4)
    domain = example(kind)
    assert min(accord.negotiate(domain, ["random"] * domain.seats, rounds=1).mediator.gains) > 0
    assert isinstance(domain.view(0), accord.Listed) == ("large" not in kind.name)


def test_a_models_seat_conforms(server):
    (kind,) = (kind for kind in KINDS if kind.name == "Linear")
    spec = "llm:model=openai:any"
    passed = accord.check_negotiator(spec, example(kind), twin=kind.twin, seeds=1, rounds=3)
    assert "no private leak" in passed["linear"]


def test_the_manual_shows_the_generated_table():
    shown = grid(generated())
    header = [shown.header[0], *(f"`{name}`" for name in shown.header[1:])]
    lines = [f"| {' | '.join(row)} |" for row in (header, *shown.rows)]
    lines.insert(1, "|---" * len(header) + "|")
    expected = "\n".join([*lines, "", *shown.reasons])
    assert f"\n\n{expected}\n\n" in PAGE.read_text(), f"{PAGE.name} should have:\n{expected}"


def test_the_table_follows_what_a_negotiator_needs(monkeypatch):
    monkeypatch.setattr("accord.agents.bayes.agent.Bayes.needs", (accord.Listed,))
    monkeypatch.setattr("accord.conformance.kinds.Kind.load", example)
    refused = [c for c in matrix()["cells"] if c["negotiator"] == "bayes" and not c["plays"]]
    assert [cell["domain"] for cell in refused] == [k.name for k in KINDS if "large" in k.name]


def test_the_command_fits_80_columns_and_needs_no_extra(run, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    for name in [*sys.modules, "negmas", "torch", "openai"]:
        if name.partition(".")[0] in ("negmas", "torch", "openai"):
            monkeypatch.setitem(sys.modules, name, None)
    assert json.loads(run("list", "--matrix", "--json")[1]) == generated()
    status, out, _ = run("list", "--matrix")
    rows = [line.split() for line in out.splitlines()]
    assert status == 0
    assert all(" ".join(row).split() in rows for row in grid(generated()).rows)
