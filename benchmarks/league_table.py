"""Where `bayes` would have finished in the 2026 league: a round robin in NegMAS's own mechanism.

Run it from the repository root: ACCORD_CORPUS=FOLDER python -m benchmarks.league_table --out DIR
The games are kept in DIR, a file for each of Accord's agents and one for those among the
finalists. So a run resumes, and a changed agent needs only its own file removed.
"""

import argparse
import json
import warnings
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from negmas.preferences.generators import generate_multi_issue_ufuns

import accord
from accord.analysis.estimates import mean_of
from accord.core.seeds import derive_seed, seed_globals
from accord.studies.reporting.formats import number
from benchmarks.corpus import corpus_folder
from benchmarks.league_games import finalists, in_negmas, short_name, undiscounted
from benchmarks.tournament import unseen_folders

GENERATED = 12
MOST_OUTCOMES = 5_000
"""Of an ANAC scenario. Some finalists take minutes over more."""


class Fixture(NamedTuple):
    scenario: str
    first: str
    second: str
    swapped: bool
    """Whether the agent that opens has the scenario's second profile."""


def scenarios(seed: int) -> list[str]:
    folders = [each for each in unseen_folders(corpus_folder("anac")) if each.name.endswith("A")]
    small = [f"2012/{f.name}" for f in folders if len(accord.load(f).deals) <= MOST_OUTCOMES]
    return [*(f"generated {seed} {n}" for n in range(GENERATED)), *small]


@cache
def ufuns_of(scenario: str) -> list[Any]:
    if not scenario.startswith("generated"):
        return undiscounted(scenario)
    seed_globals(derive_seed(0, scenario))
    return list(generate_multi_issue_ufuns(1 + int(scenario.split()[-1]) % 4, (5, 10)))


def among(field: list[str], names: list[str]) -> Iterator[Fixture]:
    """In each scenario, each meets every other. It opens in half, and has each profile in half."""
    for gap in range(1, len(field) // 2 + 1):
        for turn, scenario in enumerate(names):
            for n, agent in enumerate(field):
                yield Fixture(scenario, field[n - gap], agent, (gap + turn) % 2 == 1)


def against(agent: str, field: list[str], names: list[str]) -> Iterator[Fixture]:
    """Two games with each: one from either seat, and one with either profile."""
    for turn, scenario in enumerate(names):
        for n, other in enumerate(field):
            yield Fixture(scenario, agent, other, (n + turn) % 2 == 1)
            yield Fixture(scenario, other, agent, (n + turn) % 2 == 1)


def played(fixtures: Iterator[Fixture], path: Path) -> list[tuple[Fixture, Any]]:
    path.touch()
    games = {Fixture(*key): game for key, game in map(json.loads, path.read_text().splitlines())}
    results = []
    with path.open("a") as file:
        for fixture in fixtures:
            if fixture not in games:
                ufuns = ufuns_of(fixture.scenario)[:: -1 if fixture.swapped else 1]
                seed_globals(seed := derive_seed(0, *map(str, fixture)))
                games[fixture] = in_negmas(ufuns, (fixture.first, fixture.second), seed)
                print(json.dumps([fixture, games[fixture]]), file=file, flush=True)
            results.append((fixture, games[fixture]))
    return results


def by_scenario(games: list[tuple[Fixture, Any]]) -> pl.DataFrame:
    """Each agent's means, in which every partner counts once."""
    rows = [
        (fixture.scenario, fixture[1 + n], fixture[2 - n], scores[n], gains[n], *read[:: 1 - 2 * n])
        for fixture, game in games
        if game
        for _, gains, read, scores in [game]
        for n in (0, 1)
    ]
    schema = ["scenario", "agent", "partner", "score", "advantage", "reads", "is read"]
    seats = pl.DataFrame(rows, schema, orient="row")
    pairs = seats.group_by("scenario", "agent", "partner").mean().drop("partner")
    return pairs.group_by("scenario", "agent").mean().sort("scenario")


def print_table(own: str, means: pl.DataFrame, measure: str) -> None:
    columns = [measure, *(c for c in ("advantage", "reads", "is read") if c != measure)]
    print(f"\n| | Agent | {measure.title()} | Behind `{own}` |", end=" ")
    print(*(f"{name.capitalize()} |" for name in columns[1:]))
    print("|---" * (3 + len(columns)) + "|")
    table = means.pivot("agent", index="scenario", values=measure)
    ranked = means.group_by("agent").agg(pl.mean(*columns)).sort(measure, descending=True)
    for place, (agent, first, *others) in enumerate(ranked.rows(), 1):
        gaps = (table[own] - table[agent]).drop_nulls().to_numpy()
        behind = "" if agent == own else number(mean_of(np.asarray(gaps)))
        print(f"| {place} | {short_name(agent)} | {first:.3f} | {behind} |", end=" ")
        print(*(f"{each:.3f} |" for each in others))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", required=True, type=Path)
    parser.add_argument("--seed", type=int, default=0, help="of the generated scenarios")
    parser.add_argument("--agents", nargs="*", default=["bayes:conceal=1", "bayes"])
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    options.out.mkdir(parents=True, exist_ok=True)
    field, names = finalists(), scenarios(options.seed)
    ours = [played(against(a, field, names), options.out / f"{a}.jsonl") for a in options.agents]
    theirs = played(among(field, names), options.out / "finalists.jsonl")
    scores = []
    for agent, games in zip(options.agents, ours, strict=True):
        scores.append(by_scenario(games).filter(agent=agent)["score"].to_numpy())
        failed = sum(game is None for _, game in games + theirs)
        print(f"\n{len(games + theirs):,} games on {len(names)} scenarios, and {failed} failed.")
        print_table(
            agent, by_scenario(games + theirs), "score" if "conceal" in agent else "advantage"
        )
    for agent, own in zip(options.agents[1:], scores[1:], strict=True):
        print(f"\n`{options.agents[0]}` outscores `{agent}` by {number(mean_of(scores[0] - own))}")


if __name__ == "__main__":
    main()
