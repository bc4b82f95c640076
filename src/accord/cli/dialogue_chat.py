"""`accord dialogue chat`."""

import math
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console

from accord.cli import common, dialogue_views
from accord.cli.prompt import typed_line
from accord.core.errors import InputError, quote, suggest
from accord.rendering.words import printable

if TYPE_CHECKING:
    from accord.dialogue.conversation import Conversation
    from accord.dialogue.dialogues import Task

Utility = Annotated[
    str | None,
    typer.Option(
        metavar="MODEL",
        help="Re-rank the top three with this T5, such as google/flan-t5-base, "
        "or a folder that train-utility wrote.",
    ),
]

_TASKS: dict[str, "Task"] = {"/say": "speech", "/do": "action", "/emote": "emote"}
_VIEWS = {
    "/graph": dialogue_views.graph,
    "/mask": dialogue_views.mask,
    "/ranking": dialogue_views.ranking,
    "/look": dialogue_views.scene,
    "/help": dialogue_views.commands,
}


def chat(
    ranker: Annotated[Path, typer.Argument(help="A folder that train wrote.")],
    scene: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A scene file. [default: a scene of the ranker's data]"),
    ] = None,
    you: Annotated[
        str | None, typer.Option(metavar="NAME", help="Your character. [default: the first]")
    ] = None,
    agent: Annotated[
        str | None, typer.Option(metavar="NAME", help="The agent's character. [default: the next]")
    ] = None,
    utility: Utility = None,
    weight: Annotated[
        float | None,
        typer.Option(
            min=0,
            help="Blend in utility with this weight, which eval fits. [default: utility alone]",
        ),
    ] = None,
    seed: common.Seed = 0,
    as_json: Annotated[
        bool,
        typer.Option("--json", help="At the end, print the dialogue as a line of training data."),
    ] = False,
) -> None:
    """Play one character of a scene, and look into the agent that plays another."""
    from accord.dialogue import loading
    from accord.dialogue.conversation import Conversation, Reranking, seated
    from accord.dialogue.data.own import read_scene

    if weight is not None and (utility is None or math.isnan(weight)):
        raise InputError("--weight needs a number, and a model in --utility to weigh.")
    given = scene and read_scene(scene)
    loaded = loading.trained_ranker(ranker)
    perspective = seated(given or loaded.repertoire.scene, you, agent)
    judge = None if utility is None else loading.utility_model(utility)
    reranking = judge and Reranking(judge, math.inf if weight is None else weight)
    conversation = Conversation(loaded, perspective, reranking, seed)
    _converse(conversation, common.console(stderr=as_json))
    if as_json and conversation.perspective.turns:
        common.print_json(conversation.to_dict())


def _converse(conversation: "Conversation", out: Console) -> None:
    dialogue_views.scene(conversation, out)
    dialogue_views.commands(conversation, out)
    with suppress(KeyboardInterrupt):
        while (line := typed_line(out, f"{conversation.perspective.partner.name}>")) is not None:
            if line.lower() == "/quit":
                return
            try:
                _obey(conversation, line, out)
            except InputError as error:
                out.print(printable(str(error)), style="red")
            if conversation.is_over:
                out.print("The dialogue has as many turns as it may.")
                return


def _obey(conversation: "Conversation", line: str, out: Console) -> None:
    from accord.dialogue.progress import showing

    word, _, text = (line if line.startswith("/") else f"/say {line}").partition(" ")
    command = word.lower()
    if command in _VIEWS:
        _VIEWS[command](conversation, out)
        return
    if command not in _TASKS:
        hint = suggest(command, [*_TASKS, *_VIEWS, "/quit"])
        raise InputError(f"There is no command {quote(word)}. {hint}")
    if text.strip():
        conversation.hear(text, _TASKS[command])
    elif line:
        raise InputError(f"Type what you {command[1:]} after {command}.")
    with showing(sys.stderr.isatty()) as show:
        turns = conversation.reply(show)
    dialogue_views.reply(conversation, turns, out)
