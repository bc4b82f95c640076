"""From load files and a limit, or a scenario file, to a schedule."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from accord.api.names import as_players
from accord.core.errors import InputError, TooLargeError, quote
from accord.core.files import StrPath
from accord.core.negotiator import Negotiator
from accord.core.validation import validate
from accord.energy import loads
from accord.energy.day import Day
from accord.energy.meeting import Talks
from accord.energy.names import building_names
from accord.energy.scenario import SUFFIXES, Scenario, read_scenario
from accord.energy.schedule import Schedule
from accord.energy.table import check_chips
from accord.energy.terms import MAX_BUILDINGS, Terms
from accord.energy.totals import add_up

DEFAULT_AGENT = "tom:order=2,shortcut=true"

_Reading = Mapping[str, Any] | Sequence[Mapping[str, Any]] | None


def share(
    files: Sequence[StrPath] | StrPath,
    limit_kw: float | Sequence[float] | str | None = None,
    day: str | None = None,
    *,
    agents: Sequence[str | Negotiator] | str | None = None,
    seed: int = 0,
    rounds: int | None = None,
    names: Sequence[str] | None = None,
    all_days: bool = False,
    days: str | None = None,
    reading: _Reading = None,
    jobs: int | None = None,
    **terms: Any,
) -> Schedule:
    """Let 2 to 50 buildings negotiate their shares of a connection.

    `files` are their load files, or one scenario file, which the other arguments override.
    Without `day`, it shows the day with the most unmet demand. `days`, as "FIRST..LAST", and
    `all_days` add totals. `reading` settles what the files leave open, for all or for each, and
    `terms` sets shares, periods and chips: both take the options of `accord energy`, with
    underscores.
    """
    if all_days and days:
        raise InputError("Give --days or --all-days, not both.")
    if jobs is not None and not (isinstance(jobs, int) and jobs > 0):
        raise InputError(f"--jobs: should be a whole number from 1, not {quote(jobs)}.")
    scenario = _scenario(files)
    if day is None and days is None and not all_days:
        day, days = scenario.day, scenario.days
    limit = {} if limit_kw is None else {"limit_kw": limit_kw}
    given = {**scenario.terms, **limit, **terms, "buildings": len(scenario.files)}
    agreed = validate(Terms, given, None)
    talks = Talks(_agents(scenario, agents), seed, rounds)
    sources = dict(zip(_names(scenario, names), scenario.files, strict=True))
    read = list(map(loads.read_loads, scenario.files, _options(scenario, reading)))
    notes = _reading_notes(list(sources), read)

    adds_up = all_days or days is not None
    usable, left_out = loads.all_days(read, days) if adds_up or day is None else ([], {})
    if not usable and (adds_up or day is None):
        raise InputError(f"No day can be used. {next(iter(left_out.values()))}")
    candidates = [Day(each, agreed, talks) for each in usable]
    if day is not None:
        shown = Day(loads.select_day(read, str(day)), agreed, talks)
    else:
        shown = max(candidates, key=lambda each: round(each.unmet_kwh, 6))
        notes.append(
            f"Of {len(usable)} usable days ({len(left_out)} left out), {shown.loads.day} has the "
            "most unmet demand. Choose another with --day."
        )
    check_chips(shown.connection)
    shown.trading  # noqa: B018 - a refusal must come from this call, not from a later one
    totals = add_up(candidates, shown, left_out, jobs) if adds_up else None
    return Schedule(shown, sources, totals, [*notes, *dict.fromkeys(shown.loads.notes)])


def _scenario(files: Sequence[StrPath] | StrPath) -> Scenario:
    paths = [Path(files)] if isinstance(files, str | os.PathLike) else list(map(Path, files))
    scenarios = [path for path in paths if path.suffix.lower() in SUFFIXES]
    if scenarios and len(paths) > 1:
        raise InputError(f"{scenarios[0]}: a scenario names its own load files. Give it alone.")
    if scenarios:
        return read_scenario(scenarios[0])
    if len(paths) < 2:
        raise InputError(
            "Give at least two load files, one for each building, or a scenario (.toml or .json)."
        )
    if len(paths) > MAX_BUILDINGS:
        raise TooLargeError(
            f"There are {len(paths)} load files, and the limit is {MAX_BUILDINGS} buildings."
        )
    unset: list[str | None] = [None] * len(paths)
    return Scenario(paths, names=unset, agents=unset, reading=[{} for _ in paths], terms={})


def _agents(
    scenario: Scenario, given: Sequence[str | Negotiator] | str | None
) -> Sequence[str | Negotiator]:
    buildings = len(scenario.files)
    if given is None:
        given = [agent or DEFAULT_AGENT for agent in scenario.agents]
    agents = [given] * buildings if isinstance(given, str) else given
    players = as_players(agents)
    if len(players) != buildings:
        raise InputError(
            f"--agents: there are {buildings} buildings and {len(players)} negotiators. Give one "
            "for all with --agent, or one for each building in a scenario file."
        )
    if len({id(player.negotiator) for player in players}) < buildings:
        raise InputError("One negotiator cannot take two seats. Make one for each building.")
    return agents


def _names(scenario: Scenario, given: Sequence[str] | None) -> list[str]:
    if given is None:
        return building_names(scenario.files, scenario.names)
    buildings = len(scenario.files)
    if isinstance(given, str) or not len(given) == len({*map(str, given)} - {""}) == buildings:
        raise InputError(
            "--names: give two different names, one for each building."
            if buildings == 2
            else f"--names: {buildings} buildings need as many different names. "
            "Give them in a scenario file."
        )
    return list(map(str, given))


def _options(scenario: Scenario, reading: _Reading) -> list[loads.ReadOptions]:
    buildings = len(scenario.files)
    each = [reading or {}] * buildings if isinstance(reading, Mapping | None) else reading
    if len(each) != buildings:
        raise InputError(
            f"Give options such as --unit once for all files, or for each of the {buildings}, "
            f"not {len(each)} times."
        )
    return [
        validate(loads.ReadOptions, {**stored, **given}, None)
        for stored, given in zip(scenario.reading, each, strict=True)
    ]


def _reading_notes(names: Sequence[str], files: Sequence[loads.LoadFile]) -> list[str]:
    """On a campus, files that were read alike share a note."""
    notes = [" ".join(file.notes) for file in files]
    if len(names) == 2:
        return [f"{name}: {note}" for name, note in zip(names, notes, strict=True)]
    alike = defaultdict(list)
    for name, note in zip(names, notes, strict=True):
        alike[note].append(name)
    return [f"{', '.join(group)}: {note}" for note, group in alike.items()]
