"""Runs the routes on a loopback port."""

import secrets
import socket
from collections.abc import Callable
from contextlib import nullcontext

import uvicorn

from accord.core.errors import InputError
from accord.studies.store import database
from accord.studies.store.played_games import check_games_folder
from accord.web.app import Site, build_app
from accord.web.launcher import browser_at

DEFAULT_PORT = 8750


def serve(
    site: Site, port: int | None, announce: Callable[[str], None], opens_browser: bool
) -> None:
    """Until it is interrupted. Mistakes in the site's terms are refused first."""
    if site.study:
        with database.reading(site.study):
            pass
    check_games_folder(site.games)
    if site.domains or site.agents:
        site.lobby()
    token = secrets.token_hex(24)
    config = uvicorn.Config(
        build_app(site, token),
        log_level="warning",
        access_log=False,  # The first request's address holds the token.
        proxy_headers=False,
        ws="none",  # The guard sees only HTTP.
        timeout_graceful_shutdown=2,
    )
    with _listening(port) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/?token={token}"
        announce(url)
        with browser_at(url) if opens_browser else nullcontext():
            uvicorn.Server(config).run([listener])


def _listening(port: int | None) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", DEFAULT_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listening(0)
        cause = str(error.strerror).partition(" (")[0]
        raise InputError(f"--port {port}: {cause}. Choose another, or leave it out.") from None
