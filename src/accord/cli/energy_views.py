"""A schedule in the terminal."""

from collections.abc import Iterable
from typing import Any

from rich.console import Console
from rich.padding import Padding

from accord.cli import common
from accord.energy import words
from accord.energy.comparison import LABELS
from accord.rendering.words import printable


def show(summary: dict[str, Any]) -> None:
    out = common.console()
    out.print(printable(f"{words.heading(summary)}, at {words.limit(summary)}"), style="bold")
    for note in summary["notes"]:
        common.print_indented(out, printable(note), 2, "dim")
    if len(summary["buildings"]) == 2:
        for building in (0, 1):
            _show_periods(out, summary, building)
    else:
        _show_buildings(out, summary)
    _show_comparison(out, summary)
    out.print("", *map(printable, summary["findings"]), sep="\n")


def _show_periods(out: Console, summary: dict[str, Any], building: int) -> None:
    table = common.table("kWh", "demand", "right", "allocation", *summary["uses"], numbers_from=1)
    for index, period in enumerate(summary["periods"]):
        amounts = (
            sum(summary["demand_kwh"][building][index]),
            summary["rights_kwh"][building][index],
            summary["allocation_kwh"][building][index],
            *summary["served_kwh"][building][index],
        )
        table.add_row(printable(period["name"]), *_cells(amounts))
    before, after = (summary["unmet_kwh"][when][building] for when in ("before", "after"))
    out.print(
        f"\n{printable(summary['buildings'][building])}: unmet {before:,.1f} kWh before, "
        f"{after:,.1f} after; settlement {summary['settlement_kwh'][building]:+z,.1f}",
        style="bold",
    )
    out.print(Padding.indent(table, 2))


def _show_buildings(out: Console, summary: dict[str, Any]) -> None:
    headers = ("demand", "right", "unmet\nbefore", "unmet\nafter", "settlement")
    table = common.table("kWh in the day", *headers, numbers_from=1)
    for building, name in enumerate(summary["buildings"]):
        amounts = (
            sum(map(sum, summary["demand_kwh"][building])),
            sum(summary["rights_kwh"][building]),
            summary["unmet_kwh"]["before"][building],
            summary["unmet_kwh"]["after"][building],
            summary["settlement_kwh"][building],
        )
        table.add_row(printable(name), *_cells(amounts))
    out.print("", Padding.indent(table, 2))


def _show_comparison(out: Console, summary: dict[str, Any]) -> None:
    spans = {summary["day"]: summary["comparison"]}
    if totals := summary["all_days"]:
        spans[words.count(totals["days"], "day")] = totals["comparison"]
    headers = (header for span in spans for header in (f"unmet kWh\n{span}", "worse\noff"))
    table = common.table("", *headers, numbers_from=1)
    for way, label in LABELS.items():
        cells = []
        for entry in (comparison[way] for comparison in spans.values()):
            cells += [*_cells([entry["unmet_kwh"]]), str(entry["buildings_worse_off"])]
        table.add_row(label, *cells)
    out.print("", Padding.indent(table, 2))


def _cells(amounts: Iterable[float]) -> list[str]:
    return [f"{amount:z,.1f}" for amount in amounts]
