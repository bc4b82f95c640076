"""Runs the routes on a loopback port."""

import socket
from collections.abc import Callable

import uvicorn

from accord.core.errors import InputError
from accord.studies import database
from accord.studies.collection import check_collection
from accord.web.app import Site, build_app

DEFAULT_PORT = 8750


def serve(site: Site, port: int | None, announce: Callable[[str], None]) -> None:
    """Until it is interrupted. Mistakes in the site's terms are refused first."""
    if site.study:
        with database.reading(site.study):
            pass
    check_collection(site.games)
    if site.domains or site.agents:
        site.lobby()
    config = uvicorn.Config(
        build_app(site), log_level="warning", proxy_headers=False, timeout_graceful_shutdown=2
    )
    with _listening(port) as listener:
        announce(f"http://127.0.0.1:{listener.getsockname()[1]}/")
        uvicorn.Server(config).run([listener])


def _listening(port: int | None) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", DEFAULT_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listening(0)
        cause = str(error.strerror).partition(" (")[0]
        raise InputError(f"--port {port}: {cause}. Choose another, or leave it out.") from None
