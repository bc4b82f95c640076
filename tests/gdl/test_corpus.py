import json
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest
from scipy import stats

from accord import InputError, gdl
from tests.gdl import traces


@pytest.fixture(scope="module")
def replays(corpus):
    files = sorted((corpus / "gdl" / "games").glob("*.kif"))
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        return dict(zip([file.stem for file in files], pool.map(traces.replay, files), strict=True))


def test_every_trace_replays_on_both_reasoners(replays):
    assert len(replays) > 200
    assert {name: found for name, found in replays.items() if any(found.values())} == {}


def test_nine_games_in_ten_run_on_the_circuit(replays):
    assert np.mean(["circuit" in found for found in replays.values()]) >= 0.9


def test_a_wrong_trace_is_noticed(corpus):
    game = gdl.load(corpus / "gdl" / "games" / "ticTacToe.kif")
    trace = json.loads((corpus / "gdl" / "traces" / "ticTacToe.json").read_text())
    trace["playouts"][1]["goals"][0] += 1
    assert traces.first_difference(game, trace) == "the end differs"


def test_invalid_games_are_refused(corpus):
    files = list((corpus / "gdl" / "invalid").glob("*.kif"))
    assert files
    for file in files:
        with pytest.raises(InputError, match=rf"{file.name}:\d+:\d+: .*arity"):
            gdl.load(file)


@pytest.mark.parametrize("name", ["ticTacToe", "connectFour", "3pttc", "gt_prisoner", "blocker"])
def test_playouts_agree_in_distribution_with_the_prover(corpus, name):
    file = corpus / "gdl" / "games" / f"{name}.kif"
    fast = gdl.load(file, reasoner="circuit").playouts(100_000)
    slow = gdl.load(file, reasoner="prover").playouts(500)
    for role in range(fast.shape[1]):
        assert stats.ks_2samp(fast[:, role], slow[:, role]).pvalue > 0.001


def test_tic_tac_toe_has_its_known_size_and_value(corpus):
    game = gdl.load(corpus / "gdl" / "games" / "ticTacToe.kif")
    assert gdl.explore(game).count == 255_168
    for rule in ("minimax", "maximax"):
        value = gdl.solve(game, rule)
        assert (value.values, value.proven) == ((50, 50), True)
