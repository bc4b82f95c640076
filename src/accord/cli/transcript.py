"""A negotiation in the terminal."""

from collections.abc import Sequence
from typing import Any

from rich.columns import Columns
from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from accord.cli import common, limits
from accord.core.domain import Domain
from accord.core.events import Event, goal_beliefs
from accord.domains.issues.domain import IssueDomain
from accord.domains.queue_stack.domain import QueueStack
from accord.domains.strategic.domain import StrategicDomain
from accord.domains.trails.board import Board, Trail
from accord.domains.trails.game import TrailsGame
from accord.games.mediation import settle
from accord.games.result import Result
from accord.rendering.moves import described, guess_in_words
from accord.rendering.words import printable

_TILE_COLOURS = (167, 75, 71, 179, 140, 208, 80, 218, 137, 248)
_MOST_MOVES = 40
_LAST_MOVES = 6


def show(result: Result) -> None:
    out, domain = common.console(), result.domain
    out.print(f"{printable(domain.name)}, seed {result.seed}", style="bold")
    show_reasoning(out, domain)
    for seat, agent in enumerate(result.agents):
        start = ""
        if isinstance(domain, TrailsGame):
            start = f"goal {domain.goals[seat]}, chips {list(domain.splits.start[seat])}, "
        elif isinstance(domain, IssueDomain):
            start = f"as {printable(domain.profiles[seat].name)}, "
        elif isinstance(domain, StrategicDomain):
            start = f"as {printable(domain.game.roles[seat])}, "
        elif isinstance(domain, QueueStack):
            held, names = domain.holdings[seat], domain.bundles.type_names
            stack, queue = (
                " ".join(names[each] for each in row) for row in (held.stack, held.queue)
            )
            start = f"stack [{stack}], queue [{queue}], "
        discount = f", discount {domain.discount(seat):g}" if domain.discount(seat) < 1 else ""
        out.print(
            f"Seat {seat}: {agent}, {start}{domain.reservation(seat):g} without a deal{discount}"
        )
    if isinstance(domain, TrailsGame):
        out.print(
            "Colours:", ", ".join(f"{n} {name}" for n, name in enumerate(domain.colour_names))
        )
    out.print()
    _show_moves(out, result)
    _show_outcome(out, result)
    if isinstance(domain, TrailsGame):
        _show_trails(out, domain, result.deal or domain.splits.start)


def show_reasoning(out: Console, domain: Domain[Any]) -> None:
    """Where a game's numbers come from."""
    if isinstance(domain, StrategicDomain):
        kind = "proven" if all(map(domain.is_proven, range(domain.seats))) else "estimated"
        out.print(printable(f"Reasoner: {domain.game.reasoner}. {domain.game.reason}"))
        out.print(f"The reservation values are {kind} {domain.stakes.rule} values.")


def _show_moves(out: Console, result: Result) -> None:
    moves: list[tuple[Event, str]] = []
    guess = ""
    for event in result.events:
        if event.kind == "beliefs":
            guess = printable(guess_in_words(goal_beliefs(event)))
        elif event.audience is None and event.actor is not None:
            moves.append((event, guess))
            guess = ""
    columns = 5 if any(guess for _, guess in moves) else 4
    table = common.table(*("#", "Seat", "Move", "Gains", "Guess at partner")[:columns])
    shown = _worth_showing([event for event, _ in moves])
    for number in shown:
        event, guess = moves[number]
        move, gains = f"{event.kind}s", ""
        if event.kind == "inform":
            move = printable(f'says: "{event.payload["argument"]["sentence"]}"')
        elif "deal" in event.payload:
            deal = result.domain.parse_deal(event.payload["deal"])
            verb = "offers" if event.kind == "propose" else move
            move = f"{verb}: {_described(result.domain, deal)}"
            gains = _signed(settle(result.domain, deal).gains)
        table.add_row(*(str(number + 1), str(event.actor), move, gains, guess)[:columns])
    out.print(table, "")
    if len(shown) < len(moves):
        out.print(f"This shows {len(shown)} of {len(moves)} moves. --json has them all.\n")


def _worth_showing(moves: list[Event]) -> list[int]:
    """In a long game: the last moves, some arguments, and a spread of the other new moves."""
    if len(moves) <= _MOST_MOVES:
        return list(range(len(moves)))
    firsts: dict[tuple[int | None, str], int] = {}
    for number, event in enumerate(moves[:-_LAST_MOVES]):
        firsts.setdefault((event.actor, repr(event.payload)), number)
    room = _MOST_MOVES - _LAST_MOVES
    said = _spread([n for n in firsts.values() if moves[n].kind == "inform"], room // 3)
    rest = _spread([n for n in firsts.values() if moves[n].kind != "inform"], room - len(said))
    return [*sorted(said | rest), *range(len(moves) - _LAST_MOVES, len(moves))]


def _spread(numbers: list[int], room: int) -> set[int]:
    return {numbers[place * len(numbers) // room] for place in range(room) if numbers}


def _show_outcome(out: Console, result: Result) -> None:
    offers = f"{len(result.offers)} offer{'' if len(result.offers) == 1 else 's'}"
    cost = f", before the offers' cost of {result.cost:g} each" if result.cost else ""
    out.print(
        f"{result.outcome.capitalize()} after {offers}. Gains: {_signed(result.gains)}{cost}.",
        style="bold",
    )
    if result.communication:
        units = "{proposal_units:,} in offers and {argument_units:,} in {arguments:,} argument"
        plural = "" if result.communication["arguments"] == 1 else "s"
        out.print(f"Units of communication: {units.format(**result.communication)}{plural}.")
    if result.usage:
        out.print(common.usage_line(result.usage, limits.spent()["cached"]))
    if result.utilities != result.undiscounted_utilities:
        utilities = " / ".join(f"{utility:.3f}" for utility in result.utilities)
        out.print(
            f"Those are discounted to time {result.time:.3g}, as are the utilities: {utilities}."
        )
    if result.mediator and result.share_of_mediator is not None:
        out.print(
            f"The mediator gains {_signed(result.mediator.gains)}: "
            f"{_described(result.domain, result.mediator.deal)}. "
            f"The agents reached {result.share_of_mediator:.0%} of its joint gain."
        )
    elif result.mediator:
        out.print(
            "The mediator finds no deal either that helps one seat without harming the other."
        )


def _show_trails(out: Console, domain: TrailsGame, deal: Any) -> None:
    for seat in range(domain.seats):
        trails = domain.trails(seat, deal)
        left = sum(deal[seat]) - sum(len(trail.tiles) for trail in trails)
        out.print(f"\nSeat {seat} walks from (*) over the [marked] tiles. Chips left: {left}.")
        panels = [
            _board(domain.board_names[trail.board], domain.boards[trail.board], trail)
            for trail in trails
        ]
        out.print(Padding.indent(Columns(panels, padding=(0, 3)), 2))


def _board(name: str, board: Board, trail: Trail) -> Text:
    text = Text(f"{name} {trail.points:+}{' done' if trail.complete else ''}")
    for row, digits in enumerate(board):
        text.append("\n")
        for column, digit in enumerate(digits):
            style = f"color({_TILE_COLOURS[int(digit)]})"
            if row == column == len(board) // 2:
                text.append("(*)", "bold")
            elif (row, column) in trail.tiles:
                text.append(f"[{digit}]", f"bold reverse {style}")
            else:
                text.append(f" {digit} ", style)
    return text


def _described(domain: Domain[Any], deal: Any) -> str:
    return printable(described(domain, deal))


def _signed(gains: Sequence[float]) -> str:
    return " / ".join(f"{round(gain, 3):+zg}" for gain in gains)
