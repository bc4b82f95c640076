"""A seat's briefing: its role, what is at stake and its own points, in plain text.

It is made from the seat's view alone, so it cannot hold another seat's secrets.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from accord.core.capabilities import (
    Factored,
    Part,
    Searchable,
    Transparent,
    has_capability,
    is_listed,
)
from accord.core.events import to_json
from accord.core.parts import completed
from accord.core.presentation import in_words
from accord.core.seeds import generator

MOST_LINES = 30
"""Of one list in a briefing."""
MOST_VALUES = 12
"""That are named of one part."""

_EXAMPLES = 5


def briefing_of(view: Any) -> str:
    """The view's own `briefing()`, or else a plain one, and then what it gets without a deal."""
    has_own = callable(getattr(view, "briefing", None))
    closing = [f"Without a deal you get {points(view.reservation)}."]
    if is_listed(view):
        closing.append(f"The best deal for you is worth {points(np.max(view.utilities))}.")
    if view.discount < 1:
        closing.append(
            f"Delay is costly: by the last offer, everything is worth {points(view.discount)} "
            "times as much."
        )
    if has_capability(view, Transparent):
        closing.append("All seats know what each deal is worth to each of them.")
    own = [view.briefing()] if has_own else [public_briefing_of(view), examples_in_words(view)]
    return paragraphs(*own, " ".join(closing))


def public_briefing_of(view: Any) -> str:
    """Only what every seat is told: the view's own `public_briefing()`, or else a deal's parts."""
    if callable(getattr(view, "public_briefing", None)):
        return str(view.public_briefing())
    whole = completed(view, [Factored])
    parts = whole.parts if has_capability(whole, Factored) else ()
    return paragraphs(f"You are seat {view.seat}.", parts_in_words(parts, view.seat))


def paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, map(str.strip, texts)))


def bulleted(heading: str, lines: Sequence[str]) -> str:
    """Empty if there are no lines."""
    shown = [" ".join(line.split()) for line in lines[:MOST_LINES]]
    shown += [f"and {len(lines) - MOST_LINES:,} more"] * (len(lines) > MOST_LINES)
    return "\n- ".join([heading, *shown]) if lines else ""


def points(utility: Any) -> str:
    """To three decimals, or to three digits if it is smaller than those show."""
    utility = float(utility)
    return f"{utility:.3g}" if 1e-9 < abs(utility) < 0.01 else f"{round(utility, 3):z.10g}"


def parts_in_words(parts: Sequence[Part], seat: int) -> str:
    """Whose share a number counts is said once, if it is the same seat's in every share."""
    counted = {part.share.seat for part in parts if part.share}
    lines = [f"{part.label}: {_choices(part)}" for part in parts]
    if len(counted) == 1:
        closing = f"Of what is shared, a deal's number is {_whose(counted.pop(), seat)}."
        return paragraphs(bulleted("A deal settles:", lines), closing)
    lines = [
        f"{line}. A deal's number is {_whose(part.share.seat, seat)}." if part.share else line
        for part, line in zip(parts, lines, strict=True)
    ]
    return bulleted("A deal settles:", lines)


def _whose(counted: int, seat: int) -> str:
    if counted == seat:
        return "how many you get, and they get the rest"
    return f"how many seat {counted} gets, and you get the rest"


def _choices(part: Part) -> str:
    values = part.values
    if part.share:
        return f"{in_words(part.share.total)} to share"
    if part.ordered and len(values) > 2:
        return f"from {in_words(values[0])} to {in_words(values[-1])}"
    more = f", and {len(values) - MOST_VALUES:,} more" * (len(values) > MOST_VALUES)
    return ", ".join(map(in_words, values[:MOST_VALUES])) + more


def examples_in_words(view: Any) -> str:
    """Deals that are listed or that a search finds, evenly spaced in rank."""
    if is_listed(view):
        utilities, deal_at = np.asarray(view.utilities), view.deals.__getitem__
    elif has_capability(view, Searchable):
        codes, utilities = view.search(generator(0, "briefing"))
        deal_at = lambda index: view.decode(codes[index].tolist())  # noqa: E731
    else:
        return ""
    places = np.unique(np.linspace(0, len(utilities) - 1, _EXAMPLES).astype(int))
    describe = getattr(view, "describe", to_json)
    lines = [
        f"{describe(deal_at(index))} (worth {points(utilities[index])})"
        for index in np.argsort(-utilities, kind="stable")[places].tolist()
    ]
    return bulleted("Some deals, from better to worse for you:", lines)
