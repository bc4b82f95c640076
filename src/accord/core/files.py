"""Files as people save them: any common encoding, with stated limits on size and nesting."""

import codecs
import json
import os
import re
import secrets
import shutil
import stat
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any

from accord.core.errors import InputError, TooLargeError, quote

StrPath = str | os.PathLike[str]

MAX_DOCUMENT_BYTES = 1_000_000
MAX_NESTING = 20

ENCODINGS = ("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252")
WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

_STRING_COMMENT_OR_MARK = re.compile(
    r'''"""(?:[^"\\]|\\[\s\S]|"(?!""))*+"*+|"(?:[^"\\\n]|\\.)*+"?|'''
    r"""'''(?:[^']|'(?!''))*+'*+|'[^'\n]*+'?|#.*|[\[\]{}.,=\n]"""
)


def cache_folder() -> Path:
    """Where Accord keeps what it can fetch or compute again. It may not exist yet."""
    home = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(os.environ.get("ACCORD_CACHE") or Path(home, "accord"))


def corpus_folder(name: str) -> Path:
    """The folder of a third-party data set under ACCORD_CORPUS."""
    corpus = os.environ.get("ACCORD_CORPUS")
    fix = f"Give its path, or set ACCORD_CORPUS to a folder that holds {name}/."
    if not corpus:
        raise InputError(f"Accord does not ship {name}. {fix}")
    if not (folder := Path(corpus, name)).is_dir():
        raise InputError(f"{folder}: no such folder. {fix}")
    return folder


def read_bytes(path: StrPath, max_bytes: int) -> bytes:
    try:
        with Path(path).open("rb") as file:
            raw = file.read(max_bytes + 1)
    except (FileNotFoundError, ValueError):  # No path holds a null character.
        raise InputError(f"{path}: no such file. Check the path.") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    if len(raw) > max_bytes:
        raise TooLargeError(
            f"{path}: larger than the limit of {max_bytes / 1e6:g} MB. Save a smaller part of it."
        )
    return raw


def read_text(path: StrPath, max_bytes: int) -> str:
    return decode(read_bytes(path, max_bytes), path)


def decode(raw: bytes, path: StrPath, declared: str | None = None) -> str:
    """A file's text, with every line ending as a line feed.

    `declared` is an encoding that the file names for itself, in place of the usual ones.
    """
    from charset_normalizer import from_bytes

    if raw.startswith(WORKBOOK_MARKS):
        raise InputError(f"{path}: a workbook or archive, not text. Save or export it as text.")
    # Any even number of bytes can be UTF-16, but real text in it has a mark or a zero byte.
    is_wide = b"\0" in raw or raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    encodings = list(ENCODINGS) if is_wide and not declared else ["utf_8", declared or "cp1252"]
    # Code and tables look like noise to the library, so no reading is rejected as too messy.
    matches = from_bytes(raw, cp_isolation=encodings, threshold=10, preemptive_behaviour=False)
    # Its own first choice reads one short UTF-8 file in 14 as Windows-1252.
    match = max(matches, key=lambda m: m.encoding == "utf_8" and m.multi_byte_usage, default=None)
    if match is None or "\0" in (text := str(match)):
        known = f"{declared}, which it declares" if declared else "an encoding that Accord knows"
        raise InputError(f"{path}: not text in {known}. Save it as UTF-8.")
    if not text or text.isspace():
        raise InputError(f"{path}: the file is empty.")
    text = text.lstrip("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_document(path: StrPath) -> dict[str, Any]:
    """A JSON or TOML file, told apart by its content, as a dictionary."""
    text = read_text(path, MAX_DOCUMENT_BYTES)
    check_nesting(text, path)
    is_json = text.lstrip().startswith("{") or Path(path).suffix.lower() == ".json"
    try:
        document = (
            json.loads(text, object_pairs_hook=unique_fields) if is_json else tomllib.loads(text)
        )
    except ValueError as error:
        raise InputError(f"{path}: not valid {'JSON' if is_json else 'TOML'}: {error}.") from None
    if not isinstance(document, dict):
        raise InputError(f"{path}: expected an object with named fields, in braces.")
    return document


def check_nesting(text: str, path: StrPath) -> None:
    """Refuse JSON or TOML that would exhaust a parser's stack, or its memory.

    Each dot of a TOML key is a level, and tomllib needs memory for their number squared.
    """
    depth = dots = 0
    for token in _STRING_COMMENT_OR_MARK.finditer(text):
        mark = token[0][0]
        depth += (mark in "[{") - (mark in "]}")
        dots = dots + (mark == ".") if mark in ".\"'" else 0
        if max(depth, dots) > MAX_NESTING:
            raise TooLargeError(f"{path}: nested deeper than the limit of {MAX_NESTING} levels.")


def unique_fields(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A hook for `json.loads`, which would otherwise keep the last of two values."""
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise ValueError(f"the field {quote(key)} is given twice")
        fields[key] = value
    return fields


def write_text(path: StrPath, text: str, encoding: str = "utf-8") -> Path:
    with replacing(path) as file:
        file.write(text.encode(encoding, errors="backslashreplace"))
    return Path(path)


def check_replaceable(path: StrPath, kind: str, is_kind: Callable[[Path], object]) -> None:
    """Refuse an output whose name is taken by a file that `is_kind` rejects or cannot read."""
    try:
        if not os.path.isfile(path) or not Path(path).stat().st_size or is_kind(Path(path)):  # noqa: PTH113
            return
    except (InputError, OSError):
        pass
    raise InputError(f"{path}: holds something other than {kind}. Choose another name.")


@contextmanager
def replacing(path: StrPath) -> Iterator[IO[bytes]]:
    """Write the file whole or not at all, creating its folder if need be.

    A file that is there keeps its permissions, and a symbolic link stays a link to it.
    """
    try:
        target = Path(os.path.realpath(path))
        _check_target(Path(path), target)
        target.parent.mkdir(parents=True, exist_ok=True)
        draft, is_rewrite = target.with_name(f".accord-{secrets.token_hex(8)}.tmp"), target.exists()
        try:
            # Whoever opened the draft before it had its permissions could go on reading it.
            create = partial(os.open, mode=0o600 if is_rewrite else 0o666)
            with open(draft, "xb", opener=create) as file:
                if is_rewrite:
                    _copy_permissions(target, draft)
                yield file
            os.utime(draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"{path}: cannot be written: {error.strerror}. Choose another place."
        ) from None


def _check_target(path: Path, target: Path) -> None:
    # Renaming would remove a device or a pipe, and takes no notice of write protection.
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: cannot be written: it is not a plain file. Name one.")
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError(f"{path}: cannot be written: it is read-only. Choose another place.")
    # A link in a folder from someone else could lead to any file of the user's.
    if path.suffix.lower() != target.suffix.lower():
        raise InputError(
            f"{path}: a link to {target}, a file of another kind. Choose another name."
        )


def _copy_permissions(source: Path, draft: Path) -> None:
    """Owner, group, mode and access list, as far as this user may set them."""
    old = source.stat()
    for owner, group in ((-1, old.st_gid), (old.st_uid, -1)) if hasattr(os, "chown") else ():
        with suppress(OSError):
            os.chown(draft, owner, group)
    if hasattr(os, "removexattr"):
        with suppress(OSError):  # One that the folder passed on would let more users in.
            os.removexattr(draft, "system.posix_acl_access")
    with suppress(OSError):  # Some file systems have no permissions.
        if draft.stat().st_gid == old.st_gid:
            shutil.copystat(source, draft)
        else:  # The old group's rights must not pass to this one.
            draft.chmod(stat.S_IMODE(old.st_mode) & ~stat.S_IRWXG)
