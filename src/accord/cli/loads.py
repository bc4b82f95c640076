"""`accord loads`, and the options for reading load files."""

from pathlib import Path
from typing import Annotated, Any, get_args

import typer

from accord.cli import common
from accord.core.errors import InputError, quote


def option(metavar: str, text: str, default: str | bool = False) -> Any:
    return typer.Option(metavar=metavar, help=text, show_default=default)


Unit = Annotated[str | None, option("UNIT", "kW, kWh, W, ..., where a file does not say.")]
DateOrder = Annotated[str | None, option("dmy|mdy", "How to read 01/02.")]
Decimal = Annotated[str | None, option("point|comma", "How to read 1.234.")]
Stamps = Annotated[str | None, option("start|end", "Which end of its interval a time is.")]
Timezone = Annotated[str | None, option("ZONE", "The clock, such as Europe/Paris.")]
Gaps = Annotated[
    str | None, option("HOW", "skip, refuse, interpolate or zero missing readings.", "skip")
]
Sheet = Annotated[str | None, option("NAME", "Where a workbook has several with readings.")]
Column = Annotated[
    list[str] | None,
    option("NAME=ROLE", "What a column holds, such as total, export or ignore. Repeatable."),
]


def loads(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="Join one building's files with +: a.csv+b.csv."),
    ],
    plot: Annotated[Path | None, option("FILE", "Draw the loads, as .svg, .png or .pdf.")] = None,
    unit: Unit = None,
    date_order: DateOrder = None,
    decimal: Decimal = None,
    stamps: Stamps = None,
    timezone: Timezone = None,
    gaps: Gaps = None,
    sheet: Sheet = None,
    column: Column = None,
    as_json: common.Json = False,
) -> None:
    """Show how load files are read, and any readings that look wrong.

    The options from --unit to --sheet take one value for all files, or one for each: kW,kWh.
    """
    from accord.cli.energy_views import show_loads
    from accord.energy.buildings import as_entry, read_buildings
    from accord.energy.loads.summary import summarise

    options = reading(
        column,
        unit=unit,
        date_order=date_order,
        decimal=decimal,
        stamps=stamps,
        timezone=timezone,
        gaps=gaps,
        sheet=sheet,
    )
    found = read_buildings(list(map(as_entry, files)), options, timed=False)
    result: dict[str, Any] = {"buildings": [summarise(*each) for each in found.items()]}
    if plot is not None:
        from accord.energy.load_plot import plot_loads

        result["plot"] = str(plot_loads(found, plot))
    if as_json:
        common.print_json(result)
        return
    show_loads(result["buildings"])
    if plot is not None:
        print(f"\nPlot: {plot}")


def reading(
    columns: list[str] | None, **options: str | None
) -> list[dict[str, Any]] | dict[str, Any]:
    """The options for each file, or one set for all if none is a list."""
    given = {key: text for key, text in options.items() if text is not None}
    lists = {key: [value.strip() for value in text.split(",")] for key, text in given.items()}
    files = max(map(len, lists.values()), default=1)
    for key, values in lists.items():
        if len(values) not in (1, files):
            raise InputError(f"--{key.replace('_', '-')}: give one value, or one for each file.")
    roles = {"columns": dict(map(_assignment, columns))} if columns else {}
    each: list[dict[str, Any]] = [
        {key: value for key, values in lists.items() if (value := values[file % len(values)])}
        | roles
        for file in range(files)
    ]
    return each if len(each) > 1 else each[0]


def _assignment(text: str) -> tuple[str, str]:
    from accord.energy.loads.options import Role

    name, _, role = text.rpartition("=")
    if not name:
        raise InputError(f"--column: write NAME=ROLE, such as Lifts=other, not {quote(text)}.")
    if role.strip().lower() not in (roles := get_args(Role)):
        raise InputError(f"--column: {quote(role)} is no role. Choose from: {', '.join(roles)}.")
    return name, role
