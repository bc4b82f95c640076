"""The HTML page of a negotiated day."""

from collections.abc import Sequence
from typing import Any

from matplotlib.figure import Figure

from accord.energy import plots, words
from accord.energy.comparison import LABELS
from accord.energy.day import Day
from accord.energy.totals import DayRecord
from accord.rendering.figures import data_uri, styled, to_svg
from accord.rendering.pages import render_page
from accord.rendering.words import printable

_WITH_NAMES = ("buildings", "findings", "moves", "notes")


def report_page(day: Day, records: Sequence[DayRecord], summary: dict[str, Any]) -> str:
    summary = summary | {key: list(map(printable, summary[key])) for key in _WITH_NAMES}
    with styled():
        drawn = _figures(day, records, summary["buildings"])
        figures = {name: data_uri(to_svg(figure)) for name, figure in drawn.items()}
    return render_page(
        "accord.energy",
        "report.html",
        figures=figures,
        terms=day.terms,
        heading=words.heading(summary),
        limit=words.limit(summary),
        posted_notices=any(each.table.notices is not None for each in day.trading.meetings),
        ways=LABELS,
        use_labels=plots.USE_LABELS,
        kwh=words.kwh,
        **summary,
    )


def _figures(day: Day, records: Sequence[DayRecord], names: list[str]) -> dict[str, Figure]:
    figures = {"hourly_load": plots.hourly_load(day, names)}
    if len(names) == 2:
        figures["allocations"] = plots.allocations(day, names)
    else:
        figures["unmet_by_period"] = plots.unmet_by_period(day, names)
    if len(records) > 1:
        figures["unmet_by_day"] = plots.unmet_by_day(records)
    if (opening := day.opening) and opening.result and day.terms.protocol == "pairwise":
        seated = [names[building] for building in opening.buildings]
        unit = "kWh" if day.terms.utility == "kwh" else "points"
        figures["offers_path"] = plots.offers_path(opening.result, seated, unit)
    return figures
