"""`accord society`."""

from typing import TYPE_CHECKING, Annotated

import typer

from accord.cli import common, limits
from accord.rendering.words import printable

if TYPE_CHECKING:
    from accord.core.events import Event
    from accord.games.society.result import SocietyResult

_VERBS = {
    "stance": "leans to",
    "introduction": "says",
    "thought": "thinks",
    "post": "posts",
    "vote": "votes",
}


def society(
    game: Annotated[
        str, typer.Argument(help="public-goods or voting, with any parameters: voting:rounds=2")
    ],
    more_agents: common.MoreAgents = None,
    agents: Annotated[
        tuple[str, str],
        typer.Option(
            metavar="A B [C ...]",
            help="A player for each seat: llm:..., free-rider or conditional-cooperator.",
        ),
    ] = ("llm", "llm"),
    seed: common.Seed = 0,
    as_json: common.Json = False,
) -> None:
    """Play a game in which players talk, and then contribute or vote."""
    with common.console(stderr=True).status("Playing"):
        from accord.api.games import play_society

        result = play_society(game, common.seated(agents, more_agents), seed)
    limits.end_if_dry(as_json)
    if as_json:
        common.print_json({**result.to_dict(), "spent": limits.spent()})
    else:
        _show(result)


def _show(result: "SocietyResult") -> None:
    out = common.console()
    out.print(f"{result.game}, seed {result.seed}", style="bold")
    for seat, agent in enumerate(result.agents):
        out.print(printable(f"Player {seat}: {agent}"))
    table, shown = common.table("Round", "Player", "Does", ""), 0
    for event in result.events:
        if row := _row(event):
            number = event.payload.get("round", shown)
            actor = "" if event.actor is None else str(event.actor)
            table.add_row(str(number) * (number != shown), actor, *row)
            shown = number
    out.print("", table, "")
    if result.payoffs is None:
        out.print("The game is void: a player made no move.", style="bold")
    else:
        verdict = f"{result.winner} wins. " if result.winner else "A tie. " * bool(result.votes)
        payoffs = " / ".join(f"{round(payoff, 3):g}" for payoff in result.payoffs)
        out.print(f"{verdict}Payoffs: {payoffs}.", style="bold")
    if result.calls:
        out.print(common.usage_line(vars(result), limits.spent()["cached"]))


def _row(event: "Event") -> tuple[str, str] | None:
    said = event.payload
    text = printable(" ".join(said.get("text", "").split()))
    if event.kind in _VERBS:
        return _VERBS[event.kind], text
    if event.kind == "message":
        return f"tells {said['recipient']}", text
    if event.kind == "contribution":
        return "puts in", f"{said['amount']}, and earns {round(said['payoff'], 3):g}"
    if event.kind == "unusable":
        return "fails", f"no usable reply at {said['node']}"
    return ("", "void") if event.kind == "void" else None
