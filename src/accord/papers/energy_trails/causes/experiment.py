"""Which of the program's departures from the thesis's text bring its findings back."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations

import numpy as np
import polars as pl

from accord.core.arrays import Bools
from accord.papers.energy_trails.causes import arms
from accord.papers.energy_trails.causes.findings import FINDINGS, Arm, PublishedFinding
from accord.papers.energy_trails.figures import LEVEL, PUBLISHED_P
from accord.papers.paper import Claim, ClaimVerdict, Design, Paper, PaperRequest
from accord.studies.reporting.formats import MISSING, number
from accord.studies.reporting.measures import MEASURES
from accord.studies.reporting.page import Table
from accord.studies.reporting.rows import StudyRows


class EnergyTrailsCauses(Paper):
    title = "Energy Trails: the thesis's program against its text"
    note = (
        "From Tilleman, Smart Negotiators for a Smarter Grid, chapter 4. A finding holds here if "
        "it is back under the rules that the thesis's logs were played by: all the departures."
    )

    def design(self, request: PaperRequest) -> Design:
        return Design(list(arms.cells(request.quick)))

    def judge(self, study: StudyRows) -> ClaimVerdict:
        games = defaultdict(list)
        for cell in study.cells:
            rows = cell.games.with_columns(boards=pl.lit(cell.config["boards"]))
            games[cell.labels["part"], cell.labels["arm"]].append(rows)
        parts: dict[str, list[Arm]] = {part: [] for part in arms.PARTS}
        for (part, name), rows_by_boards in games.items():
            parts[part].append(Arm(name, pl.concat(rows_by_boards)))
        versions = parts[arms.VERSIONS]
        tables = [_findings_table(title, each) for title, each in parts.items() if each]
        tables += [_claims_table(versions), _agreement_table(versions[-1])]
        return ClaimVerdict([], [_verdict(finding, parts) for finding in FINDINGS], tables)


def _verdict(finding: PublishedFinding, parts: dict[str, list[Arm]]) -> Claim:
    versions = parts[arms.VERSIONS]
    measured = "By " + "; by ".join(f"{arm.name} {finding.shown(arm)}" for arm in versions)
    if needed := [arm.name for arm in parts[arms.WITHOUT] if not finding.holds(arm)]:
        measured += f". Not shown if one of these is left out: {', '.join(needed)}"
    return Claim(finding.name, finding.published, measured, finding.holds(versions[-1]))


def _findings_table(title: str, compared: list[Arm]) -> Table:
    def row(arm: Arm) -> list[str]:
        acceptance, offers = (
            arm.estimate(key, boards=2, scoring="competitive", pairing="0v0")
            for key in ("acceptance", "rounds")
        )
        held = (str(sum(bool(claim.holds) for claim in run)) for run in arm.claims)
        return [
            arm.name,
            *(each.shown(arm) + "*" * each.holds(arm) for each in FINDINGS),
            ", ".join(held) or MISSING,
            number(acceptance, percent=True),
            number(offers),
        ]

    return Table(
        title,
        f"Intervals are over {compared[0].games['repetition'].n_unique()} series, and * marks a "
        "finding that is back. Claims are counted in each run of the thesis's experiment, by its "
        "own tests. The last two columns are for two boards.",
        [
            arms.PARTS[title],
            *(each.name for each in FINDINGS),
            "Claims",
            "0v0 accepts",
            "0v0's offers",
        ],
        list(map(row, compared)),
    )


def _claims_table(versions: list[Arm]) -> Table:
    return Table(
        "The thesis's claims",
        f"In how many runs each holds, of {len(versions[-1].runs)}.",
        ["Claim", "Published", *(arm.name.capitalize() for arm in versions), "The logs' first run"],
        [
            [
                claim.name,
                claim.published,
                *(str(sum(bool(run[place].holds) for run in arm.claims)) for arm in versions),
                claim.measured,
            ]
            for place, claim in enumerate(versions[-1].claims[0])
        ],
    )


def _agreement_table(logs: Arm) -> Table:
    def matches(pairs: Iterable[tuple[Bools, Bools]]) -> str:
        counts = sorted((first == second).sum() for first, second in pairs)
        return f"{np.mean(counts):.1f} ({counts[0]} to {counts[-1]})" if counts else MISSING

    rows = []
    for key, published in PUBLISHED_P.items():
        theirs = np.array(published) < LEVEL
        ours = [np.array(run.p_values(key))[:, :, 1] < LEVEL for run in logs.runs]
        against_theirs = matches((theirs, run) for run in ours)
        rows.append([MEASURES[key].title, against_theirs, matches(combinations(ours, 2))])
    return Table(
        "How far runs agree",
        "Of the 20 comparisons in each of Tables A.1 to A.4, how many match in significance, "
        "under the logs' rules: the mean and the range.",
        ["Measure", "A run and the thesis", "Two runs"],
        rows,
    )
