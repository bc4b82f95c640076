"""`accord gdl`, with its commands `check` and `play`."""

import typer

app = typer.Typer(no_args_is_help=True, help="Check, play, solve and write games in GDL.")
