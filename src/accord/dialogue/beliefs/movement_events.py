"""The events of a clause in which people come, go or are somewhere."""

import re
from collections.abc import Iterator

from accord.core.errors import quote
from accord.dialogue.beliefs.context import StoryContext
from accord.dialogue.beliefs.events import (
    Away,
    Be,
    Enter,
    Event,
    Leave,
    People,
    Spy,
    UnreadableError,
)
from accord.dialogue.beliefs.grammar import Clause
from accord.dialogue.beliefs.noun_phrases import key_of, listed, matches, noun_key, parts_of
from accord.dialogue.beliefs.nouns import MEALS, is_known
from accord.dialogue.beliefs.patterns import (
    AFIELD,
    BRIEFLY,
    ERRAND,
    REGIONS,
    SECRETLY,
    either,
    verbs,
)
from accord.dialogue.beliefs.people import is_pronoun
from accord.dialogue.beliefs.thing_events import moved
from accord.dialogue.beliefs.timing import since

_ARRIVES = verbs("enter come came arrive join")
_GOES = "go|goes|went|gone"
_OUTING = either(f"walk, run, swim, stroll, break, nap, bath, shower, work, school, {MEALS}")
_ERRAND_WORD = either(
    f"{ERRAND}, {_OUTING}, to, for, with, in, a, an, the, some, his, her, their, it, them, outside,"
    "friends?, call, mail, post, groceries, football, tennis, dishes"
)
_ELSEWHERE_IN_THE_HOUSE = "(?:.* )?" + either(
    "door, fridge, refrigerator, freezer, oven, stove, sink, dishwasher, microwave"
)


def walked(context: StoryContext, clause: Clause, people: People) -> Iterator[Event]:
    kind, parts, cast = clause.kind, clause.parts, context.cast
    company = parts.get("others", "")
    if company and not all(map(context.is_person, listed(company))):
        if kind == "be":
            _check_plaything(context, company)
        else:
            yield from moved(context, Clause("take", {"things": company}, ""), people)
    else:
        people += context.others(company, people)
    _check_is_open(context, clause, people)
    _check_errand(context, parts.get("errand", ""))
    phrase = parts.get("room") or parts.get("place") or parts.get("side")
    if phrase and key_of(phrase) == "room" and phrase.lower().startswith("another"):
        kind, phrase = "leave" if kind == "enter" else "away", None
    is_here = kind == "be" and not phrase and clause.has("here|present|inside")
    beside = cast.someone_here(people) if is_here else None
    if phrase and not _is_room(context, clause, phrase, people):
        if is_pronoun(phrase) or cast.is_person(phrase):
            beside = context.others(phrase, people)[0]
        elif context.is_container(phrase):
            context.container(phrase, None, people[0])
        # A walk to the basket or the window crosses no threshold, unless it is a walk back.
        kind, phrase = "return" if kind == "return" and cast.away & set(people) else "be", None
    elif clause.kind == "leave" and _may_stay(context, clause):
        kind = "be"
    room = context.props.room(phrase, people[0]) if phrase else None
    if kind in ("enter", "return") and context.call and {*people} & {*context.call.parties}:
        context.call = None
    is_going = kind == "enter" and (
        clause.has(_GOES) or not (clause.has("in|into|inside") or re.match(_ARRIVES, clause.verb))
    )
    is_elsewhere = room and ("side" in parts or (is_going and context.props.things))
    if kind in ("leave", "away") or is_elsewhere:
        cast.away |= set(people)
    elif kind != "be":
        cast.away -= set(people)
    if kind == "be":
        yield Be(people, room, since(clause), beside)
    elif kind == "away":
        yield Away(people, since(clause))
    elif kind == "leave":
        yield Leave(people, room, is_brief=clause.has(BRIEFLY))
    elif clause.has("quietly") and context.reading.may("it leaves open whether anyone notices"):
        yield Spy(people)
    else:
        yield Enter(people, room, is_return=kind == "return", is_going=is_going)


def _check_is_open(context: StoryContext, clause: Clause, people: People) -> None:
    cast = context.cast
    is_secret = clause.has(SECRETLY) or "unaware" in clause.parts
    if is_secret and (clause.kind == "leave" or set(cast.people) - cast.away - set(people)):
        raise UnreadableError("Accord does not model coming or going unnoticed by others")
    if clause.kind == "leave" and clause.has("(?:comes?|came) (?:out|off|away)"):
        raise UnreadableError('it does not say where to. Say "leaves" or "enters"')
    if clause.has(r"return\w* home") and not cast.away & set(people):
        raise UnreadableError('it is unclear whether home is here. Say "leaves" or "enters"')


def _check_plaything(context: StoryContext, phrase: str) -> None:
    if not context.is_thing(phrase) or matches(noun_key(phrase), context.props.things.values()):
        raise UnreadableError(f"it does not say what becomes of {quote(phrase)}")


def _check_errand(context: StoryContext, errand: str) -> None:
    """One who goes out "to peer through the keyhole" has not simply gone."""
    for word in errand.lower().split():
        is_noun = is_known(word) or context.is_thing(word) or context.cast.is_person(word)
        if word == "window" or not (is_noun or re.fullmatch(_ERRAND_WORD, word)):
            raise UnreadableError(f"it does not say what comes of going {quote(errand)}")
    if re.search(r"(?i)\blook\b(?! for)", errand):
        raise UnreadableError("it does not say what is seen")
    if any(map(context.is_thing, errand.split())):
        context.props.bring_up_in(errand)


def _may_stay(context: StoryContext, clause: Clause) -> bool:
    """One who "goes to make tea" need not leave the room."""
    if not clause.has(f"(?:{_GOES}) (?:to|for)") or clause.has(f"(?:for|an?) {_OUTING}|outside"):
        return False
    return context.reading.may('it does not say whether anyone leaves. Say "leaves" if so')


def _is_room(context: StoryContext, clause: Clause, phrase: str, people: People) -> bool:
    """False of something in the room. A noun that could be either is read both ways."""
    key, props, relation = noun_key(phrase), context.props, clause.parts.get("place_relation")
    if phrase.lower() in ("sleep", "bed"):
        raise UnreadableError('it does not say whether anyone leaves. Say "falls asleep" if not')
    is_sure = context.is_room_by_name(phrase) or key in context.usage.left
    is_sure |= bool(matches(key, props.rooms.values()) or re.fullmatch(REGIONS, key))
    can_be = is_sure or context.can_be_room(phrase)
    if "within" in clause.parts or (relation in ("under", "behind", "next to") and can_be):
        raise UnreadableError("it does not say which room that is, or what can be seen from it")
    if is_sure:
        return True
    if clause.kind == "leave" or (not can_be and clause.has("in|into|inside|under|behind|enter.*")):
        raise UnreadableError(f"{quote(key)} is not a room of the story")
    if not can_be:
        is_apart = re.fullmatch(f"{_ELSEWHERE_IN_THE_HOUSE}|{AFIELD}", key)
        is_here = key in props.containers or (key[-4:] != "door" and "kitchen" in props.rooms)
        if not is_apart or (is_here and not re.fullmatch(AFIELD, key)):
            return False
    elif relation == "on" and not re.fullmatch(AFIELD, key):
        raise UnreadableError("it does not say which room that is, or what can be seen from it")
    else:
        is_setting = len(people) > 1 and not (props.rooms or props.places)
        is_proper = not parts_of(phrase).determiner and clause.has(f"to {re.escape(phrase)}")
        if is_setting or is_proper or re.fullmatch(AFIELD, key):
            return True
    return not context.reading.may(
        f'it leaves open whether {quote(phrase)} is another room. Say "leaves" if so'
    )
