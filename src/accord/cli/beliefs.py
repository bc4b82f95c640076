"""`accord beliefs`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from accord.cli import common, limits
from accord.core.errors import InputError
from accord.rendering.words import printable

if TYPE_CHECKING:
    from accord.dialogue.beliefs.answering import Belief
    from accord.dialogue.graph import Edge

_LONGEST_QUOTE = 300


def beliefs(
    story: Annotated[
        Path, typer.Argument(help="A text file in which people enter, leave, move things and tell.")
    ],
    ask: Annotated[
        str,
        typer.Option(
            metavar="QUESTION", help='Such as "Where does Anne think Sally thinks the key is?"'
        ),
    ],
    model: Annotated[
        str | None,
        typer.Option(
            metavar="M",
            help="A language model to restate the sentences that are not read: default, hf:NAME "
            "or openai:NAME.",
        ),
    ] = None,
    as_json: common.Json = False,
) -> None:
    """Work out who believes what in a story, to any depth."""
    from accord.dialogue.beliefs.answering import infer_belief

    try:
        belief = infer_belief(story, ask, model=model)
    except InputError:
        if limits.spent()["calls"]:  # What a dry run's placeholders lead to is no refusal.
            limits.end_if_dry(as_json)
        raise
    limits.end_if_dry(as_json)
    limits.show_spent()
    for line, text, reason in belief.unread:
        shown = text[:_LONGEST_QUOTE] + "..." * (len(text) > _LONGEST_QUOTE)
        print(printable(f"{story}, line {line}: not read, as {reason}: {shown}"), file=sys.stderr)
    if as_json:
        common.print_json(belief.to_dict())
    else:
        _show(belief)


def _show(belief: "Belief") -> None:
    out = common.console()
    nobody = f"{belief.chain[0]} does not know" if belief.chain else "the story does not say"
    out.print(printable(f"Answer: {belief.answer or nobody}"), style="bold")
    if belief.unread:
        out.print(f"The sentences that were not read ({len(belief.unread)}) cannot change it.")
    if belief.restated:
        restated = common.table("Line", "Sentence", "As the model restated it")
        for line, text, events in belief.restated:
            stated = "\n".join(map(printable, events)) or "(no event)"
            restated.add_row(str(line), printable(text), stated)
        out.print("", restated)
    title = "".join(f"{person} thinks " for person in belief.chain).strip()
    out.print(f"\n{printable(f'What {title}' if title else 'What is so')}", style="bold")
    for edge in sorted(belief.graph.edges):
        out.print(printable(f"  {_worded(edge)}"))
    if not belief.graph.edges:
        out.print("  (nothing)")
    table = common.table("Line", "Sentence", "Effect")
    for line, text, effect, operations in belief.evidence:
        changes = "\n".join(printable(str(each)) for each in (effect, *operations))
        table.add_row(str(line), printable(text), changes)
    if table.rows:
        out.print("", table)


def _worded(edge: "Edge") -> str:
    """A place like "under the box" brings its own preposition."""
    from accord.dialogue.beliefs.patterns import RELATIONS

    has_own = edge.target.startswith(tuple(f"{each} the " for each in RELATIONS.values()))
    return f"{edge.source} is {edge.target}" if has_own else str(edge)
