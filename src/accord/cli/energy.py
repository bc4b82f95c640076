"""`accord energy` and `accord demo`."""

from pathlib import Path
from typing import Annotated, Any

import typer
from rich.padding import Padding

from accord.cli import common, limits
from accord.core.errors import InputError, quote

_EXAMPLE = Path(__file__).parents[1] / "energy" / "example"
_EXAMPLE_LIMIT_KW = 125

_Out = Annotated[Path, typer.Option(metavar="DIR", help="Where the CSV and the page go.")]


def _option(metavar: str, text: str, default: str | bool = False) -> Any:
    return typer.Option(metavar=metavar, help=text, show_default=default)


def energy(
    files: Annotated[
        list[Path], typer.Argument(metavar="A.csv B.csv", help="A load file for each building.")
    ],
    limit_kw: Annotated[str, _option("KW", "The connection's limit, or one per period: 90,80,...")],
    day: Annotated[str | None, _option("MM-DD", "Or YYYY-MM-DD.", "the most unmet demand")] = None,
    all_days: Annotated[
        bool, typer.Option("--all-days", help="Also negotiate every day, and add them up.")
    ] = False,
    out: _Out = Path("accord-energy"),
    names: Annotated[tuple[str, str] | None, _option("A B", "The buildings' names.")] = None,
    agents: Annotated[
        tuple[str, str] | None, _option("A B", "Their negotiators.", "tom:order=1 for both")
    ] = None,
    shares: Annotated[
        str | None, _option("A,B", "Standing rights, such as 60,40.", "equal")
    ] = None,
    main_use: Annotated[
        str | None, _option("USE[,USE]", "Served first; counts double.", "hvac")
    ] = None,
    periods: Annotated[
        str | None, _option("NAME=HH-HH,...", "Parts of the day.", "four of six hours")
    ] = None,
    chip_kwh: Annotated[
        str | None, _option("KWH", "The unit of trade.", "4% of the smaller share")
    ] = None,
    max_chips: Annotated[int | None, _option("N", "The most chips moved in a period.", "4")] = None,
    credit: Annotated[float | None, _option("X", "Paid per net kWh handed over.", "0.1")] = None,
    shiftable: Annotated[
        str | None, _option("USE=SHARE,...", "Load that can run in another period.", "none")
    ] = None,
    shift_discount: Annotated[float | None, _option("X", "Lost per shifted kWh.", "0.25")] = None,
    utility: Annotated[
        str | None, _option("kwh|points", "How buildings rate deals.", "kwh")
    ] = None,
    unit: Annotated[
        str | None, _option("UNIT", "kW, kWh, W, ..., where a file does not say.")
    ] = None,
    date_order: Annotated[str | None, _option("dmy|mdy", "How to read 01/02.")] = None,
    decimal: Annotated[str | None, _option("point|comma", "How to read 1.234.")] = None,
    stamps: Annotated[
        str | None, _option("start|end", "Which end of its interval a time is.")
    ] = None,
    timezone: Annotated[str | None, _option("ZONE", "The clock, such as Europe/Paris.")] = None,
    gaps: Annotated[
        str | None, _option("HOW", "refuse, interpolate or zero missing readings.", "refuse")
    ] = None,
    column: Annotated[
        list[str] | None, _option("NAME=USE", "A column's use, or total or ignore. Repeatable.")
    ] = None,
    rounds: common.Rounds = None,
    seed: common.Seed = 0,
    as_json: common.Json = False,
) -> None:
    """Share a grid connection between two buildings.

    The options from --unit to --gaps take one value for both files, or one for each: kW,kWh.
    """
    settings = _given(
        agents=agents,
        shares=shares,
        main_use=main_use,
        periods=periods,
        chip_kwh=chip_kwh,
        max_chips=max_chips,
        credit=credit,
        shiftable=shiftable,
        shift_discount=shift_discount,
        utility=utility,
    )
    options = _given(
        unit=unit,
        date_order=date_order,
        decimal=decimal,
        stamps=stamps,
        timezone=timezone,
        gaps=gaps,
    )
    reading = [{**each, "columns": _columns(column or [])} for each in _for_each_file(options)]
    settings |= {"day": day, "all_days": all_days, "names": names, "rounds": rounds, "seed": seed}
    _run(files, limit_kw, out, as_json, reading=reading, **settings)


def demo(
    out: _Out = Path("accord-demo"), seed: common.Seed = 0, as_json: common.Json = False
) -> None:
    """Share a connection between two made-up buildings."""
    files = [_EXAMPLE / "bakery.csv", _EXAMPLE / "sports-hall.csv"]
    _run(files, _EXAMPLE_LIMIT_KW, out, as_json, all_days=True, seed=seed)


def _run(
    files: list[Path], limit_kw: str | float, out: Path, as_json: bool, **options: Any
) -> None:
    with common.console(stderr=True).status("Negotiating (the first run also compiles)"):
        from accord.energy import share

        schedule = share(files, limit_kw, **options)
    limits.end_if_dry(as_json)
    with common.console(stderr=True).status("Writing"):
        table, page = schedule.write(out)
    summary = schedule.to_dict()
    if as_json:
        common.print_json({**summary, "csv": str(table), "report": str(page)})
        return
    _show(summary)
    print(f"\nSchedule: {table}\nReport:   {page}")


def _show(summary: dict[str, Any]) -> None:
    out = common.console()
    caps = [f"{period['limit_kw']:g}" for period in summary["periods"]]
    limit = " / ".join(caps if len(set(caps)) > 1 else caps[:1])
    out.print(
        f"{' and '.join(summary['buildings'])} on {summary['day']}, at {limit} kW", style="bold"
    )
    for note in summary["notes"]:
        common.print_indented(out, note, 2, "dim")
    for seat, name in enumerate(summary["buildings"]):
        table = common.table(
            "kWh", "demand", "right", "allocation", *summary["uses"], numbers_from=1
        )
        for index, period in enumerate(summary["periods"]):
            amounts = (
                sum(summary["demand_kwh"][seat][index]),
                summary["rights_kwh"][seat][index],
                summary["allocation_kwh"][seat][index],
                *summary["served_kwh"][seat][index],
            )
            table.add_row(period["name"], *(f"{amount:z,.1f}" for amount in amounts))
        before, after = (summary["unmet_kwh"][when][seat] for when in ("before", "after"))
        out.print(
            f"\n{name}: unmet {before:,.1f} kWh before, {after:,.1f} after; "
            f"settlement {summary['settlement_kwh'][seat]:+z,.1f}",
            style="bold",
        )
        out.print(Padding.indent(table, 2))
    out.print("", *summary["findings"], sep="\n")


def _given(**options: Any) -> dict[str, Any]:
    return {key: value for key, value in options.items() if value is not None}


def _for_each_file(options: dict[str, str]) -> list[dict[str, str]]:
    first, second = {}, {}
    for key, text in options.items():
        values = [value.strip() for value in text.split(",")]
        if len(values) > 2:
            raise InputError(f"--{key.replace('_', '-')}: give one value, or one for each file.")
        first[key], second[key] = values[0], values[-1]
    return [{key: value for key, value in each.items() if value} for each in (first, second)]


def _columns(assignments: list[str]) -> dict[str, str]:
    columns = {}
    for assignment in assignments:
        name, _, use = assignment.rpartition("=")
        if not name:
            raise InputError(
                f"--column: write NAME=USE, such as Lifts=other, not {quote(assignment)}."
            )
        columns[name] = use
    return columns
