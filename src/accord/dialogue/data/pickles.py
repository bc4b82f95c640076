"""Pickles of plain data. One that names a class or function could run code, and is refused."""

import pickle
from pathlib import Path
from typing import Any, NoReturn

from accord.core.errors import InputError, TooLargeError, quote
from accord.dialogue.data.rows import MAX_FILE_BYTES

_OPENINGS = tuple(pickle.PROTO + bytes([protocol]) for protocol in range(2, 6))


class _PlainUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> NoReturn:
        raise InputError(f"it names {quote(f'{module}.{name}')}")


def is_pickle(path: Path) -> bool:
    """The two oldest protocols have no mark, and so are known by the file's name."""
    try:
        with path.open("rb") as file:
            return file.read(2) in _OPENINGS or path.suffix.lower() in (".pkl", ".pickle")
    except OSError:
        return False


def read_pickle(path: Path) -> Any:
    try:
        size = path.stat().st_size
        if size <= MAX_FILE_BYTES:
            with path.open("rb") as file:
                return _PlainUnpickler(file, encoding="utf-8").load()
    except InputError as error:
        raise InputError(
            f"{path}: {error}, and loading that could run code. "
            "Save it with only lists, dictionaries, strings and numbers."
        ) from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    except Exception as error:  # The unpickler documents no closed set of errors.
        cause = str(error).rstrip(".") or type(error).__name__
        raise InputError(
            f"{path}: a damaged pickle ({quote(cause)}). Fetch or save it again."
        ) from None
    raise TooLargeError(
        f"{path}: larger than the limit of {MAX_FILE_BYTES / 1e6:g} MB. Save a smaller part of it."
    )
