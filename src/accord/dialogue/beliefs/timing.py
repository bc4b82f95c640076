"""When a clause happens. A story is followed in the order told, so a flashback is not read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

from accord.dialogue.beliefs.events import Event, Since, UnreadableError
from accord.dialogue.beliefs.grammar import Clause
from accord.dialogue.beliefs.patterns import either

_GOES_BACK = "it goes back in time. Tell things in the order in which they happen"
_WALKS = ("enter", "return", "leave", "ride")
_ACTS = (*_WALKS, "sleep", "wake", "put", "take", "give", "find", "passive", "look")
_ONWARD = "now|then|next|later|soon|finally|eventually|afterwards?|suddenly|after|at last"
_MEANWHILE = "meanwhile|in the meantime"
_AT_FIRST = "at first|initially|at the start|(?:in|at) the beginning"
_PAST = either(
    """\\w+ed, went, came, fell, woke, left, ran, took, hid, gave, got, stole, threw, brought, laid,
    stuck, snuck"""
)
_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_HOURS = {
    "dawn": 5, "morning": 9, "noon": 12, "midday": 12, "lunchtime": 12, "afternoon": 15,
    "dinnertime": 18, "dusk": 19, "evening": 19, "bedtime": 21, "night": 22, "midnight": 24,
}  # fmt: skip
_DAY = re.compile(rf"\bon ({'|'.join(_DAYS)})\b")
_TIME_OF_DAY = re.compile(rf"\b(?:at|in the|that|one|next) ({'|'.join(_HOURS)})\b")
_NUMERALS = "twelve one two three four five six seven eight nine ten eleven".split()  # noqa: SIM905
_CLOCK = re.compile(rf"\bat (\d\d?|{'|'.join(_NUMERALS)})(?::(\d\d))? ?(?:([ap])m)?\b")
_NEW_DAY = re.compile(r"\b(?:the next \w+|days? later|one day)\b")
_LAPSE = re.compile(r"\b(?:hours? later|at \w+time|after (?:lunch|dinner|school))\b")


@dataclass(frozen=True)
class Clock:
    """How far the story has got."""

    day: int = 0
    hour: float = 0
    has_anyone_acted: bool = False
    has_begun: bool = False
    """Someone has left or moved something, so that "at first" is past."""
    is_in_present_tense: bool = False

    def after(self, clause: Clause) -> "Clock":
        """For a clause that changes something."""
        parts, text = clause.parts, clause.text.lower()
        is_perfect = "perfect" in parts or (clause.kind == "passive" and clause.has("been"))
        is_first = clause.has(f"{_AT_FIRST}|first$|^but first|that morning") or (
            bool(clause.joint) and text.startswith("first")
        )
        is_tied = parts.get("when", "while").lower() != "while"
        if (is_first and self.has_begun) or (is_perfect and self.has_anyone_acted and not is_tied):
            raise UnreadableError(_GOES_BACK)
        clock = replace(self, day=0, hour=0) if _NEW_DAY.search(text) else self
        if named := _DAY.search(text):
            day = _DAYS.index(named[1])
            clock = clock if day == clock.day else replace(clock, hour=0)
        else:
            day = clock.day
        hour = _hour_in(text)
        hour = clock.hour if hour is None else hour
        if (day, hour) < (clock.day, clock.hour):
            raise UnreadableError(_GOES_BACK)
        is_act = clause.kind in _ACTS and clause.kind != "passive"
        is_change = clause.kind in (*_ACTS, "away")
        is_present = clause.verb.endswith("s") and clause.verb != "was"
        return Clock(
            day,
            hour,
            self.has_anyone_acted or is_change,
            self.has_begun or (is_change and clause.kind != "enter"),
            is_present if is_act else self.is_in_present_tense,
        )

    def may_overlap(self, clause: Clause) -> bool:
        """True of "meanwhile", and of a past tense that follows the present."""
        is_past = bool(re.fullmatch(_PAST, clause.verb)) and "perfect" not in clause.parts
        is_shift = self.is_in_present_tense and is_past and not clause.has(_ONWARD)
        return clause.has(_MEANWHILE) or (is_shift and "when" not in clause.parts)


def is_much_later(clause: Clause) -> bool:
    text = clause.text.lower()
    return any(each.search(text) for each in (_LAPSE, _NEW_DAY, _DAY, _TIME_OF_DAY, _CLOCK))


def _hour_in(text: str) -> float | None:
    if clock := _CLOCK.search(text):
        hour = int(clock[1]) if clock[1].isdigit() else _NUMERALS.index(clock[1]) or 12
        hour = hour % 12 + 12 * (clock[3] == "p") if clock[3] else hour
        return hour + int(clock[2] or 0) / 60
    named = _TIME_OF_DAY.search(text)
    return _HOURS[named[1]] if named else None


def since(clause: Clause) -> Since:
    """For a clause that says where someone is."""
    if clause.parts.get("when", "").lower() in ("while", "when"):
        return "during"
    is_state = clause.verb in ("is", "are", "was", "were")
    return "unstated" if is_state and not clause.has(_ONWARD) else "now"


def check_not_retold(clause: Clause, told: Sequence[Event], earlier: Sequence[Event]) -> None:
    """In "Bob came back. Before he came back, ...", he does not come back twice."""
    when = clause.parts.get("when", "while").lower()
    if when == "while" or clause.kind not in _ACTS:
        return
    is_past = "perfect" in clause.parts or re.fullmatch(_PAST, clause.verb)
    if (when == "before" and told[-1] in earlier[-1:]) or (is_past and told[-1] in earlier[:-1]):
        raise UnreadableError(_GOES_BACK)


def in_order_of_time(clauses: Sequence[Clause]) -> list[int]:
    """Of "A after B" and "Before B, A", the second half happens first."""
    order = [*range(len(clauses))]
    for start, clause in enumerate(clauses):
        when = clause.parts.get("when", "").lower()
        if when == "while" and clause.kind in _ACTS:
            raise UnreadableError("it leaves open which of two things happened first")
        is_leading = not start or clause.joint not in ("", ",")
        if not when or is_leading != (when == "before"):
            continue
        end = _end_of(clauses, start)
        if is_leading:
            first, middle, last = start, end, _end_of(clauses, end)
        else:
            first, middle, last = _start_of_main(clauses, start, when), start, end
        if middle == len(clauses) or order[first:last] != [*range(first, last)]:
            raise UnreadableError("it leaves open which of two things happened first")
        order[first:last] = chain(range(middle, last), range(first, middle))
    return order


def _end_of(clauses: Sequence[Clause], start: int) -> int:
    """Past the clause and the verbs that "and" adds to it."""
    ends = (
        index
        for index, clause in enumerate(clauses)
        if index > start and (clause.joint != "and" or "subject" in clause.parts)
    )
    return next(ends, len(clauses))


def _start_of_main(clauses: Sequence[Clause], end: int, when: str) -> int:
    """An "after" covers "takes it and hides it", but only the last of "leaves and returns"."""
    start = end - 1
    while start and "subject" not in clauses[start].parts and "then" not in clauses[start].joint:
        if when != "while" and any(each.kind in _WALKS for each in clauses[start - 1 : start + 1]):
            break
        start -= 1
    return start
