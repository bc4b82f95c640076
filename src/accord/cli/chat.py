"""`accord chat`."""

import secrets
from typing import Annotated, Literal

import typer

from accord.cli import common, limits
from accord.cli.play import usual_agents
from accord.core.errors import InputError

_SEEDS = 10**9


def chat(
    domain: Annotated[
        str, typer.Argument(help="A domain's spec or path, such as casino or items.")
    ],
    agent: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SPEC",
            help="Your opponent. Give one for all the other seats, or one for each.",
            show_default="one that usually plays the domain",
        ),
    ] = None,
    seat: Annotated[int, typer.Option(min=0, metavar="N", help="Yours. Seat 0 opens.")] = 0,
    voice: Annotated[
        Literal["candid", "guarded", "lying", "none"],
        typer.Option(help="How an opponent talks about its needs, unless its spec has a voice."),
    ] = "candid",
    rounds: Annotated[int, typer.Option(min=2, help="The most offers, by all seats.")] = 20,
    profiles: common.Profiles = None,
    model: common.Listener = None,
    seed: Annotated[
        int | None, typer.Option(help="Fixes the game. [default: a secret one, told at the end]")
    ] = None,
    as_json: common.Json = False,
) -> None:
    """Negotiate with any agent by typing, and then hear from a coach."""
    with common.console(stderr=True).status("Dealing"):
        from accord.api.coach.coach import coach
        from accord.api.dealing import worth_playing
        from accord.api.names import as_agent, load, with_voice
        from accord.api.playing import rules_of, start, warm_up
        from accord.cli.typed_game import TypedGame
        from accord.core.domain import check_seat
        from accord.core.seating import Agent
        from accord.studies.games import PERSON

        if seed is None:
            seed = worth_playing(domain, iter(lambda: secrets.randbelow(_SEEDS), None))
        loaded = load(domain, seed, profiles=common.split(profiles))
        check_seat(loaded, seat)
        specs = agent or list(usual_agents(rules_of(loaded, [], seed))[:1])
        specs = specs * (loaded.seats - 1) if len(specs) == 1 else specs
        if len(specs) != loaded.seats - 1:
            raise InputError(
                f"You gave {len(specs)} opponents, and {domain} has {loaded.seats} seats. Give "
                "--agent once, or once for each seat but your own."
            )
        seated = [as_agent(each if voice == "none" else with_voice(each, voice)) for each in specs]
        warm_up(seated)
        seated.insert(seat, Agent(PERSON))
        episode = start(loaded, seated, seed, rounds)
    game = TypedGame(episode, seat, model, common.console(stderr=as_json))
    game.play()
    limits.end_if_dry(as_json)
    with common.console(stderr=True).status("The coach is going through the game"):
        review = coach(episode.result, seat)
    if as_json:
        result = episode.result.to_dict()
        common.print_json({**result, "coach": review.to_dict(), "spent": limits.spent()})
    else:
        game.show_review(review)
        limits.show_spent()
