"""The sets of departures that the experiment compares, and the games that each plays."""

import math
from collections.abc import Iterator, Sequence

from accord.papers.energy_trails.causes.departures import LOGS, PROGRAM, TEXT, Departure, Departures
from accord.papers.energy_trails.causes.thesis_tests import GAMES
from accord.papers.energy_trails.figures import PAIRINGS
from accord.studies.plan import Cell

SERIES = 6
"""In one run of the experiment. They share out each pairing's games."""
VERSIONS, ALONE, WITHOUT, TOGETHER = PARTS = {
    "The text, the program and the logs": "Rules",
    "Each departure alone": "Departure",
    "The logs without each departure": "Left out",
    "A few departures together": "Departures",
}
"""Each with what the names of its arms stand for."""

_RUNS = 5
_FOLLOWED = ("0v0", "0v1", "1v1")
"""The pairings that the findings are measured in."""
_SUSPECTS = (
    Departure.ABSOLUTE_SCORES,
    Departure.COUNTER_AS_OFFER,
    Departure.OPENER_RECEIVES,
    Departure.OFFER_AS_REPEAT,
)
"""Those that the other parts single out."""


def cells(quick: bool) -> Iterator[Cell]:
    """A quick run has only the three versions, with few games."""
    for name, departures in {"the text": TEXT, "the program": PROGRAM, "the logs": LOGS}.items():
        size = (2, 200) if quick else (_RUNS * SERIES, SERIES)
        yield from _arm(VERSIONS, name, departures, PAIRINGS, *size)
    if quick:
        return
    for each in Departure:
        yield from _arm(ALONE, _name(each), frozenset([each]), PAIRINGS)
    for each in filter(PROGRAM.__contains__, Departure):
        yield from _arm(WITHOUT, _name(each), LOGS - {each}, _FOLLOWED)
    for few in (_SUSPECTS[:2], _SUSPECTS[:3], _SUSPECTS):
        yield from _arm(TOGETHER, _name(*few), frozenset(few), _FOLLOWED, 2 * SERIES)


def _name(*departures: Departure) -> str:
    return ", ".join(departures).replace("_", " ")


def _arm(
    part: str,
    name: str,
    departures: Departures,
    pairings: Sequence[str],
    series: int = SERIES,
    shares: int = SERIES,
) -> Iterator[Cell]:
    """Each series plays one of so many `shares` of the thesis's games."""
    for boards in (2, 4):
        games = {}
        for scoring in ("competitive", "cooperative"):
            sizes = dict(zip(PAIRINGS, GAMES[boards, scoring], strict=True))
            sizes |= dict.fromkeys(_FOLLOWED, sizes["0v0"])
            games[scoring] = {each: math.ceil(sizes[each] / shares) for each in pairings}
        config = {"boards": boards, "departures": sorted(map(str, departures)), "games": games}
        labels = {"part": part, "arm": name, "boards": boards}
        yield Cell("energy-trails-series", config, labels, series)
