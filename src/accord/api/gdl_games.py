"""A game from its file or its name."""

from accord.api.names import is_path
from accord.core.errors import InputError, quote, suggest
from accord.core.registry import Registry
from accord.core.specs import name_of
from accord.domains.strategic.conversion.trails import Board
from accord.domains.strategic.named import EXAMPLES, example_text
from accord.gdl import loading
from accord.gdl.game import Game

BOARDS: Registry[Board] = Registry(
    "board", Board, {"gdl-trails": "accord.domains.strategic.conversion.trails:random_board"}
)


def is_board(spec: str) -> bool:
    return name_of(spec) in BOARDS.built_in


def load_game(
    place: str, seed: int, reasoner: loading.Reasoner, seconds: float, megabytes: int
) -> Game:
    name = place.strip().lower()
    if is_board(place):
        name, text = "gdl-trails", BOARDS.build(place, seed).text
    elif name in EXAMPLES:
        text = example_text(name)
    elif is_path(place):
        return loading.load(place, reasoner=reasoner, seconds=seconds, megabytes=megabytes)
    else:
        hint = suggest(name, [*EXAMPLES, *BOARDS.built_in])
        raise InputError(f"{quote(place)} is neither a file nor the name of a game. {hint}")
    return loading.loads(text, name, reasoner=reasoner, seconds=seconds, megabytes=megabytes)
