"""`accord play`."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from textwrap import fill
from typing import TYPE_CHECKING, Annotated, Any

import typer

from accord.cli import common, limits
from accord.cli.negotiate import agents_for_any_domain
from accord.core.errors import InputError, quote
from accord.rendering.words import printable

if TYPE_CHECKING:
    from rich.console import Console

    from accord.core.rules import Rules
    from accord.games.episode import Episode
    from accord.rendering.narration import Line, Narrator

_MOST_LINES, _LINES_AT_EACH_END = 30, 8
"""Of one negotiation."""


def play(
    game: Annotated[
        str, typer.Argument(help="Any game or domain, such as public-goods:rounds=2 or centipede.")
    ],
    more_agents: Annotated[
        list[str] | None,
        typer.Argument(metavar="B", help="The later agents of --agents.", show_default=False),
    ] = None,
    agents: Annotated[
        str | None,
        typer.Option(
            metavar="A [B ...]",
            help="A negotiator for each seat.",
            show_default="those that usually play the game",
        ),
    ] = None,
    seed: common.Seed = 0,
    rounds: Annotated[
        int | None,
        typer.Option(
            min=1, help="The most offers in each negotiation.", show_default="the domain's own"
        ),
    ] = None,
    protocol: Annotated[
        str | None,
        typer.Option(
            metavar="SPEC",
            help="Of each negotiation.",
            show_default="alternating-offers, unless an agent needs another",
        ),
    ] = None,
    reasoning: Annotated[
        bool, typer.Option("--reasoning", help="Also show what the agents believe and plan.")
    ] = False,
    as_json: common.Json = False,
) -> None:
    """Play any game, and tell what happened."""
    if more_agents and not agents:
        raise InputError(f"{quote(more_agents[0])} is unexpected. Name agents after --agents.")
    with common.console(stderr=True).status("Playing"):
        from accord.api.playing import rules_of, start

        seated = (
            [agents, *(more_agents or ())] if agents else usual_agents(rules_of(game, [], seed))
        )
        episode = start(game, seated, seed, rounds, protocol=protocol)
    limits.end_if_dry(as_json)
    if as_json:
        common.print_json({**episode.summary.to_dict(), "spent": limits.spent()})
    else:
        _show(episode, reasoning)
        limits.show_spent()


def usual_agents(rules: "Rules[Any]") -> Sequence[str]:
    from accord.rendering.narration import Narrator

    narrator = Narrator(rules)
    for presentation in narrator.presentations:
        if usual := presentation.usual_agents():
            return usual
    if narrator.domain is None:
        raise InputError(f"Name a negotiator for each seat of {rules.name}, after --agents.")
    return agents_for_any_domain(rules.seats)


def _show(episode: "Episode", has_reasoning: bool) -> None:
    from accord.cli.panels import show_panel
    from accord.rendering.narration import Narrator
    from accord.rendering.sentences import REASONING

    domains = [each.domain for each in episode.summary.negotiations]
    narrator = Narrator(episode.rules, episode.seed, domains).read(episode.events)
    out = common.console()
    out.print(
        printable(f"{narrator.title or narrator.game_name}, seed {episode.seed}"), style="bold"
    )
    if rules := narrator.rules_in_words:
        out.print(printable(rules))
    for seat, agent in enumerate(episode.agents):
        about = ", ".join(filter(None, (agent, narrator.summary(seat))))
        out.print(printable(f"{narrator.name(seat)}: {about}"))
    out.print()
    lines = [line for line in narrator.lines if has_reasoning or line.event.kind not in REASONING]
    show_lines(out, narrator, lines)
    for panel in narrator.panels(narrator.lines, None):
        show_panel(out, panel)
    payoffs = " / ".join(f"{round(payoff, 3):zg}" for payoff in episode.payoffs or ())
    out.print(f"\nPayoffs: {payoffs}." if payoffs else "\nThe game is void.", style="bold")


def show_lines(
    out: "Console", narrator: "Narrator", lines: Sequence["Line"], reader: int | None = None
) -> None:
    """Deals are described to the `reader`, if it is one who plays."""
    for negotiation, own in groupby(lines, lambda line: line.negotiation):
        margin = "  " * (negotiation is not None and negotiation.seats is not None)
        for told in _told(narrator, list(own), reader):
            out.print(fill(margin + printable(told), out.width, subsequent_indent=f"{margin}    "))


def _told(narrator: "Narrator", lines: Sequence["Line"], reader: int | None) -> Iterator[str]:
    if lines[0].negotiation is not None and len(lines) > _MOST_LINES:
        yield from _told(narrator, lines[:_LINES_AT_EACH_END], reader)
        yield f"({len(lines) - 2 * _LINES_AT_EACH_END:,} events are left out. --json has them all.)"
        lines = lines[-_LINES_AT_EACH_END:]
    for line in lines:
        actor, sentence = line.event.actor, narrator.sentence(line, reader)
        yield sentence if actor is None else f"{narrator.name(actor)} {sentence}"
