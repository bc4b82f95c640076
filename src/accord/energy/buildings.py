"""From load files to named buildings."""

import os
import re
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from accord.core.errors import InputError
from accord.core.files import StrPath
from accord.core.validation import validate
from accord.core.workers import usable_cores
from accord.energy.loads import Load, ReadOptions, read_together

Files = StrPath | Sequence[StrPath]
"""One file, or several that belong together: in a list, or joined by plus signs."""
Reading = Mapping[str, Any] | Sequence[Mapping[str, Any]] | None

_MOST_THREADS = 4
_LONG_NAME = 24
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|.", re.DOTALL)


@dataclass(frozen=True)
class Entry:
    """Files that are read together."""

    files: list[Path]
    name: str | None = None
    meters: Sequence[str] | None = None
    """Those that make one building, or none for all. Without the list, each is a building."""
    reading: Mapping[str, Any] = field(default_factory=dict)


def as_entry(files: Files) -> Entry:
    if isinstance(files, Sequence) and not isinstance(files, str):
        if not files:
            raise InputError("A building's list of load files is empty.")
        return Entry(list(map(Path, files)))
    return Entry(joined_paths(str(files), Path()))


def joined_paths(text: str, folder: Path) -> list[Path]:
    """The files that plus signs join, unless those are part of one file's name."""
    whole, parts = folder / text, [folder / part for part in text.split("+")]
    return parts if any(map(_is_file, parts)) and not _is_file(whole) else [whole]


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 - Path.is_file raises on a name that is too long


def read_buildings(
    entries: Sequence[Entry], reading: Reading, *, timed: bool = True
) -> dict[str, Load]:
    """By name. One error says all that the files leave open.

    Unless `timed`, it may stay open which end of its interval a stamp marks.
    """

    def read(entry: Entry, options: ReadOptions) -> list[Load] | InputError:
        try:
            return read_together(entry.files, options, entry.meters)
        except InputError as error:
            return error

    # Polars and NumPy do most of the work, and let other threads run meanwhile.
    with ThreadPoolExecutor(min(usable_cores(), _MOST_THREADS)) as threads:
        outcomes = list(threads.map(read, entries, _options(entries, reading)))
    found: list[tuple[Entry, Load]] = []
    faults: list[InputError] = []
    for entry, loads in zip(entries, outcomes, strict=True):
        if isinstance(loads, InputError):
            faults.append(loads)
            continue
        found += [(entry, load) for load in loads]
        if timed and (question := loads[0].timing_question):
            faults.append(InputError(f"{loads[0].origin}: {question}"))
    if len(faults) > 1:
        each = "An option takes one value for all files, or one for each, as in --unit kW,kWh."
        messages = list(dict.fromkeys(map(str, faults)))
        raise InputError("\n".join(messages + [each] * any(" --" in text for text in messages)))
    if faults:
        raise faults[0]
    return dict(zip(_names(found), (load for _, load in found), strict=True))


def _options(entries: Sequence[Entry], reading: Reading) -> list[ReadOptions]:
    each = [reading or {}] * len(entries) if isinstance(reading, Mapping | None) else reading
    if len(each) != len(entries):
        raise InputError(
            f"Give options such as --unit once for all files, or for each of the {len(entries)}, "
            f"not {len(each)} times."
        )
    pairs = zip(entries, each, strict=True)
    return [validate(ReadOptions, {**entry.reading, **given}, None) for entry, given in pairs]


def _names(found: Sequence[tuple[Entry, Load]]) -> list[str]:
    """The given names, and different ones for the rest: from their columns, files or folders."""
    stems = [entry.files[0].stem for entry, _ in found]
    if max(map(len, stems)) > _LONG_NAME:
        stems = _what_differs(stems)
    own = [
        entry.name or load.name or load.options.sheet or stem
        for (entry, load), stem in zip(found, stems, strict=True)
    ]
    wanted = list(own)
    for at, (entry, load) in enumerate(found):
        rivals = [each for (each, _), name in zip(found, own, strict=True) if name == own[at]]
        places = [each.files[0].stem if load.name else each.files[0].parent.name for each in rivals]
        if not entry.name and len(set(places)) == len(rivals) > 1:
            wanted[at] = f"{places[rivals.index(entry)]} {own[at]}".strip()
    names: list[str] = []
    for (entry, _), name in zip(found, wanted, strict=True):
        numbered = (f"{name} {number}" for number in count(1))
        is_free = entry.name or wanted.count(name) == 1
        names.append(name if is_free else next(n for n in numbered if n not in names + wanted))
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
