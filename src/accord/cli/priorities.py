"""`accord dialogue priorities`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from accord.cli import common
from accord.core.errors import InputError, check_choice
from accord.core.extras import require
from accord.rendering.words import printable

if TYPE_CHECKING:
    from accord.dialogue.dialogues import Dialogue
    from accord.dialogue.priorities import Priorities


def priorities(
    checkpoint: Annotated[
        Path, typer.Argument(help="The --out folder of a hybrid or continuous ranker's training.")
    ],
    data: Annotated[
        str, typer.Option(metavar="SOURCE", help="casino, or a file or folder of dialogues.")
    ],
    split: Annotated[str, typer.Option(metavar="NAME", help="The split to take it from.")] = "test",
    dialogue: Annotated[
        int, typer.Option(metavar="N", min=0, help="The dialogue's position in the split, from 0.")
    ] = 0,
    seat: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Who listens.", show_default="the first character"),
    ] = None,
    words_alone: Annotated[
        bool, typer.Option("--words-alone", help="Read only what the partner said.")
    ] = False,
    prior: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the last belief as a prior for bayes."),
    ] = None,
    as_json: common.Json = False,
) -> None:
    """Follow the belief about a partner's priorities through a dialogue."""
    with common.console(stderr=True).status("Reading"):
        chosen = _dialogue(data, split, dialogue)
        require("torch", extra="neural")
        from accord.dialogue.neural.ranker import load_ranker
        from accord.dialogue.priorities import infer_priorities

        found = infer_priorities(load_ranker(checkpoint), chosen, seat, words_alone=words_alone)
    command = None
    if prior is not None:
        found.write_prior(prior)
        command = _command(found, prior)
    if as_json:
        common.print_json({**found.to_dict(), "prior": prior and str(prior), "command": command})
        return
    _show(found)
    # Not through Rich, which would break the command into lines.
    if command:
        print(printable(f"Prior: {prior}. Negotiate with it:"), printable(command), sep="\n")
    elif found.domain:
        print("Add --prior prior.json to keep this belief, and then negotiate with it:")
        print(_command(found, Path("prior.json")))


def _dialogue(source: str, split: str, number: int) -> "Dialogue":
    from accord.dialogue.data.corpora import read_corpus

    splits = read_corpus(source).splits
    check_choice("split", split, [name for name, dialogues in splits.items() if dialogues])
    if number >= (count := len(splits[split])):
        raise InputError(
            f"{source}: the split {split} has dialogues 0 to {count - 1}, not {number}. "
            "Change --dialogue or --split."
        )
    return splits[split][number]


def _command(found: "Priorities", prior: Path) -> str:
    agents = [f"bayes:prior={prior}"]
    agents.insert(found.partner_seat, "boulware")
    return shlex.join(["accord", "negotiate", str(found.domain), "--agents", *agents])


def _show(found: "Priorities") -> None:
    out = common.console()
    out.print(printable(f"What {found.seat} believes that {found.partner} needs"), style="bold")
    table = common.table("#", "Turn", "Likeliest order", "Chance", numbers_from=3)
    table.columns[2].no_wrap = True
    if found.truth:
        table.add_column("Of the truth", justify="right")
    said = ["(before anyone speaks)", *(f"{turn.speaker}: {turn.text}" for turn in found.turns)]
    for step, (text, chances) in enumerate(zip(said, found.beliefs, strict=True)):
        likeliest = found.orders[chances.index(max(chances))]
        row = [str(step or ""), printable(text), _named(likeliest), f"{max(chances):.0%}"]
        if found.truth:
            row.append(f"{chances[found.orders.index(found.truth)]:.0%}")
        table.add_row(*row)
    out.print(table, "")
    last = common.table("Order, most needed first", "Chance at the end", numbers_from=1)
    for chance, order in sorted(zip(found.beliefs[-1], found.orders, strict=True), reverse=True):
        last.add_row(_named(order) + " (the truth)" * (order == found.truth), f"{chance:.0%}")
    out.print(last, "")


def _named(order: tuple[str, ...]) -> str:
    return printable(" > ".join(order))
