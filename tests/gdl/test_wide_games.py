import pytest

import accord
from accord import gdl
from accord.core.errors import TooLargeError
from accord.gdl.search import enumeration, frontier
from tests.gdl.rulesheets import REASONERS, all_at_once


def batches_of(game, monkeypatch):
    """The sizes of the batches that the game is asked to expand from now on."""
    sizes, expand = [], game.expand
    monkeypatch.setattr(game, "expand", lambda rows: sizes.append(len(rows)) or expand(rows))
    return sizes


@pytest.mark.parametrize("reasoner", REASONERS)
def test_too_many_joint_moves_stop_search_but_not_random_play(reasoner):
    game = gdl.loads(all_at_once(3, 101, 2), reasoner=reasoner)
    with pytest.raises(TooLargeError, match="limit of 1,000,000 joint moves"):
        gdl.solve(game, "minimax")
    assert len(accord.play(game, moves="random").moves) == 2


def test_the_branches_of_a_wide_game_are_counted_without_listing_its_moves():
    found = frontier(gdl.loads(all_at_once(3, 45, 3)), effort=0.001)
    assert not found.exact
    assert found.n_branches == pytest.approx(45**9)


def test_ends_are_taken_in_batches_however_many_states_wait(monkeypatch):
    monkeypatch.setattr(enumeration, "_MOST_WAITING", 10)
    game = gdl.loads(all_at_once(2, 40, 1))
    sizes = batches_of(game, monkeypatch)
    assert gdl.explore(game).count == 1600
    assert len(sizes) < 10
