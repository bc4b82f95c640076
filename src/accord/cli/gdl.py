"""`accord gdl`."""

import typer

from accord.cli import gdl_convert, gdl_play, gdl_search
from accord.cli.limits import limited

app = typer.Typer(no_args_is_help=True, help="Check, play, solve, explore and write GDL games.")
app.command("check")(gdl_play.check)
app.command("play")(limited(gdl_play.play))
app.command("solve")(gdl_search.solve)
app.command("explore")(gdl_search.explore)
app.command("convert")(gdl_convert.convert)
