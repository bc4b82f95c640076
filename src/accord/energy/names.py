"""What to call buildings that have only their files' names."""

import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path

_LONG_NAME = 24
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|.", re.DOTALL)


def building_names(files: Sequence[Path], given: Sequence[str | None]) -> list[str]:
    """The given names, and different ones from the files for the rest."""
    stems = [file.stem for file in files]
    if max(map(len, stems)) > _LONG_NAME:
        stems = _what_differs(stems)
    wanted = [name or stem for name, stem in zip(given, stems, strict=True)]
    names: list[str] = []
    for own, name in zip(given, wanted, strict=True):
        if not own and wanted.count(name) > 1:
            numbered = (f"{name} {number}" for number in count(1))
            names.append(next(each for each in numbered if each not in names + wanted))
        else:
            names.append(name)
    return names


def _what_differs(names: list[str]) -> list[str]:
    """Long file names without the words that all begin or end with."""
    split = [_WORD.findall(name) for name in names]
    for end in (0, -1):
        while all(split) and len({words[end] for words in split}) == 1:
            for words in split:
                del words[end]
    short = ["".join(words).strip(" _-.") for words in split]
    return short if min(map(len, short)) >= 3 else names
