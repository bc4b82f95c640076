import os
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from accord.core import workers
from accord.core.errors import AccordError
from tests.studies.processes import is_gone, wait_until

WAITING = """
from accord.core import workers
workers.run(exec, [("import os, time; os.write(2, b'at work\\\\n'); time.sleep(600)",)] * 2)
"""


def test_workers_end_with_a_parent_that_is_killed():
    with subprocess.Popen([sys.executable, "-c", WAITING], stderr=subprocess.PIPE) as parent:
        assert [parent.stderr.readline() for _ in range(2)] == [b"at work\n"] * 2
        children = psutil.Process(parent.pid).children()
        parent.kill()
    try:
        assert len(children) == 2
        wait_until(lambda: all(map(is_gone, children)))
    finally:
        for child in children:
            with suppress(psutil.NoSuchProcess):
                child.kill()


def test_what_a_worker_prints_does_not_spoil_its_result():
    calls = [("print('hello', flush=True) or 1",), (f"len({'x' * 200_000!r})",)]
    assert workers.run(eval, calls) == [1, 200_000]


def test_a_worker_that_dies_is_reported():
    with pytest.raises(AccordError, match="status 7"):
        workers.run(os._exit, [(7,), (7,)])
