"""Files as people save them: any common encoding, with stated limits on size and nesting."""

import codecs
import json
import os
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from accord.core.errors import InputError, TooLargeError, quote

StrPath = str | os.PathLike[str]

MAX_DOCUMENT_BYTES = 1_000_000
MAX_NESTING = 20

# UTF-32 first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_STRING_COMMENT_OR_BRACKET = re.compile(r""""(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?|#.*|[\[\]{}]""")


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


def read_text(path: StrPath, max_bytes: int) -> str:
    """The file's text, with every line ending as a line feed."""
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
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{path}: a workbook or archive, not text. Save or export it as text.")
    try:
        text = _decode(raw)
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(f"{path}: not text in an encoding that Accord knows. Save it as UTF-8.")
    if not text.strip():
        raise InputError(f"{path}: the file is empty.")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _decode(raw: bytes) -> str:
    for mark, encoding in _MARKS:
        if raw.startswith(mark):
            return raw.decode(encoding)
    head = raw[:400]
    if head.count(0) > len(head) // 4:
        return raw.decode("utf-16-be" if head[::2].count(0) > head[1::2].count(0) else "utf-16-le")
    try:
        return raw.decode("utf-8")
    except UnicodeDecodeError:
        return raw.decode("cp1252")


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
    """Refuse JSON or TOML that would exhaust a parser's stack."""
    depth = 0
    for token in _STRING_COMMENT_OR_BRACKET.finditer(text):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if depth > MAX_NESTING:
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


@contextmanager
def replacing(path: StrPath) -> Iterator[IO[bytes]]:
    """Write the file whole or not at all, creating its folder if need be."""
    target = Path(path)
    draft = target.parent / f".{target.name}.{os.getpid()}.tmp"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                yield file
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"{path}: cannot be written: {error.strerror}. Choose another place."
        ) from None
