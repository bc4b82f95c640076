"""Speech retold by an onlooker: "I need your axe" becomes "the guard needs the smith's axe".

It has no tagger, so a verb agrees with its new subject only if it is a common one.
"""

import re

_IRREGULAR = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does"}
_NEGATED = {"aren't": "isn't", "weren't": "wasn't", "haven't": "hasn't", "don't": "doesn't"}
_AGREEING = _IRREGULAR | _NEGATED
_MODALS = (
    "can could will would shall should may might must did can't won't couldn't wouldn't didn't"
)
_VERBS = (
    "accept agree appreciate ask believe bring come drink eat enjoy expect fear feel find get give "
    "go guess hate hear hope keep know like live look love make mean miss need offer plan prefer "
    "promise propose remember require say see seem serve suggest suppose take tell thank think "
    "try understand use value want wish wonder work"
)
_ADVERBS = "also really just only still always never actually definitely totally too all both"
_CONTRACTED = {"m": "is", "re": "is", "ve": "has", "ll": "will", "d": "would"}
_WORDS = re.compile(r"([A-Za-z]+(?:'[A-Za-z]+)?)")


def called(name: str) -> str:
    """A role gets an article, and a proper name does not."""
    has_none = name[0].islower() and name.split()[0] not in ("the", "a", "an")
    return f"the {name}" if has_none else name


def conjugated(verb: str) -> str:
    if verb in _AGREEING:
        return _AGREEING[verb]
    if re.search(r"[^aeiou]y$", verb):
        return f"{verb[:-1]}ies"
    return verb + ("es" if verb.endswith(("s", "sh", "ch", "x", "o")) else "s")


def reported(text: str, speaker: str, listener: str) -> str:
    people = {"i": speaker, "you": listener}
    others = {
        **dict.fromkeys(("me", "myself"), speaker),
        **dict.fromkeys(("my", "mine"), f"{speaker}'s"),
        **dict.fromkeys(("your", "yours"), f"{listener}'s"),
        **{"yourself": listener, "we": "they", "us": "them", "our": "their", "ours": "theirs"},
    }
    # Words are at the odd places, and what lies between them at the even ones.
    pieces = _WORDS.split(text.replace("\u2019", "'"))
    for place in range(1, len(pieces), 2):
        word, _, ending = pieces[place].lower().partition("'")
        if word in people and ending in _CONTRACTED:
            pieces[place] = f"{people[word]} {_CONTRACTED[ending]}"
        elif word in people:
            pieces[place] = people[word]
            _agree(pieces, place, is_surely_subject=word == "i")
        elif word in others:
            pieces[place] = others[word] + f"'{ending}" * bool(ending)
    return "".join(pieces)


def _agree(pieces: list[str], subject: int, is_surely_subject: bool) -> None:
    before = pieces[subject - 2].lower() if subject > 1 and pieces[subject - 1].isspace() else ""
    if before in _AGREEING:
        pieces[subject - 2] = _AGREEING[before]
    elif before not in _MODALS.split() and (is_surely_subject or before not in ("let", "help")):
        for place in range(subject + 2, len(pieces), 2):
            word = pieces[place].lower()
            if pieces[place - 1].isspace() and word in _ADVERBS.split():
                continue
            if pieces[place - 1].isspace() and (word in _AGREEING or word in _VERBS.split()):
                pieces[place] = conjugated(word)
            break
