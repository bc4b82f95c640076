"""Standard output that cannot be written gives one line and no traceback."""

import os
import subprocess
import sys
from pathlib import Path

import pytest


def failure(arguments, *, buffered=True, **streams):
    environment = {**os.environ, "PYTHONUNBUFFERED": "" if buffered else "1"}
    command = [sys.executable, "-m", "accord", *arguments]
    ended = subprocess.run(command, stderr=subprocess.PIPE, text=True, env=environment, **streams)
    return ended.returncode, ended.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="only Linux has /dev/full")
@pytest.mark.parametrize(
    ("arguments", "buffered"),
    [(["--version"], True), (["--help"], False), (["analyze", "linear:issues=2"], True)],
)
def test_a_full_disk(arguments, buffered):
    with Path("/dev/full").open("w") as full:
        status, errors = failure(arguments, buffered=buffered, stdout=full)
    assert status == 1
    assert errors.splitlines() == [
        "Error: Standard output cannot be written: No space left on device. Send it somewhere else."
    ]


def test_a_reader_that_has_left():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe:
        assert failure(["--version"], stdout=pipe) == (141, "")


def test_no_standard_output_at_all():
    status, errors = failure(["--version"], preexec_fn=lambda: os.close(1))
    assert (status, errors.split(".")[0]) == (1, "Error: Standard output is closed")
