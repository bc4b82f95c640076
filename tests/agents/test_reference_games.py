import json
from itertools import product

import pytest

import accord


@pytest.mark.parametrize("orders", list(product(range(3), repeat=2)), ids="{0[0]}v{0[1]}".format)
def test_reference_games_replay_move_for_move(corpus, orders):
    folder = corpus / "colored-trails"
    games = list(map(json.loads, (folder / "reference-games.jsonl").read_text().splitlines()))
    assert len(games) >= 200
    agents = [f"tom:order={order},prior={folder / 'prior.json'}" for order in orders]
    for number, game in enumerate(games):
        played = accord.negotiate(game["scenario"], agents).to_dict()
        expected = game["results"]["{}v{}".format(*orders)]
        assert {key: played[key] for key in expected} == expected, f"game {number}"
