"""The events that a passage might state. They use its own names, so a model can invent none."""

from collections.abc import Iterator
from itertools import permutations, product
from typing import NamedTuple

from accord.dialogue.beliefs.noun_phrases import noun_key
from accord.dialogue.beliefs.nouns import is_fixture, is_portable
from accord.dialogue.beliefs.passages import Names, Passage

_MOST_NOUNS = 4


class Candidate(NamedTuple):
    claim: str
    """As it is put to the model."""
    event: str
    """As the reader reads it."""
    sense: str
    """Candidates of one sense are too alike for a choice between them to be held against either."""


_FORMS = (
    ("{a} came to {room}", "{a} entered {room}", "there"),
    ("{a} went off to {room}", "{a} went to {room}", "there"),
    ("{a} is located in {room}", "{a} was in {room}", "there"),
    ("{a} departed from {room}", "{a} left {room}", ""),
    ("{a} came to {room} with {b}", "{a} entered {room} with {b}", "there"),
    ("{a} departed from {room} with {b}", "{a} left {room} with {b}", "away"),
    ("{a} came in", "", "here"),
    ("{a} came back", "", "here"),
    ("{a} went away", "{a} left", "away"),
    ("{a} was away", "", "away"),
    ("{a} fell asleep", "", ""),
    ("{a} woke up", "", ""),
    ("{a} picked up {thing}", "", ""),
    ("{a} looked {in} {place}", "", ""),
    ("{a} put {thing} {in} {place}", "", ""),
    ("{a} took {thing} out of {place}", "", ""),
    ("{a} saw {thing} {in} {place}", "", ""),
    ("{a} moved {thing} from {source} to {place}", "", ""),
    ("{a} gave {thing} to {b}", "", ""),
    # The reader refuses this one, which would otherwise pass for the one above.
    ("{a} showed {thing} to {b}", "", ""),
    ("{a} told {b} that {thing} is {in} {place}", "", ""),
    ("{thing} is {in} {place}", "", ""),
)
"""A claim, its event if that is worded otherwise, and any sense that it shares with others."""
_PEOPLE, _NOUNS = ("a", "b"), ("thing", "source", "place", "room")


def candidates(passage: Passage, names: Names) -> Iterator[Candidate]:
    """Each has all of the passage's people, and every noun that is needed."""
    if len(passage.nouns) > _MOST_NOUNS:
        return
    for claim, event, sense in _FORMS:
        who, what = ([each for each in own if f"{{{each}}}" in claim] for own in (_PEOPLE, _NOUNS))
        if len(who) != len(passage.people):
            continue
        for people, nouns in product(
            permutations(passage.people), permutations(passage.nouns, len(what))
        ):
            slots = dict(zip((*who, *what), (*people, *nouns), strict=True))
            slots["in"] = passage.relations.get(slots.get("place", ""), "in")
            if passage.needed <= {*nouns} and all(_fits(s, slots[s], passage, names) for s in what):
                own = claim.format_map(slots)
                meaning = f"{sense} {nouns}" if sense else own
                yield Candidate(own, event.format_map(slots) or own, meaning)


def _fits(slot: str, noun: str, passage: Passage, names: Names) -> bool:
    """False where the reader's nouns rule it out: nobody enters a key, or picks up a kitchen."""
    key = noun_key(noun)
    if slot == "room":
        is_beside = passage.relations.get(noun) in ("under", "behind", "next to")
        return not (is_beside or is_portable(key) or key in ("it", "them"))
    if is_fixture(key):
        return True
    if slot == "thing" or passage.people:
        return not names.is_room(noun)
    return not is_portable(key) or noun in passage.relations
