"""Chapter 4 of Tilleman's thesis: six pairings in four conditions, and what its shortcut costs."""

from dataclasses import replace
from typing import Any

from accord.papers.energy_trails import claims
from accord.papers.energy_trails.figures import CONDITIONS, PAIRINGS, Measured, significance_tables
from accord.papers.paper import ClaimVerdict, Design, Paper, PaperRequest
from accord.papers.tom_series import series, tom_pairing, unless_one_series
from accord.studies.reporting.formats import number
from accord.studies.reporting.measures import MEASURES
from accord.studies.reporting.page import Table
from accord.studies.reporting.rows import StudyRows
from accord.studies.reporting.summary import summarise

_SHORTCUT = ",shortcut=true"
_WITH_ORDER_2 = [pairing for pairing in PAIRINGS if "2" in pairing]
_FOUR_BOARDS = [name for name in CONDITIONS if name.startswith("4")]


class EnergyTrailsPaper(Paper):
    title = "Energy Trails: the thesis's experiment"
    note = (
        "From Tilleman, Smart Negotiators for a Smarter Grid, chapter 4. Accord follows the "
        "thesis's text, from which its code departs, and order 2 is exact. The thesis tests the "
        "games of one series as if independent, and here an observation is a series. As the "
        "thesis mentions no correction, a claim of significance is judged at an uncorrected p < "
        "0.05, marked *."
    )

    def design(self, request: PaperRequest) -> Design:
        return Design.of_studies(studies(request.seed, request.quick))

    def judge(self, study: StudyRows) -> ClaimVerdict:
        exact = [cell for cell in study.cells if _SHORTCUT not in "".join(cell.agents)]
        conditions = summarise(replace(study, cells=exact))
        measured = Measured(conditions)
        tables = [*significance_tables(measured), _shortcut_table(study)]
        return ClaimVerdict(conditions, unless_one_series(study, claims.judge(measured)), tables)


def studies(seed: int, quick: bool) -> list[dict[str, Any]]:
    """In the full run, a series is as long as the thesis's shortest."""
    domains, exact = list(CONDITIONS.values()), list(map(tom_pairing, PAIRINGS))
    small, large = (15, 1) if quick else (140, 20)
    shortcut = [tom_pairing(pairing, _SHORTCUT) for pairing in _WITH_ORDER_2]
    return [
        series(seed, domains[:2], exact, small),
        series(seed, domains[2:], exact, large),
        series(seed, domains[2:], shortcut, large),
    ]


def _shortcut_table(study: StudyRows) -> Table:
    cells = {(cell.config["domain"], *cell.agents): cell for cell in study.cells}
    measures = [MEASURES[key] for key in ("acceptance", "gain", "share_of_mediator", "rounds")]
    rows = []
    for name in _FOUR_BOARDS:
        for pairing in _WITH_ORDER_2:
            exact, short = (
                cells[CONDITIONS[name], *tom_pairing(pairing, way)] for way in ("", _SHORTCUT)
            )
            changes = (
                number(each.difference(short, exact)[0], each.percent, signed=True)
                for each in measures
            )
            rows.append([name, pairing, *changes])
    return Table(
        "What the shortcut costs",
        "Order 2 with the thesis's shortcut, less exact order 2, paired over the same series.",
        ["Condition", "Pairing", *(measure.title for measure in measures)],
        rows,
    )
