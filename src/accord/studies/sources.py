"""Digests of the files that a trial reads, so that an edit is never mixed with old results."""

import hashlib
import stat
from collections.abc import Iterable
from functools import cache
from pathlib import Path


def digests(possible_files: Iterable[str]) -> dict[str, str]:
    return {file: found for file in possible_files if (found := digest(file))}


def digest(path: str) -> str | None:
    """A Genius domain is every XML file of its folder, whether the folder or one file is named."""
    folder = Path(path).parent if path.lower().endswith(".xml") else Path(path)
    try:
        files = sorted(file for file in folder.iterdir() if file.suffix.lower() == ".xml")
    except (OSError, ValueError):
        return _file_digest(path)
    contents = repr([(file.name, _file_digest(str(file))) for file in files])
    return hashlib.sha256(contents.encode()).hexdigest()[:16] if files else None


def _file_digest(file: str) -> str | None:
    try:
        status = Path(file).stat()
        is_file = stat.S_ISREG(status.st_mode)
        return (
            _content_digest(file, status.st_ino, status.st_mtime_ns, status.st_size)
            if is_file
            else None
        )
    except (OSError, ValueError):
        return None


@cache
def _content_digest(file: str, *state: int) -> str:
    """It is asked after every game, so a file is read again only when its state has changed."""
    with Path(file).open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()[:16]
