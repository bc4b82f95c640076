"""From the portions that a message names to the speaker's count of every good."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from accord.talk.shares import Portion

Counts = dict[int, float | None]
"""The speaker's own, by part. None where the message leaves a count unclear."""


@dataclass(frozen=True)
class Table:
    """What lies between the two sides, by part, with counts from the speaker's side."""

    totals: Mapping[int, float]
    standing: Mapping[int, float]
    """In the offer that the message answers. Empty if there is none."""
    held: Mapping[int, float]
    """Before any deal, where the sides trade what they own. Otherwise empty."""


def divide(portions: Sequence[Portion], table: Table, amends: bool, agrees: bool) -> Counts:
    """Goods that the message leaves as they stand, or leaves open, are absent.

    `amends` says that the message has a word such as "instead", and `agrees` one such as "okay".
    """
    portions = _meant(portions, table)
    rest = next((each for each in reversed(portions) if each.good == "rest"), None)
    counts: Counts = {}
    for good in table.totals:
        if named := [each for each in portions if each.good == good]:
            counts[good] = _count(named, good, table)
    unnamed = [good for good in table.totals if good not in counts]
    if rest:
        is_mine = rest.is_mine == bool(rest.amount)
        if table.held and not rest.amount:  # "You give nothing" in a trade.
            return counts | {good: table.held[good] for good in unnamed}
        if not counts and table.standing and _leaves_some(table, is_mine) and agrees:
            return dict(table.standing)
        return counts | {good: table.totals[good] * is_mine for good in unnamed}
    if not counts or (table.standing and (amends or any(each.step for each in portions))):
        return counts
    if table.held:
        return counts | {good: table.held[good] for good in unnamed}
    repeats = all(table.standing.get(good) == count for good, count in counts.items())
    owners = {each.is_mine for each in portions if each.amount} or {True}
    if (repeats and agrees) or len(owners) > 1:
        return counts
    # One side's list is the whole of its share.
    return counts | {good: table.totals[good] * (True not in owners) for good in unnamed}


def _leaves_some(table: Table, is_mine: bool) -> bool:
    return any(count != table.totals[good] * is_mine for good, count in table.standing.items())


def _meant(portions: Sequence[Portion], table: Table) -> list[Portion]:
    """Without wishes that name no amount, and with "one of each" spelt out."""
    firm = [each for each in portions if each.amount != "some" and each.verb != "have"]
    if all(each.amount == "bare" and each.verb == "want" for each in firm):
        return []
    return [
        replace(each, good=good)
        for each in firm
        for good in (table.totals if each.good == "each" else [each.good])
    ]


def _count(named: Sequence[Portion], good: int, table: Table) -> float | None:
    """The last word on a good decides, and a number outranks "the hats"."""
    total = table.totals[good]
    if any(each.is_alternative for each in named):
        return None
    owned = [each for each in named if each.verb] or named
    exact = [each for each in owned if each.amount not in ("bare", "all", "other")]
    last = (exact or owned)[-1]
    if exact and owned[-1].amount == "all" and owned[-1].is_mine == last.is_mine:
        last = owned[-1]
    if last.amount == "half":
        return total / 2
    if not isinstance(last.amount, float):
        if last.amount == "other" and good in table.standing and len(named) == 1:
            return table.standing[good]
        return total * last.is_mine
    sign = 1 if last.is_mine else -1
    base = table.standing or table.held
    if last.step and base:
        return base[good] + sign * last.step * last.amount
    if table.held and last.verb not in ("keep", "both"):
        return table.held[good] + sign * last.amount
    return last.amount if last.is_mine else total - last.amount
