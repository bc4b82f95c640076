"""From a name or a path to a corpus of dialogues."""

from pathlib import Path

from accord.core.files import corpus_folder
from accord.dialogue.data.casino import read_casino, read_casino_folder
from accord.dialogue.data.splits import hold_out
from accord.dialogue.dialogues import Corpus


def read_corpus(source: str | Path) -> Corpus:
    if source == "casino":
        return Corpus("CaSiNo", read_casino_folder(corpus_folder("casino")))
    path = Path(source)
    splits = read_casino_folder(path) if path.is_dir() else hold_out(read_casino(path))
    return Corpus(path.resolve().name, splits)
