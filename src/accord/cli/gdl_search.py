"""`accord gdl solve` and `accord gdl explore`."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from accord.cli import common
from accord.rendering.words import printable

if TYPE_CHECKING:
    from accord.gdl.game import Game
    from accord.gdl.search import Branch

File = Annotated[Path, typer.Argument(help="A game in KIF.")]

_MOST_POINTS, _MOST_STEPS = 20, 12


def solve(
    file: File,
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
    seed: common.Seed = 0,
    as_json: common.Json = False,
) -> None:
    """Show what each role gets without any agreement."""
    with common.console(stderr=True).status("Solving"):
        from accord import gdl

        game = gdl.load(file)
        value = gdl.solve(game, rule, method=method, seed=seed, seconds=seconds)
    if as_json:
        result = {"values": value.values, "proven": value.proven, "moves": value.moves}
        common.print_json({**_about(game), "rule": rule, "method": method, **result})
        return
    out = common.console()
    _show_game(game)
    out.print(f"The {rule} values are {'proven' if value.proven else 'estimated'}.\n")
    table = common.table("Role", "First move", "Value", numbers_from=2)
    for role, move, worth in zip(game.roles, value.moves, value.values, strict=True):
        table.add_row(printable(role), printable(move or "none"), f"{round(worth, 1):.12g}")
    out.print(table)


def explore(
    file: File,
    limit: Annotated[
        int | None,
        typer.Option(
            min=1,
            help="The most branches to evaluate.",
            show_default="1,000,000 on the circuit and 10,000 on the prover",
        ),
    ] = None,
    as_json: common.Json = False,
) -> None:
    """Evaluate a game's branches depth first, and show their Pareto frontier."""
    with common.console(stderr=True).status("Exploring"):
        from accord import gdl

        game = gdl.load(file)
        gdl.explore(game, 1)  # Loading the compiled kernels is no part of the speed.
        start = time.perf_counter()
        found = gdl.explore(game, limit or (1_000_000 if game.reasoner == "circuit" else 10_000))
        seconds = time.perf_counter() - start
    speed = found.count / seconds
    if as_json:
        counts = {"count": found.count, "complete": found.complete}
        timing = {"seconds": seconds, "branches_per_second": speed}
        pareto = [{"goals": point.goals, "branch": point.branch} for point in found.pareto]
        common.print_json({**_about(game), **counts, **timing, "pareto": pareto})
        return
    out = common.console()
    _show_game(game)
    extent = "all that the game has" if found.complete else "and there are more: raise --limit"
    out.print(f"Branches: {found.count:,}, {extent}")
    out.print(f"Speed: {speed:,.0f} branches a second")
    points = f"{len(found.pareto):,} point{'' if len(found.pareto) == 1 else 's'}"
    out.print(f"Pareto frontier: {points}, {'exact' if found.complete else 'among those seen'}\n")
    table = common.table(*map(printable, game.roles), "Branch")
    for point in found.pareto[:_MOST_POINTS]:
        table.add_row(*map(str, point.goals), printable(_in_brief(point.branch)))
    out.print(table)
    if len(found.pareto) > _MOST_POINTS:
        out.print(f"and {len(found.pareto) - _MOST_POINTS:,} more, which --json lists")


def _about(game: "Game") -> dict[str, object]:
    return {"game": game.name, "roles": game.roles, "reasoner": game.reasoner}


def _show_game(game: "Game") -> None:
    out = common.console()
    out.print(printable(game.name), style="bold")
    out.print(printable(f"Reasoner: {game.reasoner}. {game.reason}".rstrip()))


def _in_brief(branch: "Branch") -> str:
    steps = ["/".join(move for move in joint if move != "noop") or "noop" for joint in branch]
    more = f", ... ({len(steps):,} moves)" if len(steps) > _MOST_STEPS else ""
    return ", ".join(steps[:_MOST_STEPS]) + more
