"""The trial of one arm: a series for each scoring and pairing, all on the same games."""

from collections.abc import Iterator
from typing import Any

from accord.core.trial import ColumnType, Record, Trial
from accord.papers.energy_trails.causes.departures import TEXT, Departure
from accord.papers.energy_trails.causes.series import Instance, PairingSeries
from accord.studies.plan import game_seed

VERSION = 1


class SeriesTrial(Trial):
    """Its config has `boards`, `departures`, and the `games` to play by scoring and pairing."""

    def version(self) -> dict[str, Any]:
        return {"Accord's rules": VERSION}

    def columns(self) -> dict[str, ColumnType]:
        by_seat = (f"{name}_{seat}" for name in ("gain", "belief_correct") for seat in (0, 1))
        return {
            **dict.fromkeys(("scoring", "pairing", "outcome"), "text"),
            **dict.fromkeys(("game", "rounds"), "int"),
            **dict.fromkeys(by_seat, "float"),
        }

    def warm_up(self) -> None:
        PairingSeries([2, 2], False, TEXT).play(Instance.of(0, 1, TEXT))

    def run(self, seed: int) -> Iterator[Record]:
        departures = frozenset(map(Departure, self.config["departures"]))
        lengths = {
            (scoring, pairing): games
            for scoring, by_pairing in self.config["games"].items()
            for pairing, games in by_pairing.items()
        }
        series = {
            (scoring, pairing): PairingSeries(
                list(map(int, pairing.split("v"))), scoring == "cooperative", departures
            )
            for scoring, pairing in lengths
        }
        for number in range(max(lengths.values())):
            game = Instance.of(game_seed(seed, number), self.config["boards"], departures)
            for (scoring, pairing), each in series.items():
                if number < lengths[scoring, pairing]:
                    row = each.play(game)
                    yield Record({"scoring": scoring, "pairing": pairing, "game": number, **row})
