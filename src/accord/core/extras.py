"""Optional dependencies, with the command that installs a missing one."""

import json
from importlib import import_module, metadata
from typing import Any
from urllib.parse import urlparse
from urllib.request import url2pathname

from accord.core.errors import InputError


def require(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ModuleNotFoundError:
        raise InputError(
            f'This needs the {extra} extra. Install it with: pip install "{_project()}[{extra}]"'
        ) from None


def _project() -> str:
    """The folder that Accord was installed from. Its name on PyPI is not ours."""
    try:
        origin = json.loads(metadata.distribution("accord").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        origin = {}
    return url2pathname(urlparse(origin["url"]).path) if "dir_info" in origin else "path/to/accord"
