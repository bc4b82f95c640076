import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from accord.cli.main import main

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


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
