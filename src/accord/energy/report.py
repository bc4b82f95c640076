"""The HTML page of a negotiated day."""

from typing import Any

from accord.energy import plots, words
from accord.energy.day import Day
from accord.rendering.figures import data_uri, styled, to_svg
from accord.rendering.pages import render_page


def report_page(day: Day, summary: dict[str, Any]) -> str:
    with styled():
        figures = {
            draw.__name__: data_uri(to_svg(draw(day, summary["buildings"])))
            for draw in (plots.hourly_load, plots.allocations, plots.offers_path)
        }
    return render_page(
        "accord.energy",
        "report.html",
        figures=figures,
        terms=day.connection.terms,
        use_labels=plots.USE_LABELS,
        kwh=words.kwh,
        **summary,
    )
