"""Opens the user's browser at an address that other users must not learn."""

import html
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread


@contextmanager
def browser_at(url: str) -> Iterator[None]:
    """Anyone can read a command line, so the browser is given a private file that leads on."""
    with TemporaryDirectory(prefix="accord-") as folder:
        page = Path(folder, "open.html")
        page.touch(0o600)
        page.write_text(
            f'<!doctype html><meta http-equiv="refresh" content="0; url={html.escape(url)}">'
            f'<title>Accord</title><a href="{html.escape(url)}">Open Accord</a>\n'
        )
        # Some browsers' commands return only when the window closes.
        Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
        yield
