"""Runs the routes on a loopback port, and opens the user's browser there."""

import html
import secrets
import socket
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

import uvicorn

from accord.core.errors import InputError
from accord.studies.store import database
from accord.studies.store.played_games import check_games_folder
from accord.web.app import Site, build_app

DEFAULT_PORT = 8750


def serve(
    site: Site, port: int | None, announce: Callable[[str], None], opens_browser: bool
) -> None:
    """Until it is interrupted. Mistakes in the site's terms are refused first."""
    if site.study:
        with database.reading(site.study):
            pass
    check_games_folder(site.games)
    if site.domains or site.agents or site.model is not None:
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
        with _browser_at(url) if opens_browser else nullcontext():
            uvicorn.Server(config).run([listener])


def _listening(port: int | None) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", DEFAULT_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listening(0)
        cause = str(error.strerror).partition(" (")[0]
        raise InputError(f"--port {port}: {cause}. Choose another, or leave it out.") from None


@contextmanager
def _browser_at(url: str) -> Iterator[None]:
    """Anyone can read a command line, so the browser is given a private file that leads on."""
    with TemporaryDirectory(prefix="accord-") as folder:
        page = Path(folder, "open.html")
        page.touch(0o600)
        page.write_text(
            f'<!doctype html><meta http-equiv="refresh" content="0; url={html.escape(url)}">'
            f'<title>Accord</title><a href="{html.escape(url)}">Open Accord</a>\n'
        )
        # Some browsers' commands return only when the window closes.
        Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
        yield
