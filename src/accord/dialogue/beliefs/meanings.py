"""The events that one clause stands for."""

import re
from collections.abc import Iterator
from dataclasses import replace

from accord.core.errors import quote
from accord.dialogue.beliefs.cast import key_of, listed, matches, noun_of
from accord.dialogue.beliefs.context import Call, Context, People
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
from accord.dialogue.beliefs.timing import since
from accord.dialogue.beliefs.words import HOLLOW, SECRETLY, either, verbs

_CARRIES = verbs("take took carry bring brought")
_ARRIVES = verbs("enter come came arrive join")
_SOFTLY = rf"whisper\w*|privately|in private|{SECRETLY}"
_HAS = "has|have|had|owns|owned|holds|held|holding|keeps|kept"
_MEALS = "breakfast|lunch|dinner|supper|tea|picnic"
_STATES = either("hurry, rush, trouble, danger, love, pain, tears, charge, (?:.* )?mood")
_HANDLES = verbs("wear wore play read")
_WHITHER = re.compile(r"(?i)\b(?:upstairs|downstairs|outdoors|indoors|abroad|elsewhere|home)$")
_NO_THINGS = either(
    """look, peek, glance, seat, leave, trip, bus, train, taxi, stairs, lift, elevator, lost, ready,
    dressed, sleep, nap, sleepy, distracted, consciousness, sight(?: of .*)?, blindfold, eyes,
    goodbye, call, hide-and-seek"""
)
"""Said to be taken, got, had or lost, these change where someone is or what they can see."""
_WRITING = either("note, message, letter, sign, label, text, email, clue")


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
    if phrase and re.fullmatch(_STATES, key_of(phrase)):
        raise UnreadableError(f"{quote(noun_of(phrase))} is not a room")
    if (
        kind == "leave"
        and clause.has("(?:go|goes|went|gone) to")
        and _names_nearby(context, clause)
    ):
        raise UnreadableError('it does not say whether anyone leaves. Say "leaves" if so')
    if kind == "return" and clause.has(r"return\w* home") and not context.away & set(people):
        raise UnreadableError('it is unclear whether home is here. Say "leaves" or "enters"')
    if phrase and clause.has("leaves?|left") and not context.can_be_left(phrase):
        raise UnreadableError(f"{quote(noun_of(phrase))} is not a room of the story")
    if phrase and not _says_which_room(context, phrase, parts.get("place_relation")):
        raise UnreadableError("it does not say which room that is, or what can be seen from it")
    beside = None
    if phrase and not context.can_be_room(phrase):
        if kind == "leave" or (kind == "be" and clause.has("in|inside|under|behind")):
            raise UnreadableError(f"{quote(noun_of(phrase))} is not a room")
        beside = context.cast.named(phrase)[0] if context.cast.is_person(phrase) else None
        # A walk to the basket or the window crosses no threshold, unless it is a walk back.
        is_back = kind == "return" and context.away & set(people)
        kind, phrase = "return" if is_back else "be", None
    room = context.cast.room(phrase, people[0]) if phrase else None
    is_elsewhere = room and (
        "side" in parts
        or (kind == "enter" and clause.has("go|goes|went|gone") and bool(context.cast.things))
    )
    if kind in ("enter", "return") and context.call and {*people} & {*context.call.parties}:
        context.call = None
    if kind in ("leave", "away") or is_elsewhere:
        context.away |= set(people)
    elif kind != "be":
        context.away -= set(people)
    if kind in ("enter", "return"):
        is_inward = clause.has("in|into|inside") and not clause.has("go|goes|went|gone")
        is_going = kind == "enter" and not (is_inward or re.match(_ARRIVES, clause.verb))
        yield Enter(people, room, is_return=kind == "return", is_going=is_going)
    elif kind == "be":
        yield Be(people, room, since(clause), beside)
    else:
        yield Away(people, since(clause)) if kind == "away" else Leave(people, room)


def _names_nearby(context: Context, clause: Clause) -> bool:
    """True of "goes to get the key", where the story has one."""
    names = (*context.cast.things, *context.cast.containers, *context.containers)
    return any(clause.has(re.escape(name)) for name in names)


def _says_which_room(context: Context, phrase: str, relation: str | None) -> bool:
    """False of one who is "behind the door", "on the bus" or "next to the garage"."""
    if relation in (None, "at") or (relation == "on" and context.is_room(phrase)):
        return True
    return relation in ("on", "next to") and not context.can_be_room(phrase)


def moved(context: Context, clause: Clause, people: People) -> Iterator[Event]:
    actor, parts = people[0], clause.parts
    _check_literal(context, parts["things"])
    is_own = clause.has("puts?|placed?s?|has|had|keeps|kept|leaves|left|stored?s?")
    things = context.cast.things_of(
        parts["things"], actor, is_own=is_own, but=parts.get("place", "")
    )
    if any(map(context.is_room, things)):
        raise UnreadableError("a room cannot be moved")
    _check_nothing_lies_by(context, things)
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
    _check_no_trip(context, clause, things)
    is_state = clause.has(_HAS) and "perfect" not in parts and clause.kind != "put"
    if is_state and any(context.cast.places.get(each, (place,))[0] != place for each in things):
        raise UnreadableError("it does not say when the thing was moved")
    is_on_the_spot = clause.has(rf"{verbs('find found discover')}|{_MEALS}")
    if clause.kind == "find" and room == place and is_on_the_spot:
        yield Be(people, room)
    if clause.kind == "take" and clause.has("phone|telephone"):
        context.call = Call(people, is_remote=True)
    for thing in things:
        if key_of(thing) == key_of(place):
            raise UnreadableError("a thing cannot be put in itself")
        put = Put(people, thing, place, room, is_state, clause.has(SECRETLY), unaware)
        if source:
            context.cast.settle(thing, source)
            yield replace(put, place=source, room=None)
        context.cast.settle(thing, place)
        yield put
    if room == place and clause.has(_CARRIES):
        is_brought = clause.has(verbs("bring brought"))
        context.away = context.away - set(people) if is_brought else context.away | set(people)
        yield Enter(people, room, is_going=not is_brought)


def _check_literal(context: Context, phrases: str) -> None:
    for phrase in listed(phrases):
        key = key_of(noun_of(phrase))
        if _WHITHER.search(key):
            raise UnreadableError(
                'it does not say who goes where. Say "goes" in a clause of its own'
            )
        is_thing = key in context.cast.things or key in context.placed
        if re.fullmatch(_NO_THINGS, key) and not is_thing:
            raise UnreadableError(f"it does not say what {quote(key)} changes")


def _check_no_trip(context: Context, clause: Clause, things: tuple[str, ...]) -> None:
    """One who "takes the dog out" or "gets it from the garage" may or may not be back."""
    source = clause.parts.get("source")
    if source and context.is_room(source):
        is_trip = bool({*context.cast.rooms} - {key_of(noun_of(source))})
    else:
        is_new = not any(thing in context.cast.places for thing in things)
        is_trip = clause.kind == "take" and clause.has("out") and is_new and not source
    if is_trip:
        raise UnreadableError('it does not say whether anyone leaves. Say "leaves" if so')


def _check_nothing_lies_by(context: Context, things: tuple[str, ...]) -> None:
    """What is in a box or on it goes with it, but not what is under or behind it."""
    for spot, landmark in context.cast.spots.items():
        is_left_behind = landmark in things and not spot.startswith("on ")
        if is_left_behind and any(now == spot for now, *_ in context.cast.places.values()):
            raise UnreadableError(f"it does not say what becomes of what is {spot}")


def _first_place(
    context: Context, clause: Clause, things: tuple[str, ...], actor: str
) -> str | None:
    """What "from the basket" tells of things that the story has not yet placed."""
    phrase = clause.parts.get("source")
    if not phrase or any(thing in context.cast.places for thing in things):
        return None
    if phrase.lower() in ("it", "them") or context.is_room(phrase) or context.is_person(phrase):
        return None
    return context.container(phrase, clause.parts.get("source_relation"), actor)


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
        is_handled = "others" in parts and clause.has(_HANDLES)
        if not phrase or (clause.kind == "idle" and key in ("it", "them") and not is_handled):
            continue
        _check_literal(context, phrase)
        if key not in ("them", "rose") and context.is_person(phrase):
            company = {*people, *context.others(phrase, people)}
            is_apart = company & context.away and company - context.away
            if clause.kind == "notice" and company & context.away:
                raise UnreadableError("it does not say what was seen")
            if is_apart and re.match(verbs("greet play sit sat"), clause.verb):
                raise UnreadableError("it does not say who has joined whom")
            if clause.kind == "idle" and "others" in parts:
                context.call = Call(tuple(sorted(company)), is_remote=False)
        elif not is_placed and _is_informative(context, clause, phrase):
            raise UnreadableError("it does not say what is learnt")
        elif is_placed and is_handled:
            raise UnreadableError('it does not say where the thing is afterwards. Say "takes"')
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


def _is_informative(context: Context, clause: Clause, phrase: str) -> bool:
    """True of "reads the note" and "notices the change", but not of "sees a cat"."""
    key = key_of(noun_of(phrase))
    if re.fullmatch(_WRITING, key):
        return clause.kind == "notice" or clause.has(verbs("read"))
    if clause.kind != "notice" or re.match("(?i)an? |some ", phrase):
        return False
    is_known = key in context.containers or key in context.movables or key in context.hollow
    return not (is_known or any(key == key_of(topic) for topic in context.cast.topics))


def called(context: Context, clause: Clause, people: People) -> None:
    phrase = clause.parts.get("others", "")
    if phrase:
        _check_literal(context, phrase)
    is_known = phrase and all(map(context.is_person, listed(phrase)))
    if not phrase and clause.has(verbs("ring rang")):
        raise UnreadableError("it does not say who calls whom")
    is_remote = clause.has("phone") or not clause.has(verbs("talk chat speak spoke"))
    context.call = Call(people + (context.others(phrase, people) if is_known else ()), is_remote)


def looked(context: Context, clause: Clause, people: People) -> Iterator[Event]:
    phrase = clause.parts["place"]
    if context.is_room(phrase):
        raise UnreadableError("it does not say which containers were opened")
    relation, key = clause.parts.get("place_relation"), key_of(noun_of(phrase))
    is_container = key in context.containers or re.fullmatch(HOLLOW, key)
    if key in context.cast.things and not (relation or is_container):
        raise UnreadableError(f'{quote(key)} holds nothing. Say "finds" or "takes"')
    if relation or key_of(phrase) not in ("door", "window"):
        yield Look(people, context.container(phrase, relation, people[0]))


def said(context: Context, clause: Clause, people: People) -> Tell:
    if len(people) > 1:
        raise UnreadableError("only one person can speak at a time")
    parts, speaker = clause.parts, people[0]
    hearers = parts.get("hearers", "")
    is_claim = clause.has(r"claim(?:s|ed)?")
    is_public = hearers or is_claim or clause.has(r"announce\w*|publicly|in public")
    if hearers and not re.fullmatch("(?i)everyone|everybody|the others", hearers):
        tell = Tell(speaker, context.others(hearers, people), "", "", is_claim)
    elif not is_public and context.call and speaker in context.call.parties:
        listeners = tuple(party for party in context.call.parties if party != speaker)
        if not (listeners and context.call.is_open):
            raise UnreadableError("it leaves open who is on the call")
        tell = Tell(speaker, listeners, "", "", is_overheard=not clause.has(_SOFTLY))
    elif not hearers and clause.has(rf"{_SOFTLY}|shout\w*|(?:on the|over the|by) phone"):
        raise UnreadableError("it does not say to whom")
    else:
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
        if clause.parts.get("place_relation") not in (None, "on", "at"):
            raise UnreadableError("it does not say which room")
        room = context.cast.room(clause.parts["place"], None)
        return replace(tell, thing=context.cast.named(topic)[0], place=room or "room")
    thing = context.cast.thing(topic, tell.speaker, is_own=False)
    return replace(tell, thing=thing, place=context.place(clause, tell.speaker)[0])
