"""The trial of a society study: independent games of one table, played side by side."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from accord.api.names import GAMES, NEGOTIATORS
from accord.api.playing import set_up
from accord.core.errors import InputError
from accord.core.registry import Registry
from accord.core.trial import ColumnType, Record, Trial
from accord.games.episode import play_side_by_side
from accord.games.society.games import PublicGoods
from accord.games.society.result import SocietyResult
from accord.language.spans import USAGE_COLUMNS
from accord.studies.plan import game_seed
from accord.studies.sources import Sources

VERSION = 1
"""Raise it with any change to the games' rules, a scripted player or Accord's own prompts."""

_SIDE_BY_SIDE = 4


class SocietyTrial(Trial):
    def version(self) -> dict[str, Any]:
        return {"Accord's societies": VERSION, **self._sources.version()}

    def edited_at(self) -> float:
        return self._sources.code.edited_at()

    def specs(self) -> list[tuple[Registry[Any], str]]:
        players = [(NEGOTIATORS, player) for player in self.config["players"]]
        return [(GAMES, self.config["society"]), *players]

    def columns(self) -> dict[str, ColumnType]:
        game, seats = self._game, range(len(self.config["players"]))
        columns: dict[str, ColumnType] = {"game": "int"}
        columns |= {f"payoff_{seat}": "float" for seat in seats}
        turns = [f"{seat}_round_{n}" for seat in seats for n in range(1, game.terms.rounds + 1)]
        if isinstance(game, PublicGoods):
            columns |= {f"contribution_{turn}": "int" for turn in turns}
        else:
            columns |= dict.fromkeys(("winner", *(f"vote_{seat}" for seat in seats)), "text")
        if game.terms.thoughts == "states":
            columns |= {f"state_{turn}": "text" for turn in turns}
        return columns | dict.fromkeys(("messages", "void", *USAGE_COLUMNS), "int")

    def check(self, seed: int) -> None:
        try:
            set_up(self._game, self.config["players"], seed)
        except InputError as error:
            raise InputError(f"{error} [{self.config['society']}]") from None

    def run(self, seed: int) -> Iterator[Record]:
        seeds = [game_seed(seed, n) for n in range(self.config["games"])]
        for start in range(0, len(seeds), _SIDE_BY_SIDE):
            some = seeds[start : start + _SIDE_BY_SIDE]
            episodes = [set_up(self._game, self.config["players"], each) for each in some]
            play_side_by_side(episodes)
            for number, result in enumerate((each.result for each in episodes), start):
                yield Record({"game": number, **_measured(result)}, result.events)

    @cached_property
    def _sources(self) -> Sources:
        return Sources([(NEGOTIATORS, player) for player in self.config["players"]])

    @cached_property
    def _game(self) -> Any:
        return GAMES.build(self.config["society"])


def _measured(result: SocietyResult) -> dict[str, Any]:
    measured: dict[str, Any] = {key: getattr(result, key) for key in ("winner", *USAGE_COLUMNS)}
    measured["messages"] = sum(event.kind == "message" for event in result.events)
    measured["void"] = sum(event.kind == "void" for event in result.events)
    for name, values in (("payoff", result.payoffs), ("vote", result.votes)):
        measured |= {f"{name}_{seat}": value for seat, value in enumerate(values or ())}
    for name, rows in (("contribution", result.contributions), ("state", result.states)):
        for number, row in enumerate(rows, 1):
            measured |= {f"{name}_{s}_round_{number}": value for s, value in enumerate(row or ())}
    return measured
