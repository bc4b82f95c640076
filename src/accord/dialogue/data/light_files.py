"""LIGHT's official files: what they are, where they are kept, and their download."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from io import BufferedWriter, FileIO
from pathlib import Path
from typing import Any

from accord.core.errors import InputError, quote
from accord.core.files import cache_folder

BASE_URL = "http://parl.ai/downloads/light/"

Progress = Callable[[str, int, int], None]
"""Is given a file's name, its bytes so far and its size."""

_CHUNK_BYTES = 1 << 20


@dataclass(frozen=True)
class OfficialFile:
    remote_name: str
    name: str
    """As ParlAI saves it."""
    size: int
    sha256: str

    def find_in(self, folder: Path) -> Path | None:
        """A file that was fetched by hand still has its remote name."""
        paths = (folder / self.name, folder / self.remote_name)
        return next((path for path in paths if path.is_file()), None)

    def matches(self, path: Path) -> bool:
        try:
            if path.stat().st_size != self.size:
                return False
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256
        except OSError as error:
            raise InputError(f"{path}: cannot be read: {error.strerror}.") from None


FILES = {
    "seen": OfficialFile(
        "light-dialog-processed-small7.pkl",
        "light_data.pkl",
        145_780_274,
        "7c83cf49818586db9999ea67a4a6ad087afbd91c26ed629a9f00e21d0b84058f",
    ),
    "unseen": OfficialFile(
        "light-unseen-processed2.pkl",
        "light_unseen_data.pkl",
        11_939_687,
        "489b98d08dd94eaf1ba95439d04200ccc54623ade056839f87a5c4207bc5699c",
    ),
}


class _Draft(BufferedWriter):
    """A file that is being downloaded. It reports its progress, and stops at the official size."""

    def __init__(self, path: str, file: OfficialFile, progress: Progress | None) -> None:
        Path(path).unlink()  # Only its owner could read the temporary file that pooch made.
        super().__init__(FileIO(path, "x"))
        self._file, self._progress = file, progress

    def write(self, chunk: Any) -> int:
        if (size := self.tell() + len(chunk)) > self._file.size:
            raise _SizeError(f"it is longer than the official {self._file.size:,} bytes")
        if self._progress:
            self._progress(self._file.name, size, self._file.size)
        return super().write(chunk)


class _SizeError(Exception):
    """A server sends more or less than the official file holds."""


def light_folder() -> Path:
    return cache_folder() / "light"


def download_light(
    base_url: str = BASE_URL, progress: Progress | None = None, timeout: float = 30
) -> Path:
    """Fetch the files that are missing or damaged, and return their folder.

    `timeout` is how many seconds the server may stay silent.
    """
    if not base_url.lower().startswith(("http://", "https://")):
        raise InputError(f"{quote(base_url)} is not a web address. Begin it with http(s)://.")
    folder = light_folder()
    for file in FILES.values():
        if (path := file.find_in(folder)) and file.matches(path):
            continue
        url = f"{base_url.rstrip('/')}/{file.remote_name}"
        if cause := _fetch(url, file, folder, progress, timeout):
            names = " and ".join(wanted.remote_name for wanted in FILES.values())
            raise InputError(
                f"{url}: cannot be downloaded: {cause}. "
                f"Try again, or fetch {names} by hand and put them in {folder}."
            )
    return folder


def _fetch(
    url: str, file: OfficialFile, folder: Path, progress: Progress | None, timeout: float
) -> str | None:
    """Why it failed, if it did."""
    import pooch
    import requests

    def download(url: str, path: str, _: object) -> None:
        with _Draft(path, file, progress) as draft:
            pooch.HTTPDownloader(chunk_size=_CHUNK_BYTES, timeout=timeout)(url, draft, None)
            if draft.tell() < file.size:
                raise _SizeError(f"it ended after {draft.tell():,} of {file.size:,} bytes")

    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(url, file.sha256, file.name, folder, downloader=download)
    except requests.Timeout:
        return f"the server was silent for {timeout:g} s"
    except requests.RequestException as error:
        if error.response is not None:
            return f"the server answered {error.response.status_code}"
        return f"the connection failed ({_root_cause(error)})"
    except _SizeError as error:
        return str(error)
    except ValueError:
        return "its SHA-256 checksum is not that of the official file"
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error}. Set ACCORD_CACHE.") from None
    return None


def _root_cause(error: BaseException) -> BaseException:
    return _root_cause(error.__context__) if error.__context__ else error
