"""The events of a clause about things: moving, describing, opening or only mentioning them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TypedDict

from accord.core.errors import quote
from accord.dialogue.beliefs.context import Call, StoryContext
from accord.dialogue.beliefs.events import (
    Be,
    ContradictionError,
    Enter,
    Event,
    Look,
    People,
    Put,
    UnreadableError,
)
from accord.dialogue.beliefs.grammar import Clause
from accord.dialogue.beliefs.noun_phrases import key_of, listed, matches, noun_key, parts_of
from accord.dialogue.beliefs.nouns import MEALS, are_akin, is_known, may_be_one
from accord.dialogue.beliefs.patterns import CARRIES, HOLLOW, MOVES, ROLES, SECRETLY, verbs
from accord.dialogue.beliefs.people import is_pronoun
from accord.dialogue.beliefs.speech_events import chatted

_HAS = "has|have|had|owns|owned|holds|held|holding|keeps|kept"
_FETCHES = verbs("get got fetch retrieve")
_FURTIVE = rf"quietly|{verbs('slip steal stole stolen')}"
_SHUTS = verbs("close shut")
_SCREENS = "(?:.* )?(?:door|window|curtains?|blinds?)"
_MAY_LEAVE = 'it does not say whether anyone leaves. Say "leaves" if so'


class Concealment(TypedDict):
    is_secret: bool
    unseen_by: People


def moved(context: StoryContext, clause: Clause, people: People) -> Iterator[Event]:
    actor, parts, props = people[0], clause.parts, context.props
    if (
        clause.kind == "find"
        and re.fullmatch(MEALS, parts["things"])
        and context.is_room(parts["place"])
    ):
        yield Be(people, props.room(parts["place"], actor))
        return
    _check_literal(context, clause)
    things = context.things(
        parts["things"], actor, "moved" if clause.has(MOVES) else "handled", parts.get("place", "")
    )
    if any(map(context.is_room, things)):
        raise UnreadableError("a room cannot be moved")
    _check_nothing_lies_by(context, things)
    _check_no_trip(context, clause, things)
    room, source = None, _first_place(context, clause, things, actor)
    if "back" in parts:
        place = _earlier_place(context, things)
    elif clause.kind == "give":
        place = context.others(parts["taker"], people)[0]
    elif clause.kind in ("take", "have"):
        place = actor
    else:
        place, room = context.place(clause, actor)
    is_state = clause.has(_HAS) and "perfect" not in parts and clause.kind != "put"
    is_elsewhere = any(props.places.get(each, (place,))[0] != place for each in things)
    if is_elsewhere and (is_state or clause.kind == "find"):
        raise ContradictionError("it does not say when the thing was moved")
    if clause.kind == "find" and room == place and clause.has(verbs("find found discover")):
        yield Be(people, room)
    if clause.kind == "take" and clause.has("phone|telephone"):
        context.call = Call(people, is_remote=True, is_open=False)
    put = Put(people, "", place, room, is_state, **concealment(context, clause, people))
    for thing in things:
        if key_of(thing) == key_of(place):
            raise ContradictionError("a thing cannot be put in itself")
        if source:
            props.settle(thing, source)
            yield replace(put, thing=thing, place=source, room=None)
        props.settle(thing, place)
        is_from_elsewhere = clause.kind == "take" or clause.has(f"{MOVES}|back")
        yield replace(
            put, thing=thing, is_from_elsewhere=is_from_elsewhere, is_carried=clause.has(CARRIES)
        )
    if not (is_state or clause.has(MOVES)):
        yield from _glances(context, put, things)
    if room == place and clause.has(CARRIES):
        is_brought, away = clause.has(verbs("bring brought")), context.cast.away
        context.cast.away = away - set(people) if is_brought else away | set(people)
        yield Enter(people, room, is_going=not is_brought)


def _glances(context: StoryContext, put: Put, things: tuple[str, ...]) -> Iterator[Look]:
    """One who handles a box, or puts a thing in it, may notice what else is there or gone."""
    places = context.props.places
    for container in dict.fromkeys((*things, *(p for thing in things for p in places[thing][:2]))):
        yield from _glance(
            context, Look(put.people, container, put.is_secret, put.unseen_by), things
        )


def _glance(context: StoryContext, look: Look, but: tuple[str, ...] = ()) -> Iterator[Look]:
    props, container = context.props, look.container
    has_held = any(container in past for thing, past in props.places.items() if thing not in but)
    reason = f"it leaves open whether anyone sees what is in the {container}"
    if has_held and container in props.containers.values() and context.reading.may(reason):
        yield look


def concealment(context: StoryContext, clause: Clause, people: People) -> Concealment:
    is_secret = clause.has(f"{SECRETLY}|privately|in private") or (
        clause.has(_FURTIVE)
        and context.reading.may('it leaves open whether others notice. Say "secretly" if not')
    )
    return {
        "is_secret": is_secret,
        "unseen_by": context.others(clause.parts.get("unaware"), people),
    }


def _check_literal(context: StoryContext, clause: Clause) -> None:
    """A move is taken at its word only of what is known to be a thing, to what is a place."""
    for phrase in listed(clause.parts["things"]):
        if not context.is_thing(phrase) and clause.kind != "passive":
            raise UnreadableError(
                f"it does not show that {quote(noun_key(phrase))} is a thing that can be moved. "
                "If it is, first say where it is"
            )
        is_brought_in = clause.has(_HAS) or (
            clause.kind == "put" and not clause.has(f"{MOVES}|{CARRIES}|from|out")
        )
        if parts_of(phrase).is_indefinite and not is_brought_in and _followed(context, phrase):
            raise UnreadableError(f'{quote(phrase)} may be one that the story has. Say "the" if so')
        if re.fullmatch(ROLES, noun_key(phrase)) and not is_known(noun_key(phrase)):
            raise UnreadableError(f"{phrase} is a person, and cannot be moved like a thing")
    if clause.has("hid(?:es?)?") and context.is_person(clause.parts.get("source", "it")):
        raise UnreadableError('it does not say who sees it. Say "secretly"')
    place = clause.parts.get("place", "it")
    if place.lower() in ("it", "them") or context.is_room(place) or context.cast.is_person(place):
        return
    is_bare = parts_of(place).noun == place and "_" not in place and not is_pronoun(place)
    if is_bare and not any(map(is_known, key_of(place).split())):
        raise UnreadableError(f"it does not show that {quote(place)} is a place for a thing")
    if clause.has(CARRIES) and not context.is_container(place):
        raise UnreadableError(_MAY_LEAVE)


def _check_no_trip(context: StoryContext, clause: Clause, things: tuple[str, ...]) -> None:
    """One who "takes the dog out" or "gets it from the garage" may or may not be back."""
    source, props = clause.parts.get("source"), context.props
    is_new = not any(thing in props.places for thing in things)
    if source and context.is_room(source):
        is_trip = bool({*props.rooms} - {noun_key(source)})
    elif source:
        is_trip = is_new and not (context.is_container(source) or context.is_person(source))
    else:
        is_trip = clause.kind == "take" and is_new and clause.has(f"out|{_FETCHES}")
    if is_trip:
        raise UnreadableError(_MAY_LEAVE)
    if clause.has("with (?:him|her|them)") and context.cast.away & set(context.cast.subject):
        raise UnreadableError('it goes back to before they left. Say "takes it and leaves"')


def _check_nothing_lies_by(context: StoryContext, things: tuple[str, ...]) -> None:
    """What is in a box or on it goes with it, but not what is under or behind it."""
    for spot, landmark in context.props.spots.items():
        is_left_behind = landmark in things and not spot.startswith("on ")
        if is_left_behind and any(now == spot for now, *_ in context.props.places.values()):
            raise UnreadableError(f"it does not say what becomes of what is {spot}")


def _first_place(
    context: StoryContext, clause: Clause, things: tuple[str, ...], actor: str | None
) -> str | None:
    """What "from the basket" tells of things that the story has not yet placed."""
    phrase, props = clause.parts.get("source"), context.props
    if not phrase or context.is_room(phrase):
        return None
    if phrase.lower() != "them" and context.is_person(phrase):
        source = context.others(phrase, (actor,) if actor else ())[0]
    else:
        source = context.container(phrase, clause.parts.get("source_relation"), actor)
    for thing in (thing for thing in things if thing in props.places):
        now = props.places[thing][0]
        if source not in (now, props.spots.get(now), *props.places.get(now, ())[:1]):
            raise ContradictionError(f"the {thing} was last said to be elsewhere")
        return None
    return source


def _earlier_place(context: StoryContext, things: tuple[str, ...]) -> str:
    places = {context.props.places.get(thing, ())[1:] for thing in things}
    earlier = [place for place in min(places) if place not in context.cast.people]
    if len(places) > 1 or not earlier:
        raise UnreadableError("it does not say back to where")
    return context.reading.pick(earlier, f"'back' may be to the {' or the '.join(earlier)}")


def described(context: StoryContext, clause: Clause) -> Iterator[Event]:
    parts, props = clause.parts, context.props
    if "subject" not in parts or (clause.kind == "be" and "place" not in parts):
        raise UnreadableError("it does not say what is where")
    if clause.kind == "idle":
        if "mood" not in parts or clause.has("open"):
            raise UnreadableError(f"it is unclear who {quote(parts['subject'])} is")
        if parts["subject"].lower() not in ("it", "they"):
            _touch(context, clause, parts["subject"], ())
        return
    if clause.kind == "contain":
        clause = replace(clause, parts={"subject": parts["things"], "place": parts["subject"]})
    subject = re.sub(r"(?i)^they$", "them", clause.parts["subject"])
    clause = replace(clause, parts={**clause.parts, "things": subject})
    if clause.kind == "passive" and "others" in parts:
        yield from moved(context, clause, context.others(parts["others"], ()))
        return
    if "others" in parts:
        raise UnreadableError(f"it does not say where {quote(parts['others'])} is")
    is_reminder = clause.has("now|still|really|actually|remain(?:s|ed)?|stay(?:s|ed)?|hidden")
    is_described = clause.kind != "passive" and not is_reminder
    things = context.things(subject, None, "described" if is_described else "handled")
    _check_is_no_scenery(context, clause, things)
    _check_nothing_lies_by(context, things if clause.kind == "passive" else ())
    place, room = context.place(clause, None)
    for thing in things:
        if key_of(thing) == key_of(place):
            raise ContradictionError("a thing cannot be in itself")
        props.settle(thing, place)
        yield Put((), thing, place, room, is_reminder, **concealment(context, clause, ()))


def _check_is_no_scenery(context: StoryContext, clause: Clause, things: tuple[str, ...]) -> None:
    """ "The room is in darkness" and "The smoke is in Bob's eyes" place nothing."""
    place = clause.parts["place"]
    is_placed = context.is_container(place) or context.is_room(place)
    for thing in things:
        is_thing = context.is_thing(thing) or context.is_container(thing)
        is_literal = (is_thing and bool(parts_of(place).determiner)) or is_placed
        if context.is_room(thing) or not (is_literal or context.is_container(place.split()[0])):
            raise UnreadableError(f"it does not show that {quote(thing)} is a thing in a place")


def looked(context: StoryContext, clause: Clause, people: People) -> Iterator[Event]:
    phrase, relation = clause.parts["place"], clause.parts.get("place_relation")
    key = noun_key(phrase)
    if context.is_room(phrase):
        raise UnreadableError("it does not say which containers were opened")
    if not relation and re.fullmatch(_SCREENS, key):
        return _check_nobody_is_outside(context)
    is_used = key in context.usage.containers or matches(key, context.props.containers.values())
    is_hollow = key in ("it", "them") or re.fullmatch(HOLLOW, key)
    if not (is_used or is_hollow or (relation and is_known(key))):
        raise UnreadableError(f"it does not say what is learnt from {quote(phrase)}")
    place = context.container(phrase, relation, people[0], is_opened=True)
    if not relation:
        context.props.bring_up(place)
    yield Look(people, place, **concealment(context, clause, people))


def _check_nobody_is_outside(context: StoryContext) -> None:
    if context.cast.away:
        raise UnreadableError("it leaves open what can now be seen from outside")


def mentioned(context: StoryContext, clause: Clause, people: People) -> Iterator[Event]:
    """Harmless only of what is known to be a person, or a thing whose place is not followed."""
    parts = clause.parts
    for phrase in filter(None, listed(parts.get("things") or parts.get("others") or "")):
        key = noun_key(phrase)
        if clause.kind == "feel":
            if "others" in parts and not context.is_thing(phrase):
                raise UnreadableError("it does not say where they look")
            _think_of(context, phrase, people)
        elif key != "them" and not context.is_thing(phrase) and context.is_person(phrase):
            yield from _met(context, clause, people, context.company(phrase, people))
        elif (
            clause.kind == "have"
            and context.is_container(phrase)
            and key not in context.usage.placed
        ):
            context.container(_owned(phrase, people), None, people[0])
        elif clause.kind == "have" and (
            key in context.usage.movables or _followed(context, phrase)
        ):
            yield from moved(context, replace(clause, parts={"things": phrase}), people)
        elif clause.kind == "notice" and _followed(context, phrase):
            (thing,) = context.things(phrase, people[0])
            if thing not in context.props.places:
                raise UnreadableError(f"it does not say where {quote(phrase)} is")
            yield Put(people, thing, None, **concealment(context, clause, people))
        elif clause.kind == "lose" and _followed(context, phrase, people):
            yield from _consumed(context, clause, phrase, people)
        else:
            _touch(context, clause, phrase, people)
            if clause.has(_SHUTS) and not re.fullmatch(_SCREENS, key):
                yield from _glance(context, Look(people, context.props.last_place[0]))


def _consumed(context: StoryContext, clause: Clause, phrase: str, people: People) -> Iterator[Put]:
    """What is eaten or lost has no place to answer with, except for those who missed it."""
    if not context.is_thing(phrase):
        raise UnreadableError(f"it does not say what {quote(phrase)} changes")
    (thing,) = context.things(phrase, people[0])
    place = context.reading.pick(
        ("nowhere", "anywhere"), "it does not say where the thing is afterwards"
    )
    context.props.settle(thing, place)
    yield Put(people, thing, place, **concealment(context, clause, people))


def _owned(phrase: str, people: People) -> str:
    is_own = len(people) == 1 and parts_of(phrase).is_indefinite
    return f"{people[0]}'s {parts_of(phrase).noun}" if is_own else phrase


def _think_of(context: StoryContext, phrase: str, people: People) -> None:
    if phrase.lower() in ("it", "them"):
        return
    if is_pronoun(phrase) or context.cast.is_person(phrase):
        context.others(phrase, people)
        return
    for name in matches(noun_key(phrase), context.props.things.values()) or [phrase]:
        context.props.bring_up(name)


def _followed(context: StoryContext, phrase: str, people: People = ()) -> bool:
    """True if it may be a thing whose place the story follows."""
    key, props, parts = noun_key(phrase), context.props, parts_of(phrase)
    if key in ("it", "them"):
        return True
    if context.is_container(phrase):
        return bool(matches(key, props.things.values()))
    is_own = parts.determiner in ("his", "her")
    return any(
        are_akin(key, noun_key(thing))
        or (
            may_be_one(key, noun_key(thing))
            and not parts.is_indefinite
            and (not is_own or props.holders.get(thing) in people)
        )
        for thing in props.places
    )


def _touch(context: StoryContext, clause: Clause, phrase: str, people: People) -> None:
    """Closing, having, losing or playing with something."""
    key, is_shut = noun_key(phrase), clause.has(_SHUTS)
    if re.fullmatch(_SCREENS, key) and is_shut:
        if context.usage.has_spy:
            raise UnreadableError("it leaves open what can now be seen from outside")
    elif is_shut and (key in ("it", "them") or context.is_container(phrase)):
        context.props.bring_up(context.container(phrase, None, next(iter(people), None)))
    elif "mood" in clause.parts:
        _think_of(context, phrase, people)
    elif not (context.is_thing(phrase) or context.is_container(phrase)):
        if not (clause.kind == "lose" and re.fullmatch(MEALS, key)):
            raise UnreadableError(f"it does not say what {quote(phrase)} changes")
    elif _followed(context, phrase, people):
        raise UnreadableError('it does not say where the thing is afterwards. Say "takes"')
    elif key in context.props.containers and clause.kind != "notice":
        raise UnreadableError(f"it does not say what becomes of what is in {quote(phrase)}")
    elif clause.has(r"read\w*|w[eo]\w*re?s?") and not clause.has("an?|socks|hat|coat|newspaper"):
        raise UnreadableError(f"it does not say what {quote(phrase)} changes")
    else:
        context.props.bring_up(phrase)


def _met(context: StoryContext, clause: Clause, people: People, others: People) -> Iterator[Event]:
    company = {*people, *others}
    if clause.kind in ("have", "lose") or clause.has(r"cover\w*|shuts?|clos\w+"):
        raise UnreadableError("it does not say what that changes")
    if company & context.cast.away or (clause.kind == "notice" and context.usage.has_spy):
        raise UnreadableError("it does not say who has joined whom, or what was seen")
    yield Be(people, beside=others[0])
    if clause.kind != "notice":
        chatted(context, people, others)
