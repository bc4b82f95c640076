"""A study's report: one self-contained page, with each figure also as SVG and PDF."""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from accord.core.errors import InputError
from accord.core.files import read_bytes, write_text
from accord.rendering.figures import data_uri, styled, to_pdf, to_svg
from accord.rendering.pages import render_page
from accord.studies.reporting import charts, formats
from accord.studies.reporting.figure_files import replace_figures
from accord.studies.reporting.measures import MEASURES
from accord.studies.reporting.rows import StudyRows
from accord.studies.reporting.standings import standings
from accord.studies.reporting.summary import Condition

_MOST_FAILURES_SHOWN = 50
_IN_EVERY_REPORT = b"<summary>The study, run with Accord "


@dataclass(frozen=True)
class Table:
    """A section of text cells that comes before the report's own."""

    title: str
    note: str
    headers: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class Illustration:
    """A figure of an experiment's own."""

    name: str
    title: str
    draw: Callable[[], Figure]


def write_report(
    study: StudyRows,
    conditions: list[Condition],
    folder: Path,
    tables: Sequence[Table] = (),
    illustrations: Sequence[Illustration] = (),
) -> dict[str, Any]:
    """Returns the report's numbers and paths as JSON values."""
    page = folder / "report.html"
    if page.is_file() and _IN_EVERY_REPORT not in read_bytes(page, page.stat().st_size):
        raise InputError(f"{page} is not a study's report. Rename it, or give another --out.")
    drawn = charts.drawable(conditions)
    files = {}

    def saved(figure: Figure, name: str) -> str:
        svg = to_svg(figure)
        files.update({f"{name}.svg": svg, f"{name}.pdf": to_pdf(figure)})
        return data_uri(svg)

    with styled():
        pictures = {each.title: saved(each.draw(), each.name) for each in illustrations}
        images = {
            chart: [
                saved(figure, chart.name if number == 1 else f"{chart.name}-{number}")
                for number, figure in enumerate(charts.draw(chart, drawn), 1)
            ]
            for chart in charts.CHARTS
            if _has_data(chart, conditions)
        }
    failed = sum(failure.count for failure in study.failures)
    ranking = standings(study)
    html = render_page(
        "accord.studies.reporting",
        "report.html",
        study=study,
        spec=json.dumps(study.spec, indent=2, ensure_ascii=False),
        failed=failed,
        failures=study.failures[:_MOST_FAILURES_SHOWN],
        conditions=conditions,
        standings=ranking,
        undrawn=len(conditions) - len(drawn),
        pictures=pictures,
        images=images,
        tables=tables,
        measures=MEASURES,
        formats=formats,
    )
    paths = replace_figures(folder / "figures", files)
    return {
        "report": str(write_text(page, html)),
        "figures": list(map(str, paths)),
        "planned": study.planned,
        "trials": study.stored,
        "failed": failed,
        "standings": as_json(ranking),
        "conditions": as_json(conditions),
    }


def as_json(findings: Sequence[Any]) -> list[Any]:
    return [_without_nan(asdict(finding)) for finding in findings]


def _has_data(chart: charts.Chart, conditions: list[Condition]) -> bool:
    pairings = (pairing for condition in conditions for pairing in condition.pairings)
    return any(pairing.measures[key].estimate.n for pairing in pairings for key in chart.measures)


def _without_nan(value: Any) -> Any:
    if isinstance(value, list):
        return [_without_nan(item) for item in value]
    if isinstance(value, dict):
        return {key: _without_nan(item) for key, item in value.items()}
    return None if isinstance(value, float) and not math.isfinite(value) else value
