"""Numba's cache of machine code, made so that one which cannot be used costs only compile time."""

import os
import stat
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache, NullCache
from numba.core.runtime.nrt import rtsys

_config: Any = numba.config
_OnMiss = Callable[[bool], None]


def cache_for(function: Callable[..., Any], on_miss: _OnMiss) -> Any:
    """In the first folder that can be written. `on_miss` is told whether there is one."""
    # Numba tries NUMBA_CACHE_DIR, the source's folder and the user's cache folder, and then raises.
    with suppress(RuntimeError):
        return _ForgivingCache(function, on_miss)
    configured = _config.CACHE_DIR
    try:
        _config.CACHE_DIR = str(_own_temporary_folder())
        return _ForgivingCache(function, on_miss)
    except (OSError, RuntimeError):
        return _NoCache(on_miss)
    finally:
        _config.CACHE_DIR = configured


class _NoCache(NullCache):
    def __init__(self, on_miss: _OnMiss) -> None:
        self._on_miss = on_miss

    def load_overload(self, sig: Any, target_context: Any) -> None:
        self._on_miss(False)


class _ForgivingCache(FunctionCache):
    """Survives a full disk and a damaged file, and loads without the compiler."""

    def __init__(self, function: Callable[..., Any], on_miss: _OnMiss) -> None:
        super().__init__(function)
        self._on_miss = on_miss

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Numba's own method first imports all that it can compile, SciPy's linear algebra included.
        # Machine code needs only the runtime, and compiling imports the rest by itself.
        rtsys.initialize(target_context)
        try:
            if (found := self._load_overload(sig, target_context)) is not None:
                return found
        except Exception:  # A damaged pickle can raise anything.
            self._forget()
        self._on_miss(True)
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except Exception:
            self._forget()  # The index is written first, and may now name an older version's code.

    def _forget(self) -> None:
        with suppress(OSError):
            Path(self._cache_file._index_path).unlink()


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
