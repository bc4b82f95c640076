"""`accord negotiate`."""

from typing import Annotated

import typer

from accord.cli import common


def negotiate(
    domain: Annotated[
        str, typer.Argument(help="A spec such as energy-trails:boards=2, or a scenario file.")
    ],
    agents: common.Agents = ("tom:order=1", "tom:order=2"),
    seed: common.Seed = 0,
    rounds: common.Rounds = None,
    offer_cost: Annotated[
        float | None,
        typer.Option(min=0, help="What an offer costs each seat.", show_default="the domain's own"),
    ] = None,
    as_json: common.Json = False,
) -> None:
    """Play one negotiation and show it move by move."""
    with common.console(stderr=True).status("Negotiating (the first run also compiles)"):
        from accord.api import negotiation
        from accord.cli.transcript import show

        result = negotiation.negotiate(domain, agents, seed, rounds, offer_cost=offer_cost)
    if as_json:
        common.print_json(result.to_dict())
    else:
        show(result)
