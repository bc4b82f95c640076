"""A file's content in a few characters."""

import hashlib
import os
import stat
from functools import cache
from pathlib import Path

from accord.core.files import StrPath


def file_digest(file: StrPath) -> str | None:
    """None unless it is an ordinary file that can be read."""
    try:
        status = os.stat(file)  # noqa: PTH116
        state = (status.st_ino, status.st_mtime_ns, status.st_ctime_ns, status.st_size)
        return _content_digest(os.fspath(file), *state) if stat.S_ISREG(status.st_mode) else None
    except (OSError, ValueError):
        return None


@cache
def _content_digest(file: str, *state: int) -> str:
    """It is asked after every game, so a file is read again only when its state has changed."""
    with Path(file).open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()[:16]
