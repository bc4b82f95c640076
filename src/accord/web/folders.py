"""A spec may hold relative paths anywhere, so loading one needs the right working folder."""

import threading
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

_WORKING_FOLDER = threading.Lock()


@contextmanager
def within(folder: Path) -> Iterator[None]:
    """It holds for every thread, so the server's own paths are all absolute."""
    with _WORKING_FOLDER, chdir(folder):
        yield
