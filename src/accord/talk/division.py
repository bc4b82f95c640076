"""From the portions that a message names to the speaker's count of each good."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from accord.talk.clauses import Clause
from accord.talk.shares import Portion
from accord.talk.tokens import goods_in

Counts = dict[int, float | None]
"""The speaker's own, by part. None where the message leaves a count unclear."""

_MOST_UNKNOWN_WORDS = 3


@dataclass(frozen=True)
class Table:
    """What lies between the two sides, by part, with counts from the speaker's side."""

    totals: Mapping[int, float]
    standing: Mapping[int, float]
    """In the offer that stands, or in what has been said towards one."""
    spoken: frozenset[int]
    """The goods whose standing count was stated, and not merely implied."""
    held: Mapping[int, float]
    """Before any deal, where the sides trade what they own. Otherwise empty."""


class Division(NamedTuple):
    """A good that is in neither stays as it stands, or stays open."""

    named: Counts
    implied: Counts


def divide(
    portions: Sequence[Portion], clauses: Sequence[Clause], table: Table, agrees: bool
) -> Division:
    """`agrees` says that the message has a word such as "okay"."""
    if _is_only_a_wish(portions, clauses):
        return Division({}, {})
    portions = [
        replace(each, good=good)
        for each in _with_owners(portions)
        for good in (table.totals if each.good == "each" else [each.good])
    ]
    division = _division(portions, clauses, table, agrees)
    if table.standing and not any(each.verb for each in portions):
        # "How about two hats?" speaks of the share that makes it the smaller change.
        turned = [replace(each, is_mine=False) for each in portions]
        other = _division(turned, clauses, table, agrees)
        if _change(other, table) < _change(division, table):
            return other
    return division


def _is_only_a_wish(portions: Sequence[Portion], clauses: Sequence[Clause]) -> bool:
    """As "I need water" is, "water" alone, and "I need the water" within a longer story."""
    if [(each.amount, each.verb) for each in portions] == [("bare", None)]:
        return not any(clause.has("suggest") for clause in clauses)
    is_story = sum(clause.unknown_words for clause in clauses) > _MOST_UNKNOWN_WORDS
    is_vague = any(clause.has("some", "more") for clause in clauses)
    return all(
        (each.amount == "bare" and (each.verb == "want" or is_vague))
        or (is_story and each.amount in ("bare", "the") and each.verb in ("want", None))
        for each in portions
    )


def _with_owners(portions: Sequence[Portion]) -> Sequence[Portion]:
    """In "how about the ball, and I take the rest", the ball is the other side's."""
    rest = [each for each in portions if each.verb and each.good == "rest"]
    owners = {each.is_mine for each in rest or portions if each.verb}
    if len(owners) != 1:
        return portions
    is_mine = not owners.pop()
    return [each if each.verb else replace(each, is_mine=is_mine) for each in portions]


def _division(
    portions: Sequence[Portion], clauses: Sequence[Clause], table: Table, agrees: bool
) -> Division:
    named = {
        good: _count(mentions, good, table)
        for good in table.totals
        if (mentions := [each for each in portions if each.good == good])
    }
    unnamed = [good for good in table.totals if good not in named]
    if rest := next((each for each in reversed(portions) if each.good == "rest"), None):
        return Division(named | _rest(rest, unnamed, clauses, table), {})
    amends = any(clause.has("also") for clause in clauses if clause.puts_forward)
    if table.standing and (any(each.step for each in portions) or (amends and len(named) == 1)):
        return Division(named, {})
    if table.held:
        return Division(named, {good: table.held[good] for good in unnamed})
    owners = {each.is_mine for each in portions if each.amount}
    repeats = all(table.standing.get(good) == count for good, count in named.items())
    is_only = any(clause.has("only") and clause.has("good") for clause in clauses)
    if len(owners) != 1 or (repeats and (agrees or not is_only)):
        return Division(named, {})
    is_counted = any(isinstance(each.amount, float) for each in portions)
    if len(named) == 1 and is_counted and not is_only:  # The sides may go through goods in turn.
        unnamed = [good for good in unnamed if good not in table.spoken]
    # One side's list is the whole of its share.
    return Division(named, {good: table.totals[good] * (True not in owners) for good in unnamed})


def _rest(rest: Portion, goods: Sequence[int], clauses: Sequence[Clause], table: Table) -> Counts:
    """What "everything else" or "nothing" makes of the goods that have no portion of their own."""
    if rest.verb == "both":
        return {good: table.totals[good] / 2 for good in goods}
    if table.held and not rest.amount:
        return {good: table.held[good] for good in goods}
    is_mine = rest.is_mine == bool(rest.amount)
    is_everything = not any(clause.has("rest") for clause in clauses)
    if len(goods) < len(table.totals) or is_everything:
        return {good: table.totals[good] * is_mine for good in goods}
    # It is the rest of what the message only speaks of, or else of what was asked for before.
    topics = {good for clause in clauses for good in goods_in(clause.tokens)}
    if topics:
        return {good: table.totals[good] * (is_mine != (good in topics)) for good in goods}
    return {good: table.standing.get(good) for good in goods}


def _count(mentions: Sequence[Portion], good: int, table: Table) -> float | None:
    """The last word on a good decides, and a number outranks "the hats"."""
    if any(each.is_alternative for each in mentions):
        return None
    owned = [each for each in mentions if each.verb] or mentions
    firm = [each for each in owned if each.amount not in ("bare", "the", "other")] or owned
    last = firm[-1]
    if last.amount == "all" and len(firm) > 1 and firm[-2].is_mine != last.is_mine:
        last = firm[-2]
    count = _own_count(last, good, table)
    for each in firm:
        is_rival = each.is_mine != last.is_mine and each.sentence == last.sentence
        is_count = isinstance(each.amount, float) and not (table.held or each.step or last.step)
        if is_rival and is_count and _own_count(each, good, table) != count:
            return None  # The two shares do not add up.
    return count


def _own_count(portion: Portion, good: int, table: Table) -> float:
    total, sign = table.totals[good], 1 if portion.is_mine else -1
    if portion.amount == "half":
        return total / 2
    if portion.amount == "other" and 0 < table.standing.get(good, 0) < total:
        return table.standing[good]
    if not isinstance(portion.amount, float):
        return total * portion.is_mine
    if portion.step and good in (base := table.standing or table.held):
        return base[good] + sign * portion.step * portion.amount
    if table.held and portion.verb not in ("keep", "both"):
        return table.held[good] + sign * portion.amount
    return portion.amount if portion.is_mine else total - portion.amount


def _change(division: Division, table: Table) -> float:
    counts = division.named | division.implied
    return sum(abs((counts.get(good, was) or 0) - was) for good, was in table.standing.items())
