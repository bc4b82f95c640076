"""A schedule, and how load files were read, in the terminal."""

from collections.abc import Iterable
from typing import Any

from rich.console import Console
from rich.padding import Padding

from accord.cli import common
from accord.energy.comparison import LABELS
from accord.energy.words import count, kw, kwh
from accord.rendering.words import printable


def show(summary: dict[str, Any]) -> None:
    out, verdict, suspect = common.console(), summary["verdict"], summary["suspect_readings"]
    out.print(verdict["sentences"][0], style="bold" if verdict["fits"] else "bold red")
    _lines(out, verdict["sentences"][1:])
    _lines(out, suspect, "yellow")
    span = summary["all_days"] or summary
    days = span.get("days", 1)
    out.print(f"\n{printable(summary['title'])}, over {count(days, 'day')}", style="bold")
    _lines(out, summary["findings"][len(verdict["sentences"]) + len(suspect) :])
    _show_buildings(out, summary["buildings"], span)
    _show_comparison(out, summary)
    out.print("\nHow the files were read", style="bold")
    _lines(out, summary["notes"], "dim")


def show_loads(buildings: list[dict[str, Any]]) -> None:
    out = common.console()
    for number, each in enumerate(buildings):
        span = f"{printable(each['name'])}: {each['from']} to {each['to']}"
        out.print("\n" * bool(number) + span, style="bold")
        drawn = kwh(each["import_kwh" if each["export_kwh"] else "net_kwh"])
        facts = [f"Draws {drawn}, with a peak of {kw(each['peak_kw'])} at {each['peak_at']}."]
        if each["export_kwh"]:
            facts += [
                f"Exports {kwh(each['export_kwh'])}, with a peak of {kw(each['peak_export_kw'])}.",
                f"Net: {kwh(each['net_kwh'])}.",
            ]
        if each["missing_hours"]:
            facts.append(f"Readings are missing for {each['missing_hours']:,.6g} h.")
        _lines(out, facts)
        question = [f"Open: {each['open_question']}"] * bool(each["open_question"])
        _lines(out, each["suspect_readings"] + question, "yellow")
        _lines(out, each["notes"], "dim")


def _lines(out: Console, sentences: Iterable[str], style: str | None = None) -> None:
    for sentence in sentences:
        common.print_indented(out, printable(sentence), 2, style)


def _show_buildings(out: Console, names: list[str], span: dict[str, Any]) -> None:
    columns = {
        "own peak\nkW": span["own_peaks_kw"],
        "unmet on its\nshare, kWh": span["unmet_kwh"]["before"],
        "unmet after\nsharing, kWh": span["unmet_kwh"]["after"],
        "credit for\nlending, kWh": span["settlement_kwh"],
    }
    table = common.table("", *columns, numbers_from=1)
    for name, *amounts in zip(names, *columns.values(), strict=True):
        table.add_row(printable(name), *_cells(amounts))
    out.print("", Padding.indent(table, 2))


def _show_comparison(out: Console, summary: dict[str, Any]) -> None:
    spans = {summary["day"]: summary["comparison"]}
    if (totals := summary["all_days"]) and [each["day"] for each in totals["by_day"]] != [*spans]:
        spans[count(totals["days"], "day")] = totals["comparison"]
    headers = (header for span in spans for header in (f"unmet kWh\n{span}", "worse\noff"))
    table = common.table("", *headers, numbers_from=1)
    for way, label in LABELS.items():
        if way == "negotiated" and not (totals or summary)["negotiations"]:
            continue
        cells = []
        for entry in (comparison[way] for comparison in spans.values()):
            cells += [*_cells([entry["unmet_kwh"]]), str(entry["buildings_worse_off"])]
        table.add_row(label, *cells)
    out.print("", Padding.indent(table, 2))


def _cells(amounts: Iterable[float]) -> list[str]:
    return [f"{amount:z,.1f}" for amount in amounts]
