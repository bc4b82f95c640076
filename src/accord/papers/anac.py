"""Where an experiment finds ANAC's domains, which Accord does not ship."""

from pathlib import Path

from accord.core.errors import InputError
from accord.core.files import corpus_folder


def anac_root(data: str | None) -> Path | None:
    """The folder that --data names, or else the corpus's, if there is one."""
    if data:
        return Path(data)
    try:
        return corpus_folder("anac")
    except InputError:
        return None


def anac_folder(anac: Path | None, year: str, name: str) -> str:
    """Empty if there is no data."""
    if anac is None:
        return ""
    if not (folder := anac / year / name).is_dir():
        raise InputError(
            f"{folder}: no such folder. --data takes the folder that holds ANAC's 2012 and 2014."
        )
    return str(folder.absolute())
