"""Which of the program's departures from the thesis's text bring its findings back."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from accord.analysis.estimates import Estimate
from accord.papers.energy_trails import claims
from accord.papers.energy_trails.causes.departures import LOGS, PROGRAM, TEXT, Departure, Departures
from accord.papers.energy_trails.causes.thesis_tests import GAMES, as_in_the_thesis
from accord.papers.energy_trails.figures import PAIRINGS
from accord.papers.paper import Claim, ClaimVerdict, Design, Paper, PaperRequest
from accord.studies.plan import Cell
from accord.studies.reporting.formats import MISSING, number
from accord.studies.reporting.measures import MEASURES
from accord.studies.reporting.page import Table
from accord.studies.reporting.rows import CellRows, StudyRows

_SERIES = 6
"""In one run of the experiment. They share out each cell's games."""
_RUNS = 5
_VERSIONS = {"the text": TEXT, "the program": PROGRAM, "the logs": LOGS}
_FOLLOWED = ("0v0", "0v1", "1v1")
"""The pairings that the findings are measured in."""


def _name(departure: Departure) -> str:
    return departure.replace("_", " ")


class EnergyTrailsCauses(Paper):
    title = "Energy Trails: the thesis's program against its text"
    note = (
        "From Tilleman, Smart Negotiators for a Smarter Grid, chapter 4. A finding holds here if "
        "it is back under the rules that the thesis's logs were played by: all the departures."
    )

    def design(self, request: PaperRequest) -> Design:
        runs, series = (1, 2) if request.quick else (_RUNS, _SERIES)
        arms: list[tuple[str, Departures, Iterable[str], int]]
        arms = [(name, on, PAIRINGS, runs * series) for name, on in _VERSIONS.items()]
        for each in () if request.quick else Departure:
            arms.append((f"only {_name(each)}", frozenset([each]), PAIRINGS, series))
        for each in () if request.quick else Departure:
            if each in PROGRAM:
                arms.append((f"without {_name(each)}", LOGS - {each}, _FOLLOWED, series))
        return Design(
            [
                _cell(name, departures, boards, pairings, repetitions, request.quick)
                for name, departures, pairings, repetitions in arms
                for boards in (2, 4)
            ]
        )

    def judge(self, study: StudyRows) -> ClaimVerdict:
        frames: dict[str, list[pl.DataFrame]] = {}
        for cell in study.cells:
            games = cell.games.with_columns(boards=pl.lit(cell.config["boards"]))
            frames.setdefault(cell.labels["arm"], []).append(games)
        arms = {name: _Arm(name, pl.concat(each)) for name, each in frames.items()}
        versions = [arms[name] for name in _VERSIONS]
        alone, without = (
            [arm for name, arm in arms.items() if name.startswith(word)]
            for word in ("only", "without")
        )
        tables = [
            _findings_table("The text, the program and the logs", versions),
            _findings_table("Each departure alone", alone),
            _findings_table("The logs without each departure", without),
            _claims_table(versions),
        ]
        verdicts = [_verdict(each, versions, alone, without) for each in _FINDINGS]
        return ClaimVerdict([], verdicts, [table for table in tables if table.rows])


def _cell(
    name: str,
    departures: Departures,
    boards: int,
    pairings: Iterable[str],
    series: int,
    quick: bool,
) -> Cell:
    games: dict[str, dict[str, int]] = {}
    for scoring in ("competitive", "cooperative"):
        sizes = dict(zip(PAIRINGS, GAMES[boards, scoring], strict=True))
        sizes |= dict.fromkeys(_FOLLOWED, sizes["0v0"])
        games[scoring] = {
            each: math.ceil(sizes[each] / (200 if quick else _SERIES)) for each in pairings
        }
    config = {"boards": boards, "departures": sorted(map(str, departures)), "games": games}
    return Cell("energy-trails-series", config, {"arm": name, "boards": boards}, series)


@dataclass(frozen=True, eq=False)
class _Arm:
    name: str
    games: pl.DataFrame

    def rows(self, **values: object) -> CellRows:
        return CellRows({}, self.games.filter(**values))

    def added_acceptance(self, scoring: str) -> Estimate:
        mixed, lowest = (
            self.rows(boards=2, scoring=scoring, pairing=each) for each in ("0v1", "0v0")
        )
        return MEASURES["acceptance"].difference(mixed, lowest)[0]

    @cached_property
    def runs(self) -> list[list[Claim]]:
        """The thesis's claims in each run of its experiment, if the arm has every pairing."""
        if self.games["pairing"].n_unique() < len(PAIRINGS):
            return []
        runs = self.games.with_columns(run=pl.col("repetition") // _SERIES).partition_by("run")
        return [claims.judge(as_in_the_thesis(run)) for run in runs]


@dataclass(frozen=True)
class _Finding:
    name: str
    published: str
    measure: Callable[[_Arm], Estimate]
    is_back: Callable[[Estimate], bool]
    is_share: bool = True
    is_difference: bool = False

    def holds(self, arm: _Arm) -> bool:
        return self.is_back(self.measure(arm))

    def shown(self, arm: _Arm) -> str:
        return number(self.measure(arm), self.is_share, self.is_difference)


_FINDINGS = (
    _Finding(
        "Help",
        "With competitive scoring on two boards, 0v1 accepts more often than 0v0",
        lambda arm: arm.added_acceptance("competitive"),
        lambda estimate: estimate.low > 0,
        is_difference=True,
    ),
    _Finding(
        "Harm",
        "With cooperative scoring on two boards, 0v1 accepts less often than 0v0",
        lambda arm: arm.added_acceptance("cooperative"),
        lambda estimate: estimate.high < 0,
        is_difference=True,
    ),
    _Finding(
        "Time-outs",
        "1v1 often times out on four boards (taken as in over 5% of games)",
        lambda arm: MEASURES["timeouts"].estimate(arm.rows(boards=4, pairing="1v1")),
        lambda estimate: estimate.low > 0.05,
    ),
    _Finding(
        "Offers",
        "With cooperative scoring on four boards, 1v1 takes almost 12 offers (taken as over 6)",
        lambda arm: MEASURES["rounds"].estimate(
            arm.rows(boards=4, scoring="cooperative", pairing="1v1")
        ),
        lambda estimate: estimate.low > 6,
        is_share=False,
    ),
)


def _verdict(
    finding: _Finding, versions: list[_Arm], alone: list[_Arm], without: list[_Arm]
) -> Claim:
    parts = [f"{arm.name} {finding.shown(arm)}" for arm in versions]
    # Naming the exceptions says most: what brings a lost finding back, and what loses it again.
    for arms, version in ((alone, versions[0]), (without, versions[-1])):
        held = finding.holds(version)
        if changed := [arm.name for arm in arms if finding.holds(arm) != held]:
            parts.append(
                f"{'not shown' if held else 'back'} with {version.name}, {', '.join(changed)}"
            )
    return Claim(finding.name, finding.published, "; ".join(parts), finding.holds(versions[-1]))


def _findings_table(title: str, arms: list[_Arm]) -> Table:
    def row(arm: _Arm) -> list[str]:
        held = [str(sum(bool(claim.holds) for claim in run)) for run in arm.runs]
        figures = (each.shown(arm) + "*" * each.holds(arm) for each in _FINDINGS)
        return [arm.name, *figures, ", ".join(held) or MISSING]

    return Table(
        title,
        "Intervals are over series, and * marks a finding that is back. Claims are counted in "
        "each run of the thesis's experiment, by its own tests.",
        ["Rules", *(finding.name for finding in _FINDINGS), "Claims that hold"],
        list(map(row, arms)),
    )


def _claims_table(versions: list[_Arm]) -> Table:
    first = versions[-1].runs[0]
    return Table(
        "The thesis's claims",
        f"In how many runs each holds, of {len(versions[-1].runs)}.",
        ["Claim", "Published", *(arm.name.capitalize() for arm in versions), "The logs' first run"],
        [
            [
                claim.name,
                claim.published,
                *(str(sum(bool(run[place].holds) for run in arm.runs)) for arm in versions),
                claim.measured,
            ]
            for place, claim in enumerate(first)
        ],
    )
