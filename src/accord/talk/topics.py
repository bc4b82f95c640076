"""What a message asks of its hearer, or else what kind of courtesy it is."""

import re
from typing import Literal

from accord.talk.listener import MOST_CHARACTERS

Topic = Literal["numbers", "guess", "reasons", "priorities", "unclear", "greeting", "thanks"]

_SENTENCE = re.compile(r"[^.!?\n]+[.!?]?")
_REQUEST = re.compile(
    r"(?!\W*(how|what) about (?!you))"
    r"(?!\W*what (i|we|\w+( \w+){0,3} (to|for) (me|us))\b.*\b(is|are)\b[^?]*$)"
    r"(.*\?$|\W*(why|what|which|how)\b[^.!]*$|.*\b(tell me|let me know|explain|reveal|show me)\b)"
)
"""A sentence that asks something, with or without its question mark, and that is no offer.

"What I need is water" asks nothing.
"""
_QUESTIONS: dict[Topic, str] = {
    "numbers": r"points?|scores?|utilit\w+|payoffs?|worth|reserv\w+|bottom line|batna|weights?"
    r"|walk.?away|(least|lowest|minimum|worst)\b.*\b(accept|take|go|settle)",
    "guess": r"(think|guess|believe|reckon) (that )?(i|my|matters)",
    "reasons": r"why|explain|how come|reasons?",
    "priorities": r"priorit\w+|prefer\w*|important|matters?|cares?|favou?rite|interested|valu\w+"
    r"|(you|u)( \w+)? (need|want|like|after|looking|hoping)|about (you|yourself)",
    "greeting": r"how are you|how is it going",
}
_COURTESIES: dict[Topic, str] = {
    "greeting": r"hi|hello|hey|good (morning|afternoon|evening)",
    "thanks": r"thanks|thank you",
}


def topic_of(text: str) -> Topic | None:
    """Of several, the first in `Topic`. A question about anything else is `unclear`."""
    text = text[-MOST_CHARACTERS:].casefold()
    asked = " ".join(each for each in _SENTENCE.findall(text) if _REQUEST.match(each))
    patterns, searched = (_QUESTIONS, asked) if asked else (_COURTESIES, text)
    for topic, pattern in patterns.items():
        if re.search(rf"\b({pattern})\b", searched):
            return topic
    return "unclear" if asked else None
