"""Which server answers for a model, since two may give one name to different models.

An identity is a hash, and no key or password goes into it. A folder of weights counts as the
server of an `hf:` model, by its content.
"""

import hashlib
import re
from collections.abc import Collection
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

from accord.core.digests import file_digest
from accord.language.errors import ModelSetupError
from accord.language.routes import OPENAI_URL, Route, variable

_HUB = "the Hugging Face Hub"
_USUAL_PORTS = {"http": ":80", "https": ":443"}
_NO_PART_OF_IT = re.compile(
    r"(x-)?(access|api|auth|client|subscription)?[-_]?(key|secret|token)"
    r"|auth|authorization|code|pass|passwd|password|pwd|sig|signature|api-version",
    re.I,
)
"""Parameters of an address that can change while the server stays the same."""
_MODEL_FILES = (".bin", ".jinja", ".json", ".model", ".safetensors", ".tiktoken", ".txt")


def server_of(model: str, cached: Collection[str] = (), offline: bool = False) -> str | None:
    """The identity of the model's server, or None if nothing tells it.

    Where no server is named and none will be asked, it is the one whose replies are `cached`.
    """
    kind, _, name = model.partition(":")
    if kind in ("hf", "hf-int8"):
        named, usual, can_ask = weights_in(name), _HUB, not offline
        fix = "Put its folder back"
    else:
        route = Route.parse(model)
        url = (not route.server and variable("ACCORD_SERVER")) or route.url
        named, usual = url and canonical(url), OPENAI_URL
        can_ask = bool(route.key) and not (offline or route.server)
        fix = f"Set {route.url_setting} to choose one"
    if named or can_ask or identity(usual) in cached:
        return identity(named or usual)
    if len(cached) > 1:
        raise ModelSetupError(
            f"The cache has replies of {model} from {len(cached)} sources. {fix}."
        )
    return next(iter(cached), None)


def lasting_origin(origin: str) -> str:
    """A back end's origin, in a form that outlasts a change of key or of address."""
    is_server = origin.lower().startswith(("http://", "https://"))
    is_usual = origin == (Route("").url.rstrip("/") or OPENAI_URL)
    return canonical((is_usual and variable("ACCORD_SERVER")) or origin) if is_server else origin


def canonical(url: str) -> str:
    """One spelling of an address, without its credentials."""
    try:
        address = urlsplit(url)
    except ValueError:  # The back end refuses it, so nothing is stored under it.
        return "invalid"
    host = address.netloc.rpartition("@")[2].lower()
    query = [pair for pair in parse_qsl(address.query) if not _NO_PART_OF_IT.fullmatch(pair[0])]
    return address._replace(
        netloc=host.removesuffix(_USUAL_PORTS.get(address.scheme, "")),
        path=address.path.rstrip("/"),
        query=urlencode(sorted(query)),
        fragment="",
    ).geturl()


def identity(origin: str) -> str:
    return hashlib.sha256(origin.encode(errors="replace")).hexdigest()[:16]


def weights_in(folder: str) -> str | None:
    """The digests of a model's files, or None if there is no such folder."""
    try:
        entries = Path(folder).expanduser().iterdir()
        files = sorted(file for file in entries if file.suffix in _MODEL_FILES)
    except (OSError, ValueError):
        return None
    return repr([(file.name, file_digest(file)) for file in files])
