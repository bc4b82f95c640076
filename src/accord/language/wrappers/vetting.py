"""Cached replies that were stored without the checks that a reply now gets."""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from accord.language.backends.base import Backend
from accord.language.model import Reply, Request, Responder
from accord.language.thinking import shows_thinking

_ANOTHER_KEY = 1_000_000
"""Added to the attempt. A cache never replaces a reply, so its successor needs a key of its own."""


class Vetting:
    """Asks again where a stored reply is one that the back end would no longer give."""

    def __init__(self, cached: Responder, backend: Backend) -> None:
        self._cached, self._backend = cached, backend

    async def reply(self, request: Request) -> Reply:
        reply = await self._cached.reply(request)
        if reply.cached and self._backend.disowns(request, reply):
            return await self._cached.reply(
                replace(request, attempt=request.attempt + _ANOTHER_KEY)
            )
        return reply


def shows_no_thinking(cache: Path) -> bool:
    """Whether a cache holds a finished reply, and none with thinking."""
    has_finished = False
    with closing(sqlite3.connect(cache)) as connection:
        for (stored,) in connection.execute("SELECT reply FROM replies"):
            reply = json.loads(stored)
            if shows_thinking(reply["text"]):
                return False
            has_finished |= bool(reply["text"]) and not reply["cut_off"]
    return has_finished
