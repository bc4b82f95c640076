"""`accord gdl solve` and `accord gdl explore`."""

import time
from typing import Annotated, Literal

import typer

from accord.cli import common
from accord.cli import gdl_common as shared
from accord.gdl.defaults import MEGABYTES, SECONDS
from accord.rendering.words import printable

_MOST_POINTS = 20


def solve(
    name: shared.GameName,
    rule: Annotated[
        Literal["minimax", "maximax"],
        typer.Option(help="minimax: the others play against a role; maximax: each for itself."),
    ] = "minimax",
    method: Annotated[
        Literal["auto", "exact", "mcts"],
        typer.Option(help="auto proves the values if that is cheap, and otherwise estimates them."),
    ] = "auto",
    seconds: Annotated[
        float | None,
        typer.Option(help="How long to search.", show_default="a fixed effort, which repeats"),
    ] = None,
    reasoner: shared.Reasoner = "auto",
    ground_seconds: shared.GroundSeconds = SECONDS,
    ground_megabytes: shared.GroundMegabytes = MEGABYTES,
    seed: common.Seed = 0,
    as_json: common.Json = False,
) -> None:
    """Show what each role gets without any agreement."""
    with common.console(stderr=True).status("Solving"):
        from accord import gdl
        from accord.api.gdl_games import load_game

        game = load_game(name, seed, reasoner, ground_seconds, ground_megabytes)
        value = gdl.solve(game, rule, method=method, seed=seed, seconds=seconds)
    if as_json:
        result = {"values": value.values, "proven": value.proven, "moves": value.moves}
        common.print_json({**shared.about(game), "rule": rule, "method": method, **result})
        return
    out = common.console()
    shared.introduce(game)
    out.print(f"The {rule} values are {'proven' if value.proven else 'estimated'}.\n")
    table = common.table("Role", "First move", "Value", numbers_from=2)
    for role, move, worth in zip(game.roles, value.moves, value.values, strict=True):
        table.add_row(printable(role), printable(move or "none"), f"{round(worth, 1):.12g}")
    out.print(table)


def explore(
    name: shared.GameName,
    limit: Annotated[
        int | None,
        typer.Option(
            min=1,
            help="The most branches to evaluate.",
            show_default="1,000,000 on the circuit and 10,000 on the prover",
        ),
    ] = None,
    reasoner: shared.Reasoner = "auto",
    ground_seconds: shared.GroundSeconds = SECONDS,
    ground_megabytes: shared.GroundMegabytes = MEGABYTES,
    seed: common.Seed = 0,
    as_json: common.Json = False,
) -> None:
    """Evaluate a game's branches depth first, and show their Pareto frontier."""
    with common.console(stderr=True).status("Exploring"):
        from accord import gdl
        from accord.api.gdl_games import load_game
        from accord.domains.strategic.agreements import in_brief

        game = load_game(name, seed, reasoner, ground_seconds, ground_megabytes)
        gdl.explore(game, 1)  # Loading the compiled kernels is no part of the speed.
        start = time.perf_counter()
        found = gdl.explore(game, limit or (1_000_000 if game.reasoner == "circuit" else 10_000))
        seconds = time.perf_counter() - start
    speed = found.count / seconds
    if as_json:
        counts = {"count": found.count, "complete": found.complete}
        timing = {"seconds": seconds, "branches_per_second": speed}
        pareto = [{"goals": point.goals, "branch": point.branch} for point in found.pareto]
        common.print_json({**shared.about(game), **counts, **timing, "pareto": pareto})
        return
    out = common.console()
    shared.introduce(game)
    extent = "all that the game has" if found.complete else "and there are more: raise --limit"
    out.print(f"Branches: {found.count:,}, {extent}")
    out.print(f"Speed: {speed:,.0f} branches a second")
    points = f"{len(found.pareto):,} point{'' if len(found.pareto) == 1 else 's'}"
    out.print(f"Pareto frontier: {points}, {'exact' if found.complete else 'among those seen'}\n")
    table = common.table(*map(printable, game.roles), "Branch")
    for point in found.pareto[:_MOST_POINTS]:
        table.add_row(*map(str, point.goals), printable(in_brief(point.branch)))
    out.print(table)
    if len(found.pareto) > _MOST_POINTS:
        out.print(f"and {len(found.pareto) - _MOST_POINTS:,} more, which --json lists")
