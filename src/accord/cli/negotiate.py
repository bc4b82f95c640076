"""`accord negotiate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from accord.cli import common, limits

if TYPE_CHECKING:
    from accord.core.domain import Domain


def negotiate(
    domain: Annotated[
        str,
        typer.Argument(
            help="A spec such as energy-trails:boards=2, a scenario, Genius folder or .kif file."
        ),
    ],
    more_agents: common.MoreAgents = None,
    agents: Annotated[
        tuple[str, str] | None,
        typer.Option(
            metavar="A B [C ...]",
            help="A negotiator for each seat. The first opens.",
            show_default="those made for the domain, and otherwise bayes against boulware",
        ),
    ] = None,
    profiles: common.Profiles = None,
    seed: common.Seed = 0,
    rounds: common.Rounds = None,
    offer_cost: Annotated[
        float | None,
        typer.Option(min=0, help="What an offer costs each seat.", show_default="the domain's own"),
    ] = None,
    protocol: Annotated[
        Literal["alternating-offers", "argumentation"] | None,
        typer.Option(
            help="Who may do what.", show_default="alternating-offers, unless an agent argues"
        ),
    ] = None,
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Draw the offers' path to a .png, .svg or .pdf file."),
    ] = None,
    as_json: common.Json = False,
) -> None:
    """Play one negotiation and show it move by move."""
    seated, extras = common.seated(agents, more_agents), {}
    with common.console(stderr=True).status("Negotiating"):
        from accord.api import playing
        from accord.api.names import load
        from accord.cli.transcript import show

        if plot is not None:
            from accord.rendering import figures, utility_space

            figures.check_path(plot)
        loaded = load(domain, seed, profiles=common.split(profiles))
        seated = seated or _usual_agents(loaded)
        result = playing.negotiate(
            loaded, seated, seed, rounds, offer_cost=offer_cost, protocol=protocol
        )
    limits.end_if_dry(as_json)
    if plot is not None:
        with common.console(stderr=True).status("Drawing"):
            extras["plot"] = str(utility_space.plot(result, plot, seed))
    if as_json:
        common.print_json({**result.to_dict(), **extras})
        return
    show(result)
    if plot is not None:
        print(f"\nPlot: {extras['plot']}")


def _usual_agents(domain: "Domain[Any]") -> list[str]:
    from accord.core.capabilities import SplitsChips
    from accord.domains.queue_stack.domain import QueueStack
    from accord.domains.strategic.domain import StrategicDomain

    if isinstance(domain, QueueStack):
        return ["arguing", "arguing"]
    if isinstance(domain, StrategicDomain):
        return ["mcns"] * domain.seats
    if isinstance(domain, SplitsChips):
        return ["tom:order=1", "tom:order=2"]
    return ["bayes", *["boulware"] * (domain.seats - 1)]
