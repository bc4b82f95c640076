"""`accord serve`."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from accord.cli import common
from accord.core.extras import require


def serve(
    study: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="The folder that a study ran into.")
    ] = None,
    games: Annotated[
        Path, typer.Option(metavar="DIR", help="Where the games that you play are stored.")
    ] = Path("accord-games"),
    domain: Annotated[
        list[str] | None,
        typer.Option(metavar="SPEC", help="Also offer this domain or game, by its spec or path."),
    ] = None,
    agent: Annotated[
        list[str] | None, typer.Option(metavar="SPEC", help="Also offer this opponent.")
    ] = None,
    own_code: Annotated[
        bool,
        typer.Option("--own-code", help="Let a replay run classes of your own that DIR names."),
    ] = False,
    port: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=65535,
            metavar="N",
            help="The port on 127.0.0.1. [default: 8750, or else a free one]",
        ),
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Open no browser.")] = False,
    seed: Annotated[
        int | None, typer.Option(help="Fixes the games that are dealt. [default: a secret one]")
    ] = None,
    model: common.Listener = None,
    as_json: common.Json = False,
) -> None:
    """Browse a study, replay its trials, and play against any agent, in a browser."""
    for module in ("fastapi", "uvicorn"):
        require(module, extra="web")
    from accord.web import app, server

    def announce(url: str) -> None:
        if as_json:
            common.print_json({"url": url})
        else:
            print(f"Accord is at {url}\nPress Ctrl-C to stop it.")
        sys.stdout.flush()

    folders = study and study.absolute(), games.absolute()
    site = app.Site(*folders, domain or (), agent or (), own_code, seed, model)
    with suppress(KeyboardInterrupt):
        server.serve(site, port, announce, opens_browser=sys.stdout.isatty() and not no_browser)
