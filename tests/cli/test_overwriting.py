"""No output takes the place of an input, or of a file of another kind."""

from pathlib import Path

import pytest

import accord
from accord.agents.bayes.prior import write_prior

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize("command", ["negotiate", "analyze"])
def test_a_plot_replaces_only_a_picture(run, command):
    Path("notes.svg").write_text("my notes")
    status, _, errors = run(command, "linear:issues=2", "--plot", "notes.svg")
    assert (status, Path("notes.svg").read_text()) == (2, "my notes")
    assert "other than a .svg picture" in errors


def test_a_plot_can_be_drawn_again(run):
    assert [run("analyze", "linear:issues=2", "--plot", "a.svg")[0] for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(
    ("source", "out"),
    [
        ("phone.toml", "./phone.toml"),
        ("genius-files", "genius-files/domain.xml"),
        ("genius-files/domain.xml", "genius-files/seat-0.xml"),
        ("genius:folder=genius-files", "genius-files/seat-1.xml"),
    ],
)
def test_even_by_force_a_conversion_keeps_its_source(run, source, out):
    Path("phone.toml").write_bytes((EXAMPLES / "mobile-phone.toml").read_bytes())
    accord.write_genius(accord.load("linear:issues=2"), "genius-files")
    before = Path(out).read_bytes()
    status, _, errors = run("gdl", "convert", source, "--out", out, "--force")
    assert (status, Path(out).read_bytes()) == (2, before)
    assert "is read from it" in errors


def test_a_prior_replaces_only_a_prior_for_the_same_negotiator(tmp_path):
    writers = {
        "tom": accord.negotiator("tom").save_prior,
        "bayes": lambda path: write_prior(path, 1, "camper", [{"weight": 1}]),
    }
    data = tmp_path / "dialogues.jsonl"
    data.write_bytes((EXAMPLES / data.name).read_bytes())
    for name, write in [*writers.items()] * 2:
        write(tmp_path / name)
    for (name, write), other in zip(writers.items(), ("bayes", "tom"), strict=True):
        for path in (data, tmp_path / other):
            before = path.read_bytes()
            with pytest.raises(accord.InputError, match=f"other than a prior for {name}"):
                write(path)
            assert path.read_bytes() == before
