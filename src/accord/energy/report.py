"""The HTML page of a shared connection."""

from collections.abc import Callable
from functools import partial
from typing import Any

from matplotlib.figure import Figure

from accord.energy import findings, plots, words
from accord.energy.comparison import LABELS
from accord.energy.day import Day
from accord.energy.totals import Totals
from accord.energy.verdict import Verdict
from accord.energy.what_if import other_limits
from accord.rendering.figures import data_uri, styled, to_svg
from accord.rendering.pages import render_page
from accord.rendering.words import printable


def report_page(verdict: Verdict, day: Day, totals: Totals, summary: dict[str, Any]) -> str:
    """`totals` are of the days that were added up, or of the day alone."""
    with styled():
        figures = {
            name: [data_uri(to_svg(draw(narrow=narrow))) for narrow in (False, True)]
            for name, draw in _figures(verdict, day).items()
        }
    return render_page(
        "accord.energy",
        "report.html",
        **summary,
        figures=figures,
        terms=day.terms,
        span=findings.span(totals.verdict),
        totals=totals,
        sharing=findings.sharing_sentences(totals, day),
        saving=findings.saving_sentence(verdict),
        limits=other_limits(verdict),
        at_peak_kw=verdict.campus.net_kw[:, verdict.checked][:, verdict.peak],
        is_worst=day.loads.number == verdict.days[verdict.worst] and verdict.count_days() > 1,
        posted_notices=any(each.table.notices is not None for each in day.trading.meetings),
        ways=LABELS,
        words=words,
        printable=printable,
    )


def _figures(verdict: Verdict, day: Day) -> dict[str, Callable[..., Figure]]:
    figures: dict[str, Callable[..., Figure]] = {
        "load_duration": partial(plots.load_duration, verdict),
        "one_day": partial(plots.one_day, day),
    }
    if verdict.count_days() > 1:
        figures["heat_map"] = partial(plots.heat_map, verdict)
    if (opening := day.opening) and opening.result and day.terms.protocol == "pairwise":
        seated = [day.loads.names[building] for building in opening.buildings]
        unit = "kWh" if day.terms.utility == "kwh" else "points"
        figures["offers_path"] = partial(plots.offers_path, opening.result, seated, unit)
    return figures
