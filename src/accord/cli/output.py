"""Standard output that is full or closed, as one message in place of a traceback."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from typing import Any, NoReturn, TextIO

from accord.core.errors import AccordError

_BROKEN_PIPE = 141
"""What a shell reports of a program that SIGPIPE ended."""


@contextmanager
def checked_stdout() -> Iterator[None]:
    """Within it, a failed write raises AccordError. If the reader has left, it exits quietly."""
    if sys.stdout is None:
        raise AccordError("Standard output is closed. To discard it, send it to /dev/null.")
    checked: Any = _Checked(sys.stdout)
    with redirect_stdout(checked):
        try:
            yield
        finally:
            checked.flush()


class _Checked:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            return self._stream.write(text) if text != "" else 0
        except OSError as error:
            self._fail(error)

    def flush(self) -> None:
        try:
            self._stream.flush()
        except OSError as error:
            self._fail(error)

    def _fail(self, error: OSError) -> NoReturn:
        with suppress(OSError):  # Or Python would try what is left again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
        if isinstance(error, BrokenPipeError):
            sys.exit(_BROKEN_PIPE)
        raise AccordError(
            f"Standard output cannot be written: {error.strerror}. Send it somewhere else."
        ) from None
