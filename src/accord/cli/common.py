"""Options and output that the commands share."""

import csv
import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from textwrap import fill
from typing import TYPE_CHECKING, Annotated, Any

import typer

from accord.core.errors import InputError, StoppedError, quote
from accord.language.defaults import DEFAULT_MODEL

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table

Json = Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")]
Seed = Annotated[int, typer.Option(help="Fixes every random draw.")]
# An option takes a fixed number of values, so agents past the second arrive as arguments.
MoreAgents = Annotated[
    list[str] | None,
    typer.Argument(metavar="C", help="The third and later agents of --agents.", show_default=False),
]
Profiles = Annotated[
    str | None,
    typer.Option(
        metavar="A,B", help="Seat only these of an issue domain's profiles, by name or position."
    ),
]
Model = Annotated[
    str | None,
    typer.Option(
        metavar="M",
        help="hf:NAME runs here, and openai:NAME on the server at OPENAI_BASE_URL. "
        f"[default: {DEFAULT_MODEL}]",
    ),
]
Listener = Annotated[
    str | None,
    typer.Option(
        "--model", metavar="M", help="A language model that helps to understand what you type."
    ),
]
Rounds = Annotated[
    int | None, typer.Option(min=1, help="The most offers.", show_default="the domain's own")
]


def seated(agents: tuple[str, str] | None, more: list[str] | None) -> list[str]:
    if more and not agents:
        raise InputError(f"{quote(more[0])} is unexpected. Name agents after --agents.")
    return [*(agents or ()), *(more or ())]


def split(names: str | None) -> list[str] | None:
    return None if names is None else [name.strip() for name in names.split(",")]


def split_quoted(items: str | None) -> list[str] | None:
    """As a line of CSV, so that an item in double quotes may hold commas."""
    if items is None:
        return None
    fields = next(csv.reader([" ".join(items.split())], skipinitialspace=True))
    return [field.strip() for field in fields]


def usage_line(usage: Mapping[str, Any], cached: int = 0) -> str:
    parts = [f"Calls: {usage['calls']:,}" + f" ({cached:,} from the cache)" * bool(cached)]
    parts.append(f"Tokens: {usage['tokens']:,}")
    if usage["failures"]:
        parts.append(f"Replies that stayed unusable: {usage['failures']:,}")
    return f"{'. '.join(parts)}."


@contextmanager
def resumable(how: str) -> Iterator[None]:
    try:
        yield
    except StoppedError as error:
        error.add_note(how)
        raise
    except KeyboardInterrupt:
        print(f"Interrupted. {how}", file=sys.stderr)
        raise typer.Exit(130) from None


def console(*, stderr: bool = False) -> "Console":
    """Without markup, so that what users typed is shown as it is."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def table(*headers: str, numbers_from: int | None = None) -> "Table":
    from rich import box
    from rich.table import Table

    result = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, header in enumerate(headers):
        is_number = numbers_from is not None and index >= numbers_from
        result.add_column(header, justify="right" if is_number else "left", overflow="fold")
    return result


def print_json(document: dict[str, Any]) -> None:
    print(json.dumps(document))


def print_indented(out: "Console", text: str, indent: int, style: str | None = None) -> None:
    margin = " " * indent
    out.print(fill(text, out.width, initial_indent=margin, subsequent_indent=margin), style=style)
