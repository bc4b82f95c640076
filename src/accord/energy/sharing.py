"""From two load files and a limit to a schedule."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from accord.core.errors import InputError
from accord.core.files import StrPath
from accord.core.negotiator import Negotiator
from accord.core.validation import validate
from accord.energy import loads
from accord.energy.day import Day, Talks
from accord.energy.schedule import Schedule
from accord.energy.terms import BUILDINGS, Terms
from accord.energy.totals import add_up

DEFAULT_AGENTS = ("tom:order=1", "tom:order=1")

_LONG_NAME = 24
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|.", re.DOTALL)


def share(
    files: Sequence[StrPath],
    limit_kw: float | Sequence[float] | str,
    day: str | None = None,
    *,
    agents: Sequence[str | Negotiator] = DEFAULT_AGENTS,
    seed: int = 0,
    rounds: int | None = None,
    names: Sequence[str] | None = None,
    all_days: bool = False,
    reading: Mapping[str, Any] | Sequence[Mapping[str, Any]] | None = None,
    **terms: Any,
) -> Schedule:
    """Let two buildings negotiate their shares of a connection for one day.

    Without `day`, it takes the day with the most unmet demand. `all_days` adds totals over every
    day. `reading` settles what the files leave open, for both or for each, and `terms` sets
    shares, periods and chips: both take the options of `accord energy`, with underscores.
    """
    if isinstance(files, str | os.PathLike) or len(files) != BUILDINGS:
        raise InputError("Give two load files, one for each building.")
    agreed = validate(Terms, {"limit_kw": limit_kw, **terms}, None)
    sources = dict(zip(_names(files, names), map(Path, files), strict=True))
    read = [
        loads.read_loads(path, options)
        for path, options in zip(files, _options(reading), strict=True)
    ]
    notes = [f"{name}: {' '.join(file.notes)}" for name, file in zip(sources, read, strict=True)]
    talks = Talks(agents, seed, rounds)
    usable, left_out = loads.all_days(read) if all_days or day is None else ([], {})
    days = [Day(each, agreed, talks) for each in usable]
    if day is not None:
        chosen = Day(loads.select_day(read, str(day)), agreed, talks)
    elif days:
        chosen = max(days, key=lambda each: round(each.unmet_kwh, 6))
        notes.append(
            f"Of {len(days)} usable days ({len(left_out)} left out), {chosen.loads.day} has the "
            "most unmet demand. Choose another with --day."
        )
    else:
        raise InputError(f"No day can be used. {next(iter(left_out.values()))}")
    chosen.negotiation  # noqa: B018 - a refusal must come from this call, not from a later one
    totals = add_up(days, left_out) if all_days else None
    return Schedule(chosen, sources, totals, [*notes, *chosen.loads.notes])


def _options(
    reading: Mapping[str, Any] | Sequence[Mapping[str, Any]] | None,
) -> list[loads.ReadOptions]:
    each = [reading or {}] * BUILDINGS if isinstance(reading, Mapping | None) else reading
    if len(each) != BUILDINGS:
        raise InputError("reading: give one set of options, or one for each file.")
    return [validate(loads.ReadOptions, options, None) for options in each]


def _names(files: Sequence[StrPath], given: Sequence[str] | None) -> list[str]:
    if given is not None:
        if isinstance(given, str) or not len(given) == len({*given} - {""}) == BUILDINGS:
            raise InputError("--names: give two different names, one for each building.")
        return list(given)
    names = [Path(file).stem for file in files]
    if max(map(len, names)) > _LONG_NAME:
        names = _what_differs(names)
    return names if len(set(names)) == len(names) else [f"{names[0]} 1", f"{names[1]} 2"]


def _what_differs(names: list[str]) -> list[str]:
    """Long file names without the words that both begin or end with."""
    first, second = (_WORD.findall(name) for name in names)
    for end in (0, -1):
        while first and second and first[end] == second[end]:
            del first[end], second[end]
    short = ["".join(words).strip(" _-.") for words in (first, second)]
    return short if min(map(len, short)) >= 3 else names
