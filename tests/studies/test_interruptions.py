"""However a study is run or cut short, it ends in the same export."""

import csv
import json
import os
import random
import resource
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path

import psutil
import pytest

import accord
from accord import studies
from accord.studies.store import database
from tests.studies.processes import is_gone, wait_until

ROOT = Path(__file__).parents[2]
TRIALS = 400
STUDY = f"""
seed = 3
repetitions = {TRIALS // 4}
games = 2
domains = ["colored-trails", "energy-trails:boards=1"]
pairings = [["tom:order=1", "tom:order=0"], ["tests.studies.minds:Slow", "tom:order=1"]]
rounds = 8
"""
DAWDLE = {"DAWDLE_SECONDS": "0.2"}
"""Makes the study last most of a minute, so that an interruption always finds it running."""


@contextmanager
def process(*arguments, env=None, **options):
    command = [sys.executable, "-m", *map(str, arguments)]
    environment = {**os.environ, "PYTHONPATH": str(ROOT), **(env or {})}
    with subprocess.Popen(command, env=environment, text=True, **options) as started:
        try:
            yield started
        finally:
            started.kill()


def accord_run(out, *arguments, **options):
    study = out.parent / "study.toml"
    study.write_text(STUDY)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return process("accord", "run", study, "--out", out, "--json", *arguments, **pipes, **options)


def finish(out, *arguments):
    """Returns how many trials were still to run."""
    with accord_run(out, *arguments) as running:
        output, errors = running.communicate(timeout=300)
    assert running.returncode == 0, errors
    return json.loads(output)["ran"]


def exported(out):
    studies.export(out, out.parent / "rows.csv")
    with (out.parent / "rows.csv").open() as file:
        rows = list(csv.DictReader(file))
    return [[item for item in row.items() if not item[0].endswith("_seconds")] for row in rows]


def stored(out):
    with suppress(accord.InputError):
        return len(studies.read(out)) // 2
    return 0


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    out = tmp_path_factory.mktemp("whole") / "out"
    assert finish(out, "--jobs", 1) == TRIALS
    rows = exported(out)
    assert len(rows) == 2 * TRIALS
    return rows


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def assert_resumes(out, expected):
    kept = stored(out)
    assert 0 < kept < TRIALS
    assert finish(out) == TRIALS - kept
    assert exported(out) == expected


def test_two_jobs(out, expected):
    finish(out, "--jobs", 2)
    assert exported(out) == expected


def test_kill_9_at_random_moments(out, expected):
    rng = random.Random(0)
    for from_the_start in (True, True, False, False, False):
        with accord_run(out, "--jobs", 2, env=DAWDLE) as running:
            before = stored(out)
            wait_until(lambda: from_the_start or stored(out) > before)  # noqa: B023
            time.sleep(rng.uniform(0, 3 if from_the_start else 0.5))
            children = psutil.Process(running.pid).children()
            running.kill()
            assert running.wait() == -signal.SIGKILL
            wait_until(lambda: all(map(is_gone, children)))  # noqa: B023
    assert_resumes(out, expected)


def test_kill_9_in_the_middle_of_a_commit(out, expected):
    with accord_run(out, "--jobs", 2, env=DAWDLE):
        wait_until(lambda: stored(out))
    half_written = (
        "import os, sqlite3, sys; store = sqlite3.connect(sys.argv[1]); "
        "store.execute('PRAGMA cache_size = 1'); "
        "store.execute('UPDATE trials SET rows = zeroblob(100000)'); os.kill(os.getpid(), 9)"
    )
    subprocess.run([sys.executable, "-c", half_written, out / "study.sqlite"], check=False)
    assert (out / "study.sqlite-journal").stat().st_size
    assert_resumes(out, expected)


@pytest.mark.parametrize("while_read", [False, True])
def test_ctrl_c(out, expected, while_read):
    def as_in_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with accord_run(
        out, env=DAWDLE, start_new_session=True, preexec_fn=as_in_a_terminal
    ) as running:
        wait_until(lambda: stored(out))
        with database.reading(out) if while_read else nullcontext():
            time.sleep(1)
            os.killpg(running.pid, signal.SIGINT)
            _, errors = running.communicate(timeout=60)
    assert running.returncode == 130
    assert "run the same command again" in errors
    assert "Traceback" not in errors
    assert_resumes(out, expected)


def test_a_killed_worker(out, expected):
    with accord_run(out, "--jobs", 2, env={"DAWDLE_SECONDS": "0.02"}) as running:
        wait_until(lambda: stored(out))
        workers = psutil.Process(running.pid).children()
        for worker in workers:
            worker.kill()
        assert workers
        assert stored(out) < TRIALS
        assert running.wait(timeout=300) == 0
    assert finish(out) == 0
    assert exported(out) == expected


def assert_stops_for_space(out, **options):
    with accord_run(out, "--jobs", 1, env={"DAWDLE_SECONDS": "0.005"}, **options) as running:
        _, errors = running.communicate(timeout=300)
    assert running.returncode == 3
    assert "free space" in errors
    assert "Traceback" not in errors


def test_a_limit_on_file_size(out, expected):
    limit = (80_000, 80_000)
    assert_stops_for_space(out, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit))
    assert_resumes(out, expected)


def test_a_full_disk(out, expected):
    out.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=100k", "tmpfs", out]).returncode:
        pytest.skip("mounting a small file system needs root on Linux")
    try:
        assert_stops_for_space(out)
        subprocess.run(["mount", "-o", "remount,size=20m", out], check=True)
        assert_resumes(out, expected)
    finally:
        subprocess.run(["umount", out], check=True)


@contextmanager
def cluster(folder, env=None):
    """A real scheduler and two workers on loopback. Yields the address and the processes."""
    card = folder / "scheduler.json"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    options = {"cwd": folder, "env": env, "stderr": subprocess.DEVNULL}

    def address():
        with suppress(OSError, ValueError):
            return json.loads(card.read_text())["address"]

    with ExitStack() as stack:
        scheduler = process(
            "dask", "scheduler", *local, "--port", 0, "--scheduler-file", card, **options
        )
        started = [stack.enter_context(scheduler)]
        wait_until(address)
        for _ in range(2):
            worker = process(
                "dask", "worker", address(), *local, "--nthreads", 1, "--no-nanny", **options
            )
            started.append(stack.enter_context(worker))
        yield address(), started


def test_dask(out, expected):
    with cluster(out.parent) as (address, (_, *workers)):
        assert finish(out, "--scheduler", address) == TRIALS
        wait_until(lambda: not any(psutil.Process(worker.pid).children() for worker in workers))
    assert exported(out) == expected


def test_dask_with_a_killed_worker(out, expected):
    with (
        cluster(out.parent, {"DAWDLE_SECONDS": "0.01"}) as (address, (_, worker, _)),
        accord_run(out, "--scheduler", address) as running,
    ):
        wait_until(lambda: stored(out) and psutil.Process(worker.pid).children())
        worker.kill()
        assert stored(out) < TRIALS
        assert running.wait(timeout=300) == 0
    assert exported(out) == expected


def test_dask_with_a_killed_scheduler(out, expected):
    with (
        cluster(out.parent, DAWDLE) as (address, (scheduler, *_)),
        accord_run(out, "--scheduler", address) as running,
    ):
        wait_until(lambda: stored(out))
        scheduler.kill()
        _, errors = running.communicate(timeout=300)
    assert (running.returncode, "The Dask cluster failed" in errors) == (3, True)
    assert_resumes(out, expected)
