"""Where an `openai:` model is asked, with which key, and how hard it is to think.

A spec never names a key's variable by itself. It names a server, and the environment pairs that
name's address with that name's key. So no study file can send a key to an address of its choice.
"""

import os
import re
from typing import Literal, NamedTuple, Self
from urllib.parse import parse_qsl, urlsplit

from accord.core.errors import InputError

OPENAI_URL = "https://api.openai.com/v1"
Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]

_USUAL = "openai"
_NAME = re.compile(r"[a-z][a-z0-9_-]{0,63}", re.I | re.ASCII)
_ROUTED = re.compile(r"(.*?)(?: \(server (\S+)\))?(?: \(effort (\w+)\))?", re.DOTALL)


class Route(NamedTuple):
    """Its text is the name by which sessions, caches and studies know the model."""

    model: str
    server: str | None = None
    """A name, or an address that is sent no key. None is the server of OPENAI_BASE_URL."""
    effort: str | None = None

    @classmethod
    def parse(cls, text: str) -> Self:
        found = _ROUTED.fullmatch(text)
        assert found
        return cls(found[1], found[2] and checked_server(found[2]), found[3])

    def __str__(self) -> str:
        server, effort = f" (server {self.server})", f" (effort {self.effort})"
        return self.model + server * bool(self.server) + effort * bool(self.effort)

    @property
    def is_address(self) -> bool:
        return "://" in (self.server or "")

    @property
    def url_setting(self) -> str:
        """What the user changes to reach another address."""
        return "server" if self.is_address else f"{self._prefix}_BASE_URL"

    @property
    def key_variable(self) -> str | None:
        return None if self.is_address else f"{self._prefix}_API_KEY"

    @property
    def url(self) -> str:
        """Empty if the environment gives none."""
        return self.server or "" if self.is_address else variable(self.url_setting)

    @property
    def key(self) -> str:
        return variable(self.key_variable) if self.key_variable else ""

    @property
    def _prefix(self) -> str:
        return (self.server or _USUAL).upper().replace("-", "_")


def checked_server(given: str) -> str | None:
    """The one spelling of a server. None stands for the usual one."""
    if _NAME.fullmatch(given):
        return None if given.lower() == _USUAL else given.lower()
    if not is_address(given) or " " in given:
        raise InputError(
            "give a name, such as local for LOCAL_BASE_URL and LOCAL_API_KEY, or an address such "
            "as http://127.0.0.1:8000/v1"
        )
    address = urlsplit(given)
    if "@" in address.netloc or {name for name, _ in parse_qsl(address.query)} - {"api-version"}:
        raise InputError(
            "a spec is stored with its results, so its address takes no password or query. Put "
            "the address in LOCAL_BASE_URL, and write server=local"
        )
    return given.rstrip("/")


def is_address(url: str) -> bool:
    try:
        address = urlsplit(url)
        is_valid = address.scheme in ("http", "https") and address.hostname and address.port != 0
    except ValueError:
        return False
    return bool(is_valid) and url.isprintable()


def variable(name: str) -> str:
    return os.environ.get(name, "").strip()
