"""`accord list`."""

import json

from rich.padding import Padding

from accord.cli import common


def list_names(as_json: common.Json = False) -> None:
    """Show every domain, negotiator, social game and player, with its parameters."""
    from accord.api.names import DOMAINS, GAMES, NEGOTIATORS, PLAYERS

    registries = (DOMAINS, NEGOTIATORS, GAMES, PLAYERS)
    catalogue = {f"{registry.noun}s": registry.catalogue() for registry in registries}
    if as_json:
        common.print_json(catalogue)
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
