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


def test_a_fault_in_a_worker_shows_its_traceback(capfd):
    with pytest.raises(AccordError, match="status 1"):
        workers.run(eval, [("1 / 0",)])
    assert capfd.readouterr().err.rstrip().endswith("ZeroDivisionError: division by zero")


def test_a_crash_comes_with_its_stack():
    with pytest.raises(workers.WorkerDiedError) as death:
        workers.run(exec, [("import os; os.abort()",)])
    assert "in _serve_one_call" in death.value.dump


def test_the_callers_script_runs_once(tmp_path):
    script = tmp_path / "unguarded.py"
    script.write_text("from accord.core import workers\nprint(workers.run(abs, [(-1,), (-2,)]))")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("[1, 2]\n", "")


def test_what_a_worker_started_ends_with_it():
    start = "__import__('subprocess').Popen([__import__('sys').executable, '-c', {!r}]).pid"
    [pid] = workers.run(eval, [(start.format("import time; time.sleep(600)"),)])
    with suppress(psutil.NoSuchProcess):
        grandchild = psutil.Process(pid)
        wait_until(lambda: is_gone(grandchild))


def test_a_workers_output_is_buffered_whatever_the_callers_is(monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    assert workers.run(eval, [("__import__('sys').__stdout__.write_through",)]) == [False]


def test_a_users_limit_on_threads_holds_for_every_library(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    monkeypatch.delenv("MKL_NUM_THREADS", raising=False)
    assert workers.run(os.getenv, [("MKL_NUM_THREADS",)]) == ["3"]
