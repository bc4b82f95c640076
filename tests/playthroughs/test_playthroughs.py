import pytest

from accord.api.names import DOMAINS, GAMES
from accord.games.protocol import PROTOCOLS
from tests.playthroughs.recording import FOLDER, PLAYTHROUGHS


@pytest.mark.parametrize("name", PLAYTHROUGHS)
def test_a_game_goes_as_it_is_stored(name):
    assert PLAYTHROUGHS[name]() == (FOLDER / f"{name}.txt").read_text()


def test_every_game_and_protocol_has_a_playthrough():
    stored = {file.stem for file in FOLDER.glob("*.txt")}
    assert stored == set(PLAYTHROUGHS)
    assert {*DOMAINS.built_in, *GAMES.built_in, *PROTOCOLS.built_in} <= stored
