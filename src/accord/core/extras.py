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
            f'This needs the {extra} extra. Install it with: pip install "{_requirement(extra)}"'
        ) from None


def _requirement(extra: str) -> str:
    """From wherever Accord was installed. Its name on PyPI is not ours."""
    try:
        origin = json.loads(metadata.distribution("accord").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        origin = {}
    if "dir_info" in origin:
        return f"{url2pathname(urlparse(origin['url']).path)}[{extra}]"
    if repository := origin.get("vcs_info"):
        return f"accord[{extra}] @ {repository['vcs']}+{origin['url']}@{repository['commit_id']}"
    if "archive_info" in origin:
        return f"accord[{extra}] @ {origin['url']}"
    return f"path/to/accord[{extra}]"
