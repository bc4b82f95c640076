"""`accord list`."""

import json
from typing import Annotated

import typer
from rich.padding import Padding

from accord.cli import common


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
    out = common.console()
    for kind, entries in catalogue.items():
        out.print(f"{kind.capitalize()}\n", style="bold underline")
        for entry in entries:
            out.print(entry["name"], style="bold")
            common.print_indented(out, entry["summary"], 2)
            table = common.table("Parameter", "Default", "Meaning")
            for parameter in entry["parameters"]:
                default = parameter["default"]
                shown = "" if default is None else json.dumps(default).strip('"')
                table.add_row(parameter["name"], shown, parameter["description"])
            out.print(Padding.indent(table if table.rows else "No parameters.", 2), "")
    out.print("Write name:key=value,... or, for your own class, package.module:Class.")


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
