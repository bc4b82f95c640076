"""Compiles functions with Numba, and keeps the machine code wherever it can be kept."""

import os
import stat
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache, NullCache

_Function = TypeVar("_Function", bound=Callable[..., Any])
_config: Any = numba.config


def compiled(**options: Any) -> Callable[[_Function], _Function]:
    """Numba's `njit(cache=True)`, but a cache that cannot be used costs only the compile time."""

    def decorate(function: _Function) -> _Function:
        dispatcher: Any = numba.njit(**options)(function)
        dispatcher._cache = _cache_for(function)
        return cast(_Function, dispatcher)

    return decorate


class _ForgivingCache(FunctionCache):
    """Survives a full disk and a damaged file."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # A damaged pickle can raise anything.
            self._forget()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except Exception:
            self._forget()  # The index is written first, and may now name an older version's code.

    def _forget(self) -> None:
        with suppress(OSError):
            Path(self._cache_file._index_path).unlink()


def _cache_for(function: Callable[..., Any]) -> Any:
    # Numba tries NUMBA_CACHE_DIR, the source's folder and the user's cache folder, and then raises.
    with suppress(RuntimeError):
        return _ForgivingCache(function)
    configured = _config.CACHE_DIR
    try:
        _config.CACHE_DIR = str(_own_temporary_folder())
        return _ForgivingCache(function)
    except (OSError, RuntimeError):
        return NullCache()
    finally:
        _config.CACHE_DIR = configured


def _own_temporary_folder() -> Path:
    """A folder in which no other user can have put code."""
    if not hasattr(os, "getuid"):  # On Windows each user has a temporary folder.
        return Path(tempfile.gettempdir(), "accord-numba")
    folder = Path(tempfile.gettempdir(), f"accord-numba-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    found = folder.lstat()
    if found.st_uid != os.getuid() or not stat.S_ISDIR(found.st_mode) or found.st_mode & 0o077:
        raise PermissionError(f"{folder} is not private.")
    return folder
