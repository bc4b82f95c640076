"""The events that one clause stands for."""

import re
from collections.abc import Iterator
from dataclasses import replace

from accord.core.errors import quote
from accord.dialogue.beliefs.cast import key_of, listed, matches, noun_of
from accord.dialogue.beliefs.context import Context, People
from accord.dialogue.beliefs.events import (
    Away,
    Be,
    Enter,
    Event,
    Leave,
    Look,
    Put,
    Tell,
    UnreadableError,
)
from accord.dialogue.beliefs.grammar import Clause
from accord.dialogue.beliefs.words import SECRETLY, verbs

_CARRIES = verbs("take took carry bring brought")


def walked(context: Context, clause: Clause, people: People) -> Iterator[Event]:
    kind, parts = clause.kind, clause.parts
    company = parts.get("others", "")
    if company and not all(map(context.is_person, listed(company))):
        if kind == "be" and clause.has(r"play\w*"):
            company = ""
        else:
            yield from moved(context, Clause("take", {"things": company}, ""), people)
            company = ""
    people += context.others(company, people)
    is_secret = clause.has(SECRETLY) or "unaware" in parts
    if is_secret and (kind == "leave" or set(context.cast.people) - context.away - set(people)):
        raise UnreadableError("Accord does not model coming or going unnoticed by others")
    phrase = parts.get("room") or parts.get("place") or parts.get("side")
    if phrase and key_of(phrase) in ("sleep", "bed"):
        raise UnreadableError('it does not say for how long. Use "while ... is asleep"')
    if kind == "return" and clause.has(r"return\w* home") and not context.away & set(people):
        raise UnreadableError('it is unclear whether home is here. Say "leaves" or "enters"')
    if phrase and clause.has("leaves?|left") and not context.can_be_left(phrase):
        raise UnreadableError(f"{quote(noun_of(phrase))} is not a room of the story")
    if phrase and not context.can_be_room(phrase):
        if kind == "leave" or (kind == "be" and clause.has("in|inside|under|behind")):
            raise UnreadableError(f"{quote(noun_of(phrase))} is not a room")
        kind, phrase = "be", None  # A walk to the basket or the window crosses no threshold.
    room = context.cast.room(phrase, people[0]) if phrase else None
    is_elsewhere = room and (
        "side" in parts
        or (kind == "enter" and clause.has("go|goes|went|gone") and bool(context.cast.things))
    )
    if kind in ("leave", "away") or is_elsewhere:
        context.away |= set(people)
    elif kind != "be":
        context.away -= set(people)
    if kind in ("enter", "return"):
        yield Enter(people, room, is_return=kind == "return")
    else:
        yield Away(people) if kind == "away" else (Be if kind == "be" else Leave)(people, room)


def moved(context: Context, clause: Clause, people: People) -> Iterator[Event]:
    actor, parts = people[0], clause.parts
    is_own = clause.has("puts?|placed?s?|has|had|keeps|kept|leaves|left|stored?s?")
    things = context.cast.things_of(
        parts["things"], actor, is_own=is_own, but=parts.get("place", "")
    )
    if any(map(context.is_room, things)):
        raise UnreadableError("a room cannot be moved")
    room, source = None, _first_place(context, clause, things, actor)
    if "back" in parts:
        place = _earlier_place(context, things)
    elif clause.kind == "give":
        place = (*context.others(parts["taker"], people), actor)[0]
    elif clause.kind in ("take", "have"):
        place = actor
    else:
        place, room = context.place(clause, actor)
    unaware = context.others(parts.get("unaware"), people)
    for thing in things:
        if key_of(thing) == key_of(place):
            raise UnreadableError("a thing cannot be put in itself")
        put = Put(people, thing, place, room, False, clause.has(SECRETLY), unaware)
        if source:
            context.cast.settle(thing, source)
            yield replace(put, place=source, room=None)
        context.cast.settle(thing, place)
        yield put
    if room == place and clause.has(_CARRIES):
        is_brought = clause.has(verbs("bring brought"))
        context.away = context.away - set(people) if is_brought else context.away | set(people)
        yield Enter(people, room)


def _first_place(
    context: Context, clause: Clause, things: tuple[str, ...], actor: str
) -> str | None:
    """What "from the basket" tells of things that the story has not yet placed."""
    phrase = clause.parts.get("source")
    if not phrase or any(thing in context.cast.places for thing in things):
        return None
    if phrase.lower() in ("it", "them") or context.is_room(phrase) or context.is_person(phrase):
        return None
    return context.cast.container(phrase, actor)


def _earlier_place(context: Context, things: tuple[str, ...]) -> str:
    earlier = {context.cast.places.get(thing, ())[1:] for thing in things}
    if len(earlier) > 1 or () in earlier:
        raise UnreadableError("it does not say back to where")
    return earlier.pop()[0]


def described(context: Context, clause: Clause) -> Iterator[Event]:
    parts = clause.parts
    if "subject" not in parts or (clause.kind == "be" and "place" not in parts):
        raise UnreadableError("it does not say what is where")
    if clause.kind == "idle":
        return
    if clause.kind == "contain":
        clause = replace(clause, parts={"subject": parts["things"], "place": parts["subject"]})
    subject = re.sub(r"(?i)^they$", "them", clause.parts["subject"])
    clause = replace(clause, parts={**clause.parts, "things": subject})
    if clause.kind == "passive" and "others" in parts:
        yield from moved(context, clause, context.others(parts["others"], ()))
        return
    things = context.cast.things_of(subject, None)
    place, room = context.place(clause, None)
    is_reminder = clause.has("now|still|really|actually|remain(?:s|ed)?|stay(?:s|ed)?")
    unaware = context.others(parts.get("unaware"), ())
    for thing in things:
        if key_of(thing) == key_of(place):
            raise UnreadableError("a thing cannot be in itself")
        context.cast.settle(thing, place)
        yield Put((), thing, place, room, is_reminder, clause.has(SECRETLY), unaware)


def mentioned(context: Context, clause: Clause, people: People) -> Iterator[Event]:
    """Harmless, unless it is about something whose place the story follows."""
    parts = clause.parts
    for phrase in listed(parts.get("things") or parts.get("others") or ""):
        key = key_of(noun_of(phrase)) if phrase else ""
        is_placed = key in ("it", "them") or bool(matches(key, context.cast.things.values()))
        if not phrase or (clause.kind == "idle" and key in ("it", "them")):
            continue
        if key not in ("them", "rose") and context.is_person(phrase):
            if clause.kind == "notice" and context.away & set(people):
                raise UnreadableError("it does not say what was seen")
            context.others(phrase, people)
        elif clause.kind == "lose" and is_placed:
            raise UnreadableError("it does not say where the thing is afterwards")
        elif clause.kind == "notice" and is_placed:
            yield Put(people, context.cast.thing(phrase, people[0], is_own=False), None)
        elif clause.kind == "have" and (is_placed or key in context.movables):
            yield from moved(context, replace(clause, parts={"things": phrase}), people)
        elif clause.kind == "have" and key in context.containers:
            own = f"{people[0]}'s {noun_of(phrase)}" if len(people) == 1 else phrase
            context.cast.container(own, people[0])
        elif key not in context.containers:
            context.cast.bring_up(phrase)


def looked(context: Context, clause: Clause, people: People) -> Iterator[Event]:
    phrase = clause.parts["place"]
    if context.is_room(phrase):
        raise UnreadableError("it does not say which containers were opened")
    if key_of(phrase) not in ("door", "window"):
        yield Look(people, context.cast.container(phrase, people[0]))


def said(context: Context, clause: Clause, people: People) -> Tell:
    if len(people) > 1:
        raise UnreadableError("only one person can speak at a time")
    parts, speaker = clause.parts, people[0]
    hearers = parts.get("hearers", "")
    is_claim = clause.has(r"claim(?:s|ed)?")
    if hearers and not re.fullmatch("(?i)everyone|everybody|the others", hearers):
        tell = Tell(speaker, context.others(hearers, people), "", "", is_claim)
    elif not hearers and clause.has(rf"whisper\w*|privately|in private|{SECRETLY}"):
        raise UnreadableError("it does not say to whom")
    else:
        is_public = hearers or is_claim or clause.has(r"announce\w*|publicly|in public")
        reaches_all = is_public and not clause.has("(?:everyone|everybody|others) in the room")
        tell = Tell(speaker, "everyone" if reaches_all else "room", "", "", is_claim)
    return with_content(context, tell, parts.get("topic") or parts["moved"], clause)


def with_content(context: Context, tell: Tell, topic: str, clause: Clause) -> Tell:
    is_person = topic.lower() != "them" and context.is_person(topic)
    if "place" not in clause.parts:
        if is_person:
            raise UnreadableError("it does not say which room")
        return replace(tell, thing=context.cast.thing(topic, tell.speaker), place=None)
    if is_person:
        room = context.cast.room(clause.parts["place"], None)
        return replace(tell, thing=context.cast.named(topic)[0], place=room or "room")
    thing = context.cast.thing(topic, tell.speaker, is_own=False)
    return replace(tell, thing=thing, place=context.place(clause, tell.speaker)[0])
