"""The `accord` command."""

import io
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from accord._version import __version__
from accord.cli import (
    analyze,
    arguing,
    asking,
    beliefs,
    dialogue,
    energy,
    gdl,
    listing,
    loads,
    negotiate,
    serve,
    society,
    studies,
)
from accord.cli.limits import limited
from accord.cli.output import checked_stdout
from accord.core.errors import AccordError, InputError, StoppedError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.command("demo")(energy.demo)
app.command("energy")(limited(energy.energy))
app.command("loads")(loads.loads)
app.command("negotiate")(limited(negotiate.negotiate))
app.command("analyze")(analyze.analyze)
app.command("queue-stack")(limited(arguing.queue_stack))
app.command("interpret")(arguing.interpret)
app.command("ask")(limited(asking.ask))
app.command("evaluate")(limited(asking.evaluate))
app.command("society")(limited(society.society))
app.command("prompts")(asking.prompts)
app.command("beliefs")(beliefs.beliefs)
app.command("run")(limited(studies.run))
app.command("report")(studies.report)
app.command("export")(studies.export)
app.command("reproduce")(limited(studies.reproduce))
app.command("serve")(serve.serve)
app.command("list")(listing.list_names)
app.add_typer(gdl.app, name="gdl")
app.add_typer(dialogue.app, name="dialogue")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"accord {__version__}")
        raise typer.Exit


@app.callback()
def _accord(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Agents that negotiate and reason about other minds. Start with: accord demo"""


def main(arguments: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe on Windows, or an ASCII locale, cannot hold every name.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with checked_stdout():
            app(args=arguments, prog_name="accord")
    except AccordError as error:
        print("Error:", error, *getattr(error, "__notes__", ()), file=sys.stderr)
        sys.exit(
            2 if isinstance(error, InputError) else 3 if isinstance(error, StoppedError) else 1
        )
