"""`accord list`."""

import json
import shutil
from collections.abc import Iterator
from textwrap import fill
from typing import Annotated, Any

import typer

from accord.cli import common

_WIDEST_COLUMN = 24


def list_names(
    matrix: Annotated[
        bool, typer.Option("--matrix", help="Show which negotiator plays which kind of domain.")
    ] = False,
    as_json: common.Json = False,
) -> None:
    """Show every domain, negotiator, game and protocol, with its parameters."""
    if matrix:
        _list_matrix(as_json)
        return
    from accord.api.names import DOMAINS, GAMES, NEGOTIATORS
    from accord.games.protocol import PROTOCOLS

    registries = (DOMAINS, NEGOTIATORS, GAMES, PROTOCOLS)
    catalogue = {f"{registry.noun}s": registry.catalogue() for registry in registries}
    if as_json:
        common.print_json({**catalogue, "players": catalogue["negotiators"]})
        return
    width = shutil.get_terminal_size().columns
    for kind, entries in catalogue.items():
        typer.secho(f"{kind.capitalize()}\n", bold=True, underline=True)
        for entry in entries:
            typer.secho(entry["name"], bold=True)
            print(*_described(entry, width), "", sep="\n")
    print("Write name:key=value,... or, for your own class, package.module:Class.")
    print("Add voice=candid, guarded or lying to any negotiator, and it listens and speaks.")


def _described(entry: dict[str, Any], width: int) -> Iterator[str]:
    """Plain text, since Rich takes a fifth of this command's time to lay out as many tables."""
    yield fill(entry["summary"], width, initial_indent="  ", subsequent_indent="  ")
    settings = [each["name"] + _default(each["default"]) for each in entry["parameters"]]
    column = max(map(len, settings), default=0)
    for setting, parameter in zip(settings, entry["parameters"], strict=True):
        start = f"    {setting:{min(column, _WIDEST_COLUMN)}}  "
        margin = " " * (min(column, _WIDEST_COLUMN) + 6)
        meaning = parameter["description"]
        yield fill(meaning, width, initial_indent=start, subsequent_indent=margin) or start.rstrip()


def _default(value: Any) -> str:
    return "" if value is None else "=" + (value if isinstance(value, str) else json.dumps(value))


def _list_matrix(as_json: bool) -> None:
    with common.console(stderr=True).status("Loading the domains"):
        from accord.conformance.matrix import grid, matrix

        found = matrix()
    if as_json:
        common.print_json(found)
        return
    out, shown = common.console(), grid(found)
    table = common.table(*shown.header)
    for row in shown.rows:
        table.add_row(*row)
    out.print(table, "")
    groups = (f"{column} stands for {', '.join(names)}." for column, names in shown.groups.items())
    legend = "Large: too many deals to list. Hidden: a role sees only its own goals."
    for line in (*shown.reasons, "", *groups, legend):
        common.print_indented(out, line, 0)
