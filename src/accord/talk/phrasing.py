"""A deal, a part or a value as a phrase in the domain's own words, from one seat's side."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from accord.core.capabilities import Described, Factored, Part, SplitsChips, has_capability
from accord.core.presentation import in_words
from accord.talk.terms import Deals

_DEED = re.compile(r"seat (\d+) (\w+)s")
"""The name of a part such as "seat 0 gives", which a listener also knows as "I give"."""


def has_plain_parts(view: Any) -> bool:
    """Whether its parts are things that one can care about, and not moves or a seat's deeds."""
    if not (has_capability(view, Factored) and getattr(view, "parts_combine", True)):
        return False
    return not any(_DEED.fullmatch(part.label) for part in view.parts)


def can_rank(view: Any) -> bool:
    """Whether there are priorities to speak of, which takes two such parts that can vary."""
    return has_plain_parts(view) and sum(len(part.values) > 1 for part in view.parts) > 1


def phrasings(view: Any, deals: Deals, deal: Any) -> Iterator[str]:
    """The most natural first, and then plainer ones."""
    by_part = deals.terms_of(deal) if getattr(view, "parts_combine", True) else {}
    terms = [(deals.parts[n], value) for n, value in by_part.items()]
    settled = [(part, value) for part, value in terms if not part.share]
    own = [(part, part.share.of(view.seat, value)) for part, value in terms if part.share]
    rest = [(part, part.share.total - count) for part, count in own if part.share]
    values = [listed([_term(*each, view.seat) for each in settled])] if settled else []
    if has_capability(view, SplitsChips) and own:
        held = view.splits.start[view.seat]
        gains = [(part, count - had) for (part, count), had in zip(own, held, strict=True)]
        given, got = (_things((part, sign * n) for part, n in gains) for sign in (-1, 1))
        is_trade = any(gain for _, gain in gains)
        yield f"I give you {given}, and you give me {got}" if is_trade else "we trade nothing"
    elif own:
        yield ", and ".join([*values, f"I take {_things(own)}", f"you get {_things(rest)}"])
    else:
        yield from values
    if terms:
        plain = [f"{part.label}: {in_words(value)}" for part, value in settled]
        yield "; ".join([*plain, *(f"I keep {in_words(n)} {part.label}" for part, n in own)])
    elif has_capability(view, Described):
        yield view.describe(deal)


def listed(phrases: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(phrases[:-1]), *phrases[-1:])))


def label_of(part: Part) -> str:
    """Within a sentence: "Food" loses its capital, and "DVD" keeps them."""
    return part.label.lower() if part.label[1:].islower() else part.label


def valued(part: Part, value: Any) -> str:
    label, words = label_of(part), in_words(value).strip()
    if label.replace(" ", "").isalpha():
        return f"{words} for the {label.removeprefix('the ')}"
    return f"{words} for {label}" if isinstance(value, str) else f"{label} at {words}"


def _term(part: Part, value: Any, seat: int) -> str:
    if deed := _DEED.fullmatch(part.label):
        return f"{'I' if int(deed[1]) == seat else 'you'} {deed[2]} {in_words(value)}"
    return valued(part, value)


def _things(counts: Iterable[tuple[Part, Any]]) -> str:
    return listed([_counted(part, count) for part, count in counts if count > 0]) or "nothing"


def _counted(part: Part, count: Any) -> str:
    label, is_all = label_of(part), part.share and count == part.share.total
    if count == 1 and label.endswith("s") and label[-2:-1] not in "aeisu":
        return f"{'the' if is_all else '1'} {label[:-1]}"
    return f"all the {label}" if is_all and count > 1 else f"{in_words(count)} {label}"
