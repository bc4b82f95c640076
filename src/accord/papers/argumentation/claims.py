"""The claims of Först, Rettinger and Nickles's section 4.3, each with its test."""

from collections.abc import Sequence
from functools import partial

from accord.papers.argumentation.measures import (
    ARGUMENTS,
    MEDIATOR,
    PROPOSALS,
    WELFARE,
    Settings,
)
from accord.papers.paper import Claim
from accord.studies.reporting.formats import number

DIRECTIONS = {
    # The setting that the paper found to have more of the measure, and the one with less.
    "Steps saved by arguments": (PROPOSALS, ARGUMENTS, "steps"),
    "Units saved": (PROPOSALS, ARGUMENTS, "units"),
    "Agreements added": (ARGUMENTS, PROPOSALS, "agreed"),
    "Joint reward added": (ARGUMENTS, PROPOSALS, "utilitarian"),
    "Mediator over arguments": (MEDIATOR, ARGUMENTS, "utilitarian"),
}


def verdict(games: Settings, more: str, less: str, column: str) -> str:
    change = games.difference(more, less, column)
    side = "holds" if change.low > 0 else "reversed" if change.high < 0 else "unclear"
    return f"{number(change, column == 'agreed', signed=True)} {side}"


def lead(
    games: Settings, name: str, published: str, first: str, second: str, columns: Sequence[str]
) -> Claim:
    """That the first setting has more than the second in every column."""
    changes = {column: games.difference(first, second, column) for column in columns}
    measured = ", ".join(
        f"{column.replace('payoff_', 'seat ')} {number(change, signed=True)}"
        for column, change in changes.items()
    )
    return Claim(name, published, measured, all(each.low > 0 for each in changes.values()))


def judge(games: Settings) -> list[Claim]:
    def fewer(name: str, published: str, column: str, sign: int = -1) -> Claim:
        is_share = column.startswith(("agreed", "worlds"))
        change = games.difference(ARGUMENTS, PROPOSALS, column)
        form = ".1%" if is_share else ".1f"
        ours, theirs = (games.mean(setting, column).mean for setting in (ARGUMENTS, PROPOSALS))
        measured = f"{ours:{form}} against {theirs:{form}}: {number(change, is_share, signed=True)}"
        return Claim(name, published, measured, change.low > 0 if sign > 0 else change.high < 0)

    ahead = partial(lead, games)
    seats, welfare = ["payoff_0", "payoff_1"], list(WELFARE)
    return [
        fewer("Arguments take fewer steps", "39 against 76", "steps"),
        fewer("Arguments take fewer units of communication", "44.01 against 113.12", "units"),
        fewer("Arguments reach more agreements", "79% against 66%", "agreed", 1),
        fewer(
            "Possible worlds fall faster", "After 10 steps, under 20% against over 80%", "worlds_10"
        ),
        fewer("Fewer possible worlds are left", "At the end, 35% against 58%", "worlds_end"),
        ahead(
            "The mediator earns more than arguments", "For both players", MEDIATOR, ARGUMENTS, seats
        ),
        ahead(
            "Arguments earn more than proposals", "For both players", ARGUMENTS, PROPOSALS, seats
        ),
        ahead(
            "The mediator has the most welfare",
            "By all four measures",
            MEDIATOR,
            ARGUMENTS,
            welfare,
        ),
        ahead(
            "Arguments have more welfare than proposals",
            "By all four measures",
            ARGUMENTS,
            PROPOSALS,
            welfare,
        ),
    ]
