"""The events of a clause in which someone speaks or calls."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

from accord.core.errors import quote
from accord.dialogue.beliefs.context import Call, StoryContext
from accord.dialogue.beliefs.events import Be, Event, People, Tell, UnreadableError
from accord.dialogue.beliefs.grammar import Clause
from accord.dialogue.beliefs.noun_phrases import listed, noun_key
from accord.dialogue.beliefs.patterns import ROLES, SECRETLY, verbs

_SOFTLY = rf"whisper\w*|privately|in private|{SECRETLY}"
_WRITES = verbs("text message email write wrote")


def chatted(context: StoryContext, people: People, others: People) -> None:
    context.call = Call((*people, *others), is_remote=False)


def called(
    context: StoryContext, clause: Clause, people: People, *, is_speech_next: bool
) -> Iterator[Event]:
    """Unless the story goes on to say what was said, it may have been anything."""
    phrase = clause.parts.get("others", "")
    if not phrase or not all(map(context.is_person, listed(phrase))):
        raise UnreadableError("it does not say who is on the call")
    is_remote = clause.has("phone") or not clause.has(verbs("talk chat speak spoke"))
    others = context.others(phrase, people) if is_remote else context.company(phrase, people)
    context.call = Call(people + others, is_remote)
    if is_speech_next:
        return
    reason = 'it does not say what is said. Say "tells ... that"'
    if is_remote:
        raise UnreadableError(reason)
    yield Be(people, beside=others[0])
    if context.props.places and context.reading.may(reason):
        for speaker, listener in permutations(people + others, 2):
            for thing in context.props.places:
                yield Tell(speaker, (listener,), thing, None)


def said(context: StoryContext, clause: Clause, people: People) -> Tell:
    if len(people) > 1:
        raise UnreadableError("only one person can speak at a time")
    parts, speaker, call = clause.parts, people[0], context.call
    if speaker in context.cast.nameless and not re.fullmatch(ROLES, noun_key(speaker).split()[-1]):
        raise UnreadableError(f"it does not show that {quote(speaker)} is someone who can be heard")
    hearers = parts.get("hearers", "")
    is_claim = clause.has(r"claim(?:s|ed)?")
    is_public = hearers or is_claim or clause.has(r"announce\w*|publicly|in public")
    is_soft = clause.has(f"{_SOFTLY}|{_WRITES}") or "unaware" in parts
    if hearers and not re.fullmatch("(?i)everyone|everybody|the others", hearers):
        listeners = context.others(hearers, people)
        tell = Tell(speaker, listeners, "", "", is_claim, False if is_soft else None)
    elif not is_public and call and speaker in call.parties:
        listeners = tuple(party for party in call.parties if party != speaker)
        if not (listeners and call.is_open):
            raise UnreadableError("it leaves open who is on the call")
        tell = Tell(speaker, listeners, "", "", is_overheard=not is_soft)
    elif "unaware" in parts or (
        not hearers and clause.has(rf"{_SOFTLY}|quietly|shout\w*|(?:on the|over the|by) phone")
    ):
        raise UnreadableError("it does not say to whom")
    elif is_public and not clause.has("(?:everyone|everybody|others) in the room"):
        is_to_all = clause.has("publicly|in public")
        tell = Tell(speaker, "everyone" if is_to_all else "public", "", "", is_claim)
    else:
        tell = Tell(speaker, "room", "", "", is_claim)
    return with_content(context, tell, parts.get("topic") or parts["moved"], clause)


def with_content(context: StoryContext, tell: Tell, topic: str, clause: Clause) -> Tell:
    parts = clause.parts
    if clause.verb.endswith("s") and "topic" in parts and clause.has("was|were"):
        raise UnreadableError("it is about where something was, and not where it is")
    is_person = topic.lower() != "them" and context.is_person(topic)
    if is_person:
        is_in = parts.get("place_relation") in (None, "on", "at") and "within" not in parts
        if not ("place" in parts and is_in and context.is_room(parts["place"])):
            raise UnreadableError("it does not say which room")
        room = context.props.room(parts["place"], None)
        return replace(tell, thing=context.cast.named(topic)[0], place=room or "room")
    if "place" not in parts and clause.has("lie[sd]|falsely"):
        raise UnreadableError("it does not say which place is named")
    thing = context.things(topic, tell.speaker, but=parts.get("place", ""))[0]
    place = context.place(clause, tell.speaker)[0] if "place" in parts else None
    return replace(tell, thing=thing, place=place)
