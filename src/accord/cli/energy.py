"""`accord energy` and `accord demo`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from accord.cli import common, limits
from accord.core.errors import InputError, quote

_EXAMPLE = Path(__file__).parents[1] / "energy" / "example"
_EXAMPLE_LIMIT_KW = 125

_Out = Annotated[Path, typer.Option(metavar="DIR", help="Where the CSV and the page go.")]


def _option(metavar: str, text: str, default: str | bool = False) -> Any:
    return typer.Option(metavar=metavar, help=text, show_default=default)


def energy(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="A.csv B.csv ... | CAMPUS.toml",
            help="A load file for each building, or a scenario file that names them.",
        ),
    ],
    limit_kw: Annotated[
        str | None, _option("KW", "The connection's limit, or one per period: 90,80,...")
    ] = None,
    day: Annotated[str | None, _option("MM-DD", "Or YYYY-MM-DD.", "the most unmet demand")] = None,
    days: Annotated[
        str | None, _option("FIRST..LAST", "Also negotiate these days, and add them up.")
    ] = None,
    all_days: Annotated[
        bool, typer.Option("--all-days", help="The same for every day in the files.")
    ] = False,
    out: _Out = Path("accord-energy"),
    names: Annotated[tuple[str, str] | None, _option("A B", "Two buildings' names.")] = None,
    agent: Annotated[
        str | None, _option("SPEC", "Every building's negotiator.", "tom:order=2,shortcut=true")
    ] = None,
    agents: Annotated[
        tuple[str, str] | None, _option("A B", "A negotiator for each of two buildings.")
    ] = None,
    protocol: Annotated[
        str | None, _option("pairwise|one-shot", "How buildings meet.", "pairwise")
    ] = None,
    trading_rounds: Annotated[
        int | None, _option("N", "The most rounds of meetings in a day.", "2000")
    ] = None,
    shares: Annotated[
        str | None, _option("A,B,...", "Standing rights, such as 60,40.", "equal")
    ] = None,
    main_use: Annotated[
        str | None, _option("USE[,...]", "Served first; counts double.", "hvac")
    ] = None,
    periods: Annotated[
        str | None, _option("NAME=HH-HH,...", "Parts of the day, or hourly.", "four of six hours")
    ] = None,
    chip_kwh: Annotated[
        str | None, _option("KWH", "The unit of trade.", "sized for each meeting")
    ] = None,
    max_chips: Annotated[
        int | None, _option("N", "The most chips that a deal moves in a period.", "4")
    ] = None,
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
    jobs: Annotated[
        int | None, _option("N", "The most processes for a range of days.", "one per core")
    ] = None,
    rounds: common.Rounds = None,
    seed: common.Seed = 0,
    as_json: common.Json = False,
) -> None:
    """Share a grid connection between 2 to 50 buildings.

    The options from --unit to --gaps take one value for all files, or one for each: kW,kWh.
    Options override a scenario file.
    """
    if agent and agents:
        raise InputError("Give --agent or --agents, not both.")
    settings = _given(
        agents=agent or agents,
        protocol=protocol,
        trading_rounds=trading_rounds,
        days=days,
        jobs=jobs,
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
    columns = {"columns": _columns(column)} if column else {}
    each = [{**own, **columns} for own in _for_each_file(options)]
    reading = each if len(each) > 1 else each[0]
    settings |= {"day": day, "all_days": all_days, "names": names, "rounds": rounds, "seed": seed}
    _run(files, limit_kw, out, as_json, reading=reading, **settings)


def demo(
    out: _Out = Path("accord-demo"), seed: common.Seed = 0, as_json: common.Json = False
) -> None:
    """Share a connection between two made-up buildings."""
    files = [_EXAMPLE / "bakery.csv", _EXAMPLE / "sports-hall.csv"]
    _run(files, _EXAMPLE_LIMIT_KW, out, as_json, all_days=True, seed=seed)


def _run(
    files: list[Path], limit_kw: str | float | None, out: Path, as_json: bool, **options: Any
) -> None:
    with common.console(stderr=True).status("Negotiating (the first run also compiles)"):
        from accord.cli.energy_views import show
        from accord.energy import share
        from accord.energy.sheets import ALLOCATIONS

        schedule = share(files, limit_kw, **options)
    limits.end_if_dry(as_json)
    with common.console(stderr=True).status("Writing"):
        table, page = schedule.write(out)
    summary = schedule.to_dict()
    daily = table.with_name(ALLOCATIONS)
    if as_json:
        paths = {"csv": str(table), "allocations_csv": str(daily), "report": str(page)}
        common.print_json({**summary, **paths})
        return
    show(summary)
    print(f"\nSchedule: {table}\nEach day: {daily}\nReport:   {page}")


def _given(**options: Any) -> dict[str, Any]:
    return {key: value for key, value in options.items() if value is not None}


def _for_each_file(options: dict[str, str]) -> list[dict[str, str]]:
    """One set of options if none is a list."""
    lists = {key: [value.strip() for value in text.split(",")] for key, text in options.items()}
    files = max(map(len, lists.values()), default=1)
    for key, values in lists.items():
        if len(values) not in (1, files):
            raise InputError(f"--{key.replace('_', '-')}: give one value, or one for each file.")
    return [
        {key: value for key, values in lists.items() if (value := values[file % len(values)])}
        for file in range(files)
    ]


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
