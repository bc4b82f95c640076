import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import accord
from tests.energy.buildings import early_and_late


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "accord", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "numba", "pydantic", "matplotlib", "jinja2", "scipy", "polars"}


EXAMPLE = Path(__file__).parents[2] / "examples" / "campus"


def test_demo_ends_with_the_path_of_its_report(run):
    status, out, _ = run("demo")
    assert status == 0
    assert out.startswith("The load does not fit")
    assert "negotiations" in out
    assert "move by move" in Path(out.split()[-1]).read_text()


def test_negotiate_prints_what_the_library_returns(run):
    agents = ["tom:order=2", "tom:order=0"]
    status, out, _ = run("negotiate", "colored-trails", "--agents", *agents, "--seed", 3, "--json")
    assert status == 0
    assert json.loads(out) == accord.negotiate("colored-trails", agents, seed=3).to_dict()


@pytest.mark.parametrize(
    "domain", ["colored-trails", "energy-trails:boards=2", "tests.scripted:TableDomain"]
)
def test_negotiate_shows_every_move(run, domain):
    agents = ["tests.scripted:Dice:floor=9999"] * 2
    status, out, _ = run("negotiate", domain, "--agents", *agents, "--rounds", 7)
    assert (status, out.count("offers: ")) == (0, 7)
    assert "Timeout after 7 offers" in out


def test_a_users_agent_is_found_in_the_working_folder(run):
    Path("quitter.py").write_text(
        "import accord\nclass Quit(accord.Negotiator):\n"
        "    def act(self, turn):\n        return accord.Withdraw()\n"
    )
    assert "withdraws" in run("negotiate", "colored-trails", "--agents", "quitter:Quit", "tom")[1]


def test_negotiate_seats_three_agents_on_chosen_profiles_and_draws_their_path(run):
    agents = ("--agents", "boulware", "linear", "micro")
    command = ("negotiate", "linear:seats=4", *agents, "--profiles", "3,0,1", "--plot", "path.svg")
    result = json.loads(run(*command, "--json")[1])
    domain = accord.load("linear:seats=4")
    assert result["utilities"] == [domain.utility(seat, result["deal"]) for seat in (3, 0, 1)]
    assert "micro" in Path(result["plot"]).read_text()
    assert "--json has them all" in run(*command)[1]
    assert "choose which profiles" in run("negotiate", "linear:seats=4", *agents)[2]
    assert "after --agents" in run("negotiate", "linear", "micro")[2]


def test_list_shows_parameters(run):
    assert "learning_speed" in run("list")[1]
    listed = json.loads(run("list", "--json")[1])["negotiators"]
    (tom,) = (entry for entry in listed if entry["name"] == "tom")
    assert tom["parameters"][0] == {
        "name": "order",
        "default": 1,
        "description": "Depth of reasoning",
    }


def test_energy_reads_each_file_its_own_way(run, tmp_path):
    files = early_and_late(tmp_path)
    files[1].write_text(files[1].read_text().replace("2025-01-17", "02/01/2025"))
    files[0].write_text(files[0].read_text().replace("2025-01-17", "01/02/2025"))
    command = ["energy", *files, "--limit-kw", 100, "--day", "01-02", "--json"]
    status, _, error = run(*command)
    assert (status, "--date-order" in error) == (2, True)
    result = json.loads(run(*command, "--date-order", "mdy,dmy")[1])
    assert result["unmet_kwh"] == {"before": [30, 18], "after": [0, 0]}
    assert Path(result["csv"]).is_file()


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["negotiate", "energy-trail"], 2, "Did you mean 'energy-trails'?"),
        (["negotiate", "energy-trails:boards=40"], 2, "the limit is 200,000"),
        (["energy", "a.csv", EXAMPLE / "halls.csv", "--limit-kw", 5], 2, "a.csv: no such file"),
        (["energy", EXAMPLE / "halls.csv", "--limit-kw", 5], 2, "two load files"),
        (["negotiate", "colored-trails", "--agents", "tests.scripted:Eager", "tom"], 1, "Seat 0"),
    ],
)
def test_an_error_is_one_line_without_a_traceback(run, arguments, status, message):
    stopped, out, error = run(*arguments)
    assert (stopped, out, error.count("\n")) == (status, "", 1)
    assert message in error


def test_a_name_that_the_output_cannot_hold_is_escaped(tmp_path):
    files = early_and_late(tmp_path)
    files[0] = files[0].rename(tmp_path / "Zo\u00eb.csv")
    command = [sys.executable, "-m", "accord", "energy", *files, "--limit-kw", "100"]
    ascii_only = {**os.environ, "PYTHONIOENCODING": "ascii"}
    done = subprocess.run(command, cwd=tmp_path, env=ascii_only, capture_output=True, check=True)
    assert rb"Zo\xeb and late" in done.stdout
