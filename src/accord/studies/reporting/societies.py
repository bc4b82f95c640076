"""What the tables of a society study did: their payoffs, contributions and states of mind."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

import numpy as np
import polars as pl

from accord.analysis.estimates import Estimate, mean_of, rate_of
from accord.api.names import GAMES
from accord.core.arrays import Floats
from accord.games.society.seats import STATES
from accord.studies.reporting.formats import MISSING, number, p_value, short_names, versus
from accord.studies.reporting.page import Table
from accord.studies.reporting.rows import StudyRows, are_copies
from accord.studies.reporting.statistics import PERMUTATIONS, holm, tested_information

Trace = Literal["contribution", "state"]


@dataclass(frozen=True, eq=False)
class TableGames:
    """One table's games."""

    spec: str
    game: Any
    players: list[str]
    label: str
    games: pl.DataFrame

    @property
    def distinct(self) -> "TableGames":
        """With one game in place of many, if they all went exactly alike."""
        return replace(self, games=self.games[:1]) if are_copies(self.games) else self

    @property
    def traces(self) -> list[Trace]:
        """Those that its game has, and that at least one player left."""
        kinds = filter(self.records, get_args(Trace))
        return [kind for kind in kinds if not np.isnan(self.trace(kind)).all()]

    def records(self, kind: Trace) -> bool:
        """Whether its game has that kind of trace."""
        return any(each.name == kind for each in self.game.own_metrics())

    def trace(self, kind: Trace) -> Floats:
        """Indexed [game, seat, round], with NaN for none. A state is its place among the 18."""
        seats, rounds = range(len(self.players)), range(1, self.game.terms.rounds + 1)
        columns = pl.col([f"{kind}_{seat}_round_{n}" for seat in seats for n in rounds])
        if kind == "state":
            columns = columns.cast(pl.Enum(STATES)).to_physical()
        values = self.games.select(columns.cast(pl.Float64)).to_numpy()
        return values.reshape(len(self.games), len(seats), len(rounds))


@dataclass(frozen=True)
class TableSummary:
    game: str
    agents: list[str]
    games: int
    payoffs: list[Estimate]
    contribution: Estimate
    trend: Estimate
    """The slope of the mean contribution over the rounds."""
    void: int
    calls: int
    failures: int


@dataclass(frozen=True)
class Dependence:
    """Between who is at the table and one seat's contributions or states."""

    game: str
    seat: int
    of: Trace
    games: int
    nats: float
    by_chance: float
    p: float
    p_holm: float


def tables_by_game(study: StudyRows) -> dict[str, list[TableGames]]:
    """By the game's spec."""
    cells = [cell for cell in study.of("society") if len(cell.games)]
    names = short_names(player for cell in cells for player in cell.config["players"])
    by_game = defaultdict(list)
    for cell in cells:
        spec, players = cell.config["society"], cell.config["players"]
        short = [names[player] for player in players]
        label = f"{len(short)} \u00d7 {short[0]}" if len(set(short)) == 1 else versus(short)
        by_game[spec].append(TableGames(spec, GAMES.build(spec), players, label, cell.games))
    return by_game


def over_games(values: Any) -> Estimate:
    """Of one figure for each game, since a game's rounds are not independent."""
    return mean_of(np.ma.masked_invalid(values).compressed().astype(float))


def summary_of(table: TableGames) -> TableSummary:
    games, distinct = table.games, table.distinct
    contribution, trend = Estimate(0), Estimate(0)
    if "contribution" in table.traces:
        by_round = distinct.trace("contribution").mean(axis=1)
        contribution = over_games(np.ma.masked_invalid(by_round).mean(axis=1))
        trend = over_games([_slope(values) for values in by_round])
    estimator = mean_of if table.records("contribution") else rate_of
    payoffs = [
        estimator(distinct.games[f"payoff_{seat}"].drop_nulls().to_numpy())
        for seat in range(len(table.players))
    ]
    totals = (int(games[column].sum()) for column in ("void", "calls", "failures"))
    return TableSummary(
        table.spec, table.players, len(games), payoffs, contribution, trend, *totals
    )


def _slope(values: Floats) -> float:
    rounds = np.flatnonzero(~np.isnan(values))
    return round(float(np.polyfit(rounds, values[rounds], 1)[0]), 9) if rounds[1:].size else np.nan


def dependences(tables: list[TableGames]) -> list[Dependence]:
    """Over the seeds that every table finished."""
    keys = [list(zip(t.games["repetition"], t.games["game"], strict=True)) for t in tables]
    shared = set(keys[0]).intersection(*keys)
    if len(tables) < 2 or len(shared) < 2:
        return []
    kept = [np.array([key in shared for key in own]) for own in keys]
    is_repeated, found = all(are_copies(table.games) for table in tables), []
    for kind in (kind for kind in tables[0].traces if all(kind in t.traces for t in tables)):
        traces = [table.trace(kind)[rows] for table, rows in zip(tables, kept, strict=True)]
        for seat in range(min(len(table.players) for table in tables)):
            values = np.stack([trace[:, seat] for trace in traces], axis=1)
            if np.isnan(values).all(axis=(0, 2)).any():
                continue
            counts = (values[..., None] == np.unique(values[~np.isnan(values)])).sum(axis=2)
            test = tested_information(counts)
            found.append((seat, kind, replace(test, p=math.nan) if is_repeated else test))
    corrected = holm([test.p for *_, test in found])
    return [
        Dependence(tables[0].spec, seat, kind, len(shared) * len(tables), **vars(test), p_holm=p)
        for (seat, kind, test), p in zip(found, corrected, strict=True)
    ]


def summary_table(tables: list[TableGames], summaries: list[TableSummary]) -> Table:
    is_pooled = tables[0].records("contribution")
    rows = [
        [
            table.label,
            f"{each.games:,}",
            *([number(each.contribution), number(each.trend, signed=True)] * is_pooled),
            " / ".join(number(payoff, percent=not is_pooled) for payoff in each.payoffs) or MISSING,
            *(f"{count:,}" for count in (each.void, each.calls, each.failures)),
        ]
        for table, each in zip(tables, summaries, strict=True)
    ]
    own = ["Contribution", "Change per round", "Payoffs by seat"] if is_pooled else ["Wins by seat"]
    note = (
        "Brackets are 95% intervals over games, and games that all went exactly alike count once. "
        "A round or vote in which a player made no move is void. Failures are replies that stayed "
        "unusable."
    )
    return Table(tables[0].spec, note, ["Table", "Games", *own, "Void", "Calls", "Failures"], rows)


def dependence_table(found: list[Dependence]) -> Table:
    rows = [
        [
            f"Seat {each.seat}'s {each.of}s",
            f"{each.nats:.3f}",
            f"{each.by_chance:.3f}",
            p_value(each.p),
            p_value(each.p_holm),
        ]
        for each in found
    ]
    note = (
        f"In nats, between the table and each row, over {found[0].games:,} games. Small samples "
        f"bias it upward, so compare it with its mean over {PERMUTATIONS:,} shuffles of whole "
        "games between the tables."
    )
    headers = ["With", "Mutual information", "By chance", "p", "p (Holm)"]
    return Table(f"Mutual information: {found[0].game}", note, headers, rows)
