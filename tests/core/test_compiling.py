"""Compiled code runs whatever the state of Numba's cache."""

import importlib.util
import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numba
import pytest

import accord

KERNEL = """
from accord.core.compiling import compiled

@compiled()
def double(number):
    return 2 * number
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Imports a kernel afresh. Its own folder is the only place for its cache."""
    (tmp_path / "kernel.py").write_text(KERNEL)
    # Nothing can be made beneath a file, even by root.
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "kernel.py"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))

    def load():
        spec = importlib.util.spec_from_file_location("kernel", tmp_path / "kernel.py")
        module = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, "kernel", module)
        spec.loader.exec_module(module)
        assert module.double(21) == 42
        return module.double

    return load


def is_from_cache(kernel):
    return bool(kernel.stats.cache_hits)


def test_without_a_writable_folder_it_compiles_each_time(load, tmp_path):
    (tmp_path / "__pycache__").touch()
    assert [is_from_cache(load()) for _ in range(2)] == [False, False]


def test_a_temporary_folder_serves_while_it_is_private(load, tmp_path):
    (tmp_path / "__pycache__").touch()
    (tmp_path / "temporary").mkdir()
    assert [is_from_cache(load()) for _ in range(2)] == [False, True]
    (tmp_path / "temporary" / f"accord-numba-{os.getuid()}").chmod(0o777)
    assert not is_from_cache(load())


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_damaged_cache_is_rebuilt(load, tmp_path, suffix):
    load()
    [file] = tmp_path.rglob(f"*.{suffix}")
    file.write_bytes(file.read_bytes()[:40])
    assert [is_from_cache(load()) for _ in range(2)] == [False, True]


def test_a_cache_that_cannot_grow_is_done_without(load):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
    try:
        load()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not is_from_cache(load())


def python(*arguments, cwd=None, **environment):
    command = [sys.executable, *arguments]
    environment = {**os.environ, **environment}
    return subprocess.run(
        command, capture_output=True, text=True, env=environment, cwd=cwd, check=True
    )


NEGOTIATE = [
    "-m",
    "accord",
    "negotiate",
    "colored-trails",
    "--agents",
    "random",
    "random",
    "--json",
]


def test_a_command_says_once_that_it_compiles_and_then_loads_without_the_compiler(tmp_path):
    first = python(*NEGOTIATE, NUMBA_CACHE_DIR=str(tmp_path))
    [notice] = first.stderr.splitlines()
    assert "Compiling" in notice
    assert "happens only once" in notice
    assert len(list(tmp_path.rglob("*.nbc"))) > 1
    later = python("-X", "importtime", *NEGOTIATE, NUMBA_CACHE_DIR=str(tmp_path))
    assert "Compiling" not in later.stderr
    assert "numba" in later.stderr
    assert "scipy.linalg" not in later.stderr
    assert json.loads(later.stdout) == json.loads(first.stdout)


def test_the_library_compiles_in_silence(tmp_path):
    program = "import accord; accord.load('colored-trails')"
    assert python("-c", program, NUMBA_CACHE_DIR=str(tmp_path)).stderr == ""
    assert list(tmp_path.rglob("*.nbc"))


def test_a_command_runs_when_numba_finds_no_place_for_a_cache(tmp_path):
    nowhere = {"NUMBA_CACHE_LOCATOR_CLASSES": "IPythonCacheLocator", "TMPDIR": str(tmp_path)}
    [notice] = python(*NEGOTIATE, **nowhere).stderr.splitlines()
    assert "set NUMBA_CACHE_DIR" in notice


@pytest.mark.parametrize(
    "command", ["list", "negotiate linear --agents boulware conceder --rounds 4"]
)
def test_work_without_kernels_does_not_import_numba(command):
    imported = python("-X", "importtime", "-m", "accord", *command.split()).stderr
    assert "numpy" in imported
    assert "numba" not in imported
    assert "scipy" not in imported
    assert "polars" not in imported


def test_a_file_that_a_users_agent_leaves_open_is_flushed(tmp_path):
    (tmp_path / "diary.py").write_text(
        "import accord\n"
        "class Diarist(accord.Negotiator):\n"
        "    log = open('log.txt', 'w')\n"
        "    def act(self, turn):\n"
        "        self.log.write('acted')\n"
        "        return accord.Withdraw()\n"
    )
    agents = ["--agents", "diary:Diarist", "boulware"]
    python("-m", "accord", "negotiate", "linear", *agents, cwd=tmp_path)
    assert (tmp_path / "log.txt").read_text() == "acted"


def test_no_kernel_asks_numba_for_a_cache_itself():
    files = Path(accord.__file__).parent.rglob("*.py")
    assert [file.name for file in files if "njit" in file.read_text()] == ["compiling.py"]
