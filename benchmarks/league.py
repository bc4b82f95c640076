"""The 2026 league's finalists, in an Accord study and in NegMAS's own SAOMechanism.

Each meets six others on six scenarios, once in each. NegMAS's side is played and scored by NegMAS
alone. The finalists come from `pip install --no-deps anl-agents==0.2.0`.

Run it from the repository root: ACCORD_CORPUS=FOLDER python -m benchmarks.league
"""

import argparse
import contextlib
import io
import os
import tempfile
import warnings
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from negmas.inout import Scenario
from negmas.preferences.generators import generate_multi_issue_ufuns

import accord
from accord.analysis.estimates import Estimate, mean_of
from accord.core.seeds import seed_globals
from benchmarks.league_games import STEPS, Game, Pair, finalists, in_negmas, undiscounted

ANAC = ("2010/ItexvsCypress", "2010/EnglandZimbabwe", "2012/BarterA")
GENERATED = (1, 2, 3)
"""The issues of each scenario from the league's generator, with 5 to 10 values."""

PARTNERS = (1, 3, 7)
"""An agent opens against those that are this far on in the list."""

Cell = tuple[Pair, str]
"""With the scenario's folder."""


def write_scenarios(folder: Path) -> dict[str, Any]:
    """As NegMAS's YAML folders, and without discounts."""
    seed_globals(0)
    profiles = [generate_multi_issue_ufuns(issues, (5, 10)) for issues in GENERATED]
    profiles += map(undiscounted, ANAC)
    scenarios = {}
    for number, ufuns in enumerate(profiles):
        for seat, ufun in enumerate(ufuns):
            ufun.name = f"seat{seat}"
        scenario = Scenario(ufuns[0].outcome_space, tuple(ufuns))
        scenario.dumpas(path := folder / f"scenario{number}")
        scenarios[str(path)] = scenario
    return scenarios


def in_accord(paths: list[str], pairs: list[Pair], seed: int, store: Path) -> dict[Cell, Game]:
    study = {
        "domains": paths,
        "pairings": [list(pair) for pair in pairs],
        "seed": seed,
        "repetitions": 1,
        "rounds": 2 * STEPS,
        "metrics": ["model_accuracy", "anl2026_score"],
    }
    accord.studies.run(study, store, jobs=1, progress=False)

    def by_seat(row: dict[str, Any], name: str) -> tuple[float, ...]:
        return tuple(row.get(f"{name}_{seat}") or 0.0 for seat in (0, 1))

    return {
        ((row["agent_0"], row["agent_1"]), row["domain"]): Game(
            row["rounds"], *(by_seat(row, n) for n in ("gain", "model_accuracy", "anl2026_score"))
        )
        for row in accord.studies.read(store).to_dicts()
        if row.get("anl2026_score_0") is not None
    }


def cpu_seconds() -> float:
    """With those of the workers that have ended."""
    return sum(os.times()[:4])


def interval(estimate: Estimate) -> str:
    return f"{estimate.mean:+.3f} [{estimate.low:+.3f}, {estimate.high:+.3f}]"


def print_table(agents: list[str], ours: dict[Cell, Game], theirs: dict[Cell, Game]) -> None:
    both = [cell for cell in ours if cell in theirs]
    lines = []
    for agent in [*agents, None]:
        seats = [(cell, n) for cell in both for n in (0, 1) if agent in (cell[0][n], None)]
        if not seats:
            continue
        # Indexed [side, seat taken, measure].
        values = np.array(
            [[[each[n] for each in side[cell][1:]] for cell, n in seats] for side in (ours, theirs)]
        )
        gaps = values[0] - values[1]
        if agent is None:  # A game's two seats are not independent.
            gaps = gaps.reshape(-1, 2, 3).mean(axis=1)
        here, there = values[:, :, 2].mean(axis=1)
        name = agent.split(":")[1] if agent else "All"
        cells = " | ".join(interval(mean_of(gaps[:, measure])) for measure in (2, 0, 1))
        line = f"| {name} | {len(gaps)} | {here:.3f} | {there:.3f} | {cells} |"
        lines.append((agent is None, -there, line))
    print("| Agent | Games | Accord | NegMAS | Difference in score | In gain | In accuracy |")
    print("|---|---|---|---|---|---|---|", *(line for *_, line in sorted(lines)), sep="\n")
    same = sum(
        np.allclose(np.hstack(ours[cell]), np.hstack(theirs[cell]), atol=1e-3) for cell in both
    )
    print(f"{same} of {len(both)} games have the same length, gains and accuracies in both.")


def print_models(agents: list[str], paths: list[str], seed: int) -> None:
    """Each built-in model meets each finalist twice, once from each seat."""
    print("| Agent | At 10% | At 50% | At the end | Its partner's | Gain | Score |")
    print("|---|---|---|---|---|---|---|")
    domains = list(map(accord.load, paths[1:]))  # StaBornNeg cannot start on the first.
    for own in ("bayes", "frequency", "tom:order=1"):
        rows = []
        for number, (partner, seat) in enumerate(product(agents, (0, 1))):
            seated = [own, partner][:: 1 - 2 * seat]
            domain = domains[number % len(domains)]
            with contextlib.redirect_stdout(io.StringIO()):
                game = accord.negotiate(domain, seated, seed + number, 2 * STEPS, track_models=True)
            at = accord.measure(game, "model_accuracy_at")
            accuracies = at[10][seat], at[50][seat], at[100][seat], at[100][1 - seat]
            score = accord.measure(game, "anl2026_score")[seat]
            rows.append([*(each or 0.0 for each in accuracies), game.gains[seat], score])
        means = map(mean_of, np.array(rows).T)
        print(f"| `{own}` |", *(f"{e.mean:.2f} [{e.low:.2f}, {e.high:.2f}] |" for e in means))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--models", action="store_true", help="score Accord's models instead")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    agents = finalists()
    if options.models:
        with tempfile.TemporaryDirectory() as folder:
            print_models(agents, list(write_scenarios(Path(folder))), options.seed)
        return
    pairs = [(agents[n - gap], agent) for n, agent in enumerate(agents) for gap in PARTNERS]
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        scenarios = write_scenarios(Path(folder))
        cells, start = list(product(pairs, scenarios)), cpu_seconds()
        ours = in_accord(list(scenarios), pairs, options.seed, Path(folder, "study"))
        middle = cpu_seconds()
        seed_globals(options.seed)
        played = ((cell, in_negmas(scenarios[cell[1]].ufuns, cell[0])) for cell in cells)
        theirs = {cell: game for cell, game in played if game}
        seconds = middle - start, cpu_seconds() - middle
    print_table(agents, ours, theirs)
    for name, games, spent in zip(("Accord", "NegMAS"), (ours, theirs), seconds, strict=True):
        print(f"{name} finished {len(games)} of {len(cells)} games in {spent:.0f} CPU seconds.")


if __name__ == "__main__":
    main()
