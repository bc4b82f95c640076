"""The `accord` command."""

import atexit
import gc
import io
import sys
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Annotated

import typer

from accord._version import __version__
from accord.cli.limits import limited
from accord.cli.output import checked_stdout
from accord.core.compiling import before_compiling
from accord.core.errors import AccordError, InputError, StoppedError
from accord.core.origins import foreign_modules

COMMANDS = {
    "demo": "energy:demo",
    "energy": "energy:energy",
    "loads": "loads:loads",
    "negotiate": "negotiate:negotiate",
    "play": "play:play",
    "chat": "chat:chat",
    "analyze": "analyze:analyze",
    "queue-stack": "arguing:queue_stack",
    "interpret": "arguing:interpret",
    "ask": "asking:ask",
    "evaluate": "asking:evaluate",
    "society": "society:society",
    "prompts": "asking:prompts",
    "beliefs": "beliefs:beliefs",
    "run": "studies:run",
    "report": "studies:report",
    "export": "studies:export",
    "reproduce": "studies:reproduce",
    "serve": "serve:serve",
    "list": "listing:list_names",
    "gdl": "gdl:app",
    "dialogue": "dialogue:app",
}
"""Each one's module in this package, and its function or group of commands."""
_CALL_MODELS = {
    "energy", "negotiate", "play", "chat", "queue-stack", "ask", "evaluate", "society", "run",
    "reproduce", "beliefs",
}  # fmt: skip


def application(names: Iterable[str] = COMMANDS) -> typer.Typer:
    """With only these commands, so that the others' modules are not imported."""
    app = typer.Typer(
        callback=_accord,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for name in names:
        module, _, attribute = COMMANDS[name].partition(":")
        command = getattr(import_module(f"accord.cli.{module}"), attribute)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(limited(command) if name in _CALL_MODELS else command)
    return app


def _show_version(asked: bool) -> None:
    if asked:
        print(f"accord {__version__}")
        raise typer.Exit


def _accord(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Agents that negotiate and reason about other minds. Start with: accord demo"""


def main(arguments: Sequence[str] | None = None) -> None:
    """Without arguments it is the process's own command, and sets the process up."""
    if arguments is None:
        _shorten_collections()
        before_compiling.append(_say_compiling)
    first = (sys.argv[1:] if arguments is None else arguments)[:1]
    app = application(COMMANDS.keys() & first or COMMANDS)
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


def _shorten_collections() -> None:
    """Imports make 300,000 lasting objects, and walking them is a third of a short command."""
    gc.set_threshold(500_000)  # Until the first, by which time the imports are over.
    gc.callbacks.append(lambda phase, details: gc.set_threshold(50_000))

    @atexit.register
    def skip_the_last() -> None:
        if not foreign_modules:  # Others' code may count on it to flush a file.
            gc.freeze()


def _say_compiling(is_kept: bool) -> None:
    before_compiling.remove(_say_compiling)
    how_often = (
        "It is kept, so this happens only once."
        if is_kept
        else "To do it only once, set NUMBA_CACHE_DIR to a folder that you can write."
    )
    print(f"Compiling the code that this needs, which takes a while. {how_often}", file=sys.stderr)
