"""`accord queue-stack` and `accord interpret`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from accord.cli import common, limits
from accord.core.errors import InputError
from accord.rendering.words import printable

if TYPE_CHECKING:
    from accord.games.queue_stack import Production


def queue_stack(
    domain: Annotated[
        str, typer.Argument(help="The game, with any parameters: queue-stack:types=3,transfer=4.")
    ] = "queue-stack",
    agents: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="A B", help="A negotiator for each seat.", show_default="arguing"),
    ] = None,
    mediator: Annotated[
        bool, typer.Option("--mediator", help="Let the Nash mediator make every deal.")
    ] = False,
    seed: common.Seed = 0,
    as_json: common.Json = False,
) -> None:
    """Play a Queue-Stack game, with a negotiation in each round."""
    if mediator and agents:
        raise InputError("The mediator takes the agents' place. Give --mediator or --agents.")
    seated = None if mediator else agents or ("arguing", "arguing")
    with common.console(stderr=True).status("Playing"):
        from accord.api.games import play_queue_stack

        game = play_queue_stack(domain, seated, seed)
    limits.end_if_dry(as_json)
    if as_json:
        common.print_json({"domain": domain, "agents": seated, "seed": seed, **game.to_dict()})
    else:
        _show_rounds(game)


def _show_rounds(game: "Production") -> None:
    out, bundles = common.console(), game.rounds[0].domain.bundles
    names = (f"{number} {name}" for number, name in enumerate(bundles.type_names))
    out.print(f"Resources: {', '.join(names)}. A seat holds [its stack] and its queue.\n")

    def listed(resources: Sequence[int]) -> str:
        return ("" if len(bundles.type_names) <= 10 else " ").join(map(str, resources))

    headers = ("Round", "Seat 0", "Seat 1", "0 gives", "1 gives", "Offers", "Rewards")
    table = common.table(*headers, numbers_from=5)
    for each in game.rounds:
        table.add_row(
            str(each.domain.number),
            *(f"[{listed(held.stack)}] {listed(held.queue)}" for held in each.domain.holdings),
            *(map(bundles.name, each.deal) if each.deal else ("no deal", "")),
            str(len(each.negotiation.offers)) if each.negotiation else "",
            " / ".join(map(str, each.rewards)),
        )
    out.print(table, "")
    out.print("Products sold: {} and {}.".format(*game.rewards), style="bold")


def interpret(
    formula: Annotated[str, typer.Argument(help="Such as 'not give(0, 1, 4 white, 1)'.")],
    domain: Annotated[str, typer.Option(help="The deals that it is about.")] = "queue-stack",
    seed: common.Seed = 0,
    as_json: common.Json = False,
) -> None:
    """Show an argument in normal form and in words, and count the deals that it leaves."""
    from accord.api import arguments
    from accord.core.events import to_json

    found = arguments.interpret(formula, domain, seed)
    if as_json:
        common.print_json(to_json(vars(found)))
        return
    print(printable(f"Normal form: {found.normal_form}"), printable(found.sentence), sep="\n")
    print(f"It leaves {len(found.deals):,} of {found.n_worlds:,} deals.")
