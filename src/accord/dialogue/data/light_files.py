"""LIGHT's official files: what they are, where they are kept, and their download."""

import hashlib
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.request import urlopen

from accord.core.errors import InputError, quote
from accord.core.files import cache_folder, replacing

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


class _FetchError(Exception):
    """Not an OSError, which would pass for a fault of the disk."""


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
        try:
            _save(url, file, folder / file.name, progress, timeout)
        except _FetchError as error:
            names = " and ".join(wanted.remote_name for wanted in FILES.values())
            raise InputError(
                f"{url}: cannot be downloaded: {error}. "
                f"Try again, or fetch {names} by hand and put them in {folder}."
            ) from None
    return folder


def _save(
    url: str, file: OfficialFile, path: Path, progress: Progress | None, timeout: float
) -> None:
    digest, size = hashlib.sha256(), 0
    with replacing(path) as draft, closing(_chunks(url, timeout)) as chunks:
        for chunk in chunks:
            size += len(chunk)
            if size > file.size:
                raise _FetchError(f"it is longer than the official {file.size:,} bytes")
            digest.update(chunk)
            draft.write(chunk)
            if progress:
                progress(file.name, size, file.size)
        if size < file.size:
            raise _FetchError(f"it ended after {size:,} of {file.size:,} bytes")
        if digest.hexdigest() != file.sha256:
            raise _FetchError("its SHA-256 checksum is not that of the official file")


def _chunks(url: str, timeout: float) -> Generator[bytes, None, None]:
    try:
        with urlopen(url, timeout=timeout) as response:
            while chunk := response.read1(_CHUNK_BYTES):
                yield chunk
    except HTTPError as error:
        error.close()
        raise _FetchError(f"the server answered {error.code}") from None
    except (OSError, HTTPException, ValueError) as error:
        cause = error.reason if isinstance(error, URLError) else error
        if isinstance(cause, TimeoutError):
            raise _FetchError(f"the server was silent for {timeout:g} s") from None
        raise _FetchError(f"the connection failed ({cause})") from None
