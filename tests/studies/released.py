"""Studies as release 0.1 left them."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

FOLDER = Path(__file__).with_name("release-0.1")


def unpack(to):
    """The study files and modules, with their stores in playing/ and asking/."""
    shutil.copytree(FOLDER, to, dirs_exist_ok=True, copy_function=shutil.copyfile)
    restore("playing.sql", to / "playing" / "study.sqlite")
    restore("asking.sql", to / "asking" / "study.sqlite")
    restore("replies.sql", to / "asking" / "replies.sqlite")


def restore(dump, path):
    execute(path, (FOLDER / dump).read_text())


def execute(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)
