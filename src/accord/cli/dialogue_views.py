"""What a chat shows: the scene, the replies, and the agent's graph, mask and ranking."""

import math
from collections.abc import Sequence
from textwrap import shorten
from typing import TYPE_CHECKING

from rich.console import Console

from accord.cli import common
from accord.rendering.words import printable

if TYPE_CHECKING:
    from accord.dialogue.conversation import Conversation
    from accord.dialogue.dialogues import DialogueTurn

_MOST_SHOWN = 6
_COMMANDS = """
Type what you say, or nothing to let the agent go on.
  /do give key to guard   act        /graph     what the agent believes
  /emote nod              react      /mask      what it can and cannot do
  /look                   the scene  /ranking   what else it thought of
  /help                   this list  /quit      end"""


def commands(conversation: "Conversation", out: Console) -> None:
    out.print(_COMMANDS, style="dim")


def scene(conversation: "Conversation", out: Console) -> None:
    perspective = conversation.perspective
    place, person = perspective.scene, perspective.partner
    out.print(printable(place.name), style="bold")
    lines = [place.description, f"You play {person.name}, and the agent plays {perspective.seat}."]
    lines += [person.persona, ", then ".join(person.priorities)]
    lines[-1] = lines[-1] and f"You need {lines[-1]}."
    for line in filter(None, [*lines, "; ".join(_facts(conversation, with_needs=False))]):
        common.print_indented(out, printable(line), 2)


def reply(conversation: "Conversation", turns: Sequence["DialogueTurn"], out: Console) -> None:
    name = conversation.perspective.seat
    for turn in turns:
        text = turn.text if turn.task == "speech" else f"({turn.task}) {turn.text}"
        out.print(printable(f"{name}: {text}"), style="cyan")
    if not turns:
        out.print(printable(f"{name} does nothing."), style="cyan")


def graph(conversation: "Conversation", out: Console) -> None:
    from accord.dialogue.graph import NEEDS

    perspective, needs = conversation.perspective, conversation.needs()
    _section(out, "Discrete edges", _facts(conversation, with_needs=True))
    if perspective.own.persona:
        _section(out, "Its persona", [perspective.own.persona])
    _section(out, "What it thinks you need", [f"{p:4.0%}  {edge}" for edge, p in needs.items()])
    # Only the person's needs are trained, and anyone else's would read as if they were.
    edges = conversation.ranker.soft_edges(perspective)
    soft = {edge: strength for edge, strength in edges.items() if edge.relation not in NEEDS}
    strongest = sorted(soft, key=soft.__getitem__, reverse=True)[:_MOST_SHOWN]
    title = "Strongest continuous edges (learnt without labels, so not to be read as facts)"
    _section(out, title, [f"{soft[edge]:+.2f}  {edge}" for edge in strongest])


def mask(conversation: "Conversation", out: Console) -> None:
    reasons = conversation.mask()
    _section(out, "Refused", [f"{text}: {why}" for text, why in reasons.items() if why])
    allowed = ", ".join(text for text, why in reasons.items() if not why)
    _section(out, "Allowed", [allowed or "nothing"])


def ranking(conversation: "Conversation", out: Console) -> None:
    if not conversation.rankings:
        out.print("The agent has ranked nothing yet.")
    for each, pick in conversation.rankings:
        task, texts = each.example.task, each.example.candidates
        utilities = (
            {} if each.utilities is None else dict(zip(each.top, each.utilities, strict=True))
        )
        table = common.table(f"Of {len(texts):,} for {task}", "Ranker", "Utility", "Verdict")
        best = (-each.scores).argsort(kind="stable").tolist()[:_MOST_SHOWN]
        for place in dict.fromkeys([*best, *each.top]):
            table.add_row(
                printable(shorten(texts[place], 200)),
                f"{math.exp(each.scores[place]):.1%}",
                f"{math.exp(utilities[place]):.1%}" if place in utilities else "",
                "chosen" if place == pick else printable(each.refusals[place] or ""),
            )
        out.print(table, "")


def _facts(conversation: "Conversation", with_needs: bool) -> list[str]:
    from accord.dialogue.graph import NEEDS, Relation

    hidden = (Relation.PERSONA, Relation.DESCRIBED, *(() if with_needs else NEEDS))
    edges = conversation.perspective.graphs[-1].edges
    return [str(edge) for edge in sorted(edges) if edge.relation not in hidden]


def _section(out: Console, title: str, lines: Sequence[str]) -> None:
    if lines:
        out.print(title, style="bold")
    for line in lines:
        common.print_indented(out, printable(line), 2)
