"""A presentation's panels in the terminal, each drawn by its type."""

from collections.abc import Callable, Mapping
from typing import Any

from rich.columns import Columns
from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from accord.cli import common
from accord.core.presentation import Panel, in_words
from accord.rendering.words import printable

_TILE_COLOURS = (167, 75, 71, 179, 140, 208, 80, 218, 137, 248)

_Data = Mapping[str, Any]


def show_panel(out: Console, panel: Panel) -> None:
    out.print()
    out.print(printable(panel.title), style="bold")
    if panel.type in _WIDGETS:
        _WIDGETS[panel.type](out, panel.to_dict())
    else:
        out.print(f"A terminal cannot draw a panel of the type {printable(panel.type)}.")


def show_colours(out: Console, boards: _Data) -> None:
    out.print("Colours:", ", ".join(f"{n} {name}" for n, name in enumerate(boards["colours"])))


def show_trails(out: Console, boards: _Data) -> None:
    for seat, own in enumerate(boards["seats"]):
        left = sum(own["hand"]) - sum(len(trail["tiles"]) for trail in own["trails"])
        out.print(f"\nSeat {seat} walks from (*) over the [marked] tiles. Chips left: {left}.")
        drawn = [_board(boards, trail) for trail in own["trails"]]
        out.print(Padding.indent(Columns(drawn, padding=(0, 3)), 2))


def _board(boards: _Data, trail: _Data) -> Text:
    name, board = boards["names"][trail["board"]], boards["boards"][trail["board"]]
    text = Text(f"{name} {trail['points']:+}{' done' if trail['complete'] else ''}")
    for row, digits in enumerate(board):
        text.append("\n")
        for column, digit in enumerate(digits):
            style = f"color({_TILE_COLOURS[int(digit)]})"
            if row == column == len(board) // 2:
                text.append("(*)", "bold")
            elif [row, column] in trail["tiles"]:
                text.append(f"[{digit}]", f"bold reverse {style}")
            else:
                text.append(f" {digit} ", style)
    return text


def _boards(out: Console, data: _Data) -> None:
    show_colours(out, data)
    show_trails(out, data)


def _table(out: Console, data: _Data) -> None:
    table = common.table(*(printable(str(header)) for header in data["headers"]))
    for row in data["rows"]:
        table.add_row(*("" if cell is None else printable(in_words(cell)) for cell in row))
    out.print(table)


def _text(out: Console, data: _Data) -> None:
    for paragraph in data["paragraphs"]:
        out.print(printable(paragraph))


_WIDGETS: dict[str, Callable[[Console, _Data], None]] = {
    "boards": _boards,
    "table": _table,
    "text": _text,
}
