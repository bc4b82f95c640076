"""The grammar of LIGHT's 12 actions: from a text to each way in which it can be read."""

from functools import lru_cache
from typing import NamedTuple

from accord.dialogue.graph import Kind

MAX_WORDS = 100


class Form(NamedTuple):
    kinds: tuple[Kind, ...]
    """Of each argument."""
    links: tuple[str, ...] = ()
    """The words that may stand between two arguments, the usual one first."""


_THING = Form((Kind.OBJECT,))
_AGENT = Form((Kind.AGENT,))
FORMS: dict[str, tuple[Form, ...]] = {
    "get": (_THING, Form((Kind.OBJECT, Kind.OBJECT), ("from",))),
    "drop": (_THING,),
    "put": (Form((Kind.OBJECT, Kind.OBJECT), ("in", "into", "inside", "on", "onto")),),
    "give": (Form((Kind.OBJECT, Kind.AGENT), ("to",)),),
    "steal": (Form((Kind.OBJECT, Kind.AGENT), ("from",)),),
    "wear": (_THING,),
    "wield": (_THING,),
    "remove": (_THING,),
    "eat": (_THING,),
    "drink": (_THING,),
    "hug": (_AGENT,),
    "hit": (_AGENT,),
}


class Reading(NamedTuple):
    verb: str
    phrases: tuple[str, ...]
    kinds: tuple[Kind, ...]


@lru_cache(1 << 16)
def readings(text: str) -> tuple[Reading, ...]:
    """A name may hold a linking word ("key to the cellar"), so each one is tried as the link."""
    verb, *words = text.split() or [""]
    verb = verb.casefold()
    if not 0 < len(words) <= MAX_WORDS:
        return ()
    found = []
    for kinds, links in FORMS.get(verb, ()):
        if not links:
            found.append(Reading(verb, (" ".join(words),), kinds))
        found += [
            Reading(verb, (" ".join(words[:cut]), " ".join(words[cut + 1 :])), kinds)
            for cut in range(1, len(words) - 1)
            if words[cut].casefold() in links
        ]
    return tuple(found)


def written(verb: str, *names: str) -> str:
    """The usual way to write an action."""
    link = FORMS[verb][-1].links[0] if len(names) > 1 else ""
    return f"{verb} {f' {link} '.join(names)}"


def why_unreadable(text: str) -> str:
    verb, *words = text.casefold().split() or [""]
    if verb not in FORMS:
        return f"an action begins with one of: {', '.join(FORMS)}"
    if len(words) > MAX_WORDS:
        return f"an action has at most {MAX_WORDS} words"
    blanks = ("SOMEONE" if kind is Kind.AGENT else "SOMETHING" for kind in FORMS[verb][0].kinds)
    return f"write it as: {written(verb, *blanks)}"
