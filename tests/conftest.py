import gc
import os
import sys
import uuid
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from accord.cli.main import main
from accord.language.backends import registry
from tests.language.scripted import ScriptedModel
from tests.language.server import KEY, ChatServer

# Test workers share the cores, so further threads would only spin. PyTorch reads this on import.
os.environ["OMP_NUM_THREADS"] = "1"

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Or every full collection walks all the objects that the imports have made."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def _own_models(tmp_path_factory, monkeypatch):
    """No test reads the user's cache of replies, or reaches the user's server with their key."""
    folder = tmp_path_factory.getbasetemp() / f"cache-{uuid.uuid4().hex}"
    monkeypatch.setenv("ACCORD_CACHE", str(folder))
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    monkeypatch.delenv("ACCORD_SERVER", raising=False)


@pytest.fixture
def server(monkeypatch):
    """A chat server on loopback, at which every openai: model is pointed."""
    with ChatServer() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        yield server


@pytest.fixture
def model(monkeypatch):
    """A scripted back end in place of every model, within the real wrappers."""
    scripted = ScriptedModel()
    monkeypatch.setattr(registry, "backend_for", lambda name: scripted)
    return scripted


@pytest.fixture(scope="session")
def corpus():
    folder = os.environ.get("ACCORD_CORPUS")
    if not folder:
        pytest.skip("third-party data is not in the repository: set ACCORD_CORPUS to its folder")
    assert Path(folder).is_dir(), f"ACCORD_CORPUS is {folder}, which is not a folder"
    return Path(folder).resolve()


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run the command line in a scratch folder, and return its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setenv("COLUMNS", "200")

    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return (stopped.value.code, *capsys.readouterr())

    return run
