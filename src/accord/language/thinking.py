"""A reply's text, and the parts of it that are not the answer: thinking and refusals.

A back end returns all that the model wrote, and marks in the text what a server sent in other
fields. The cache therefore holds raw replies, which are read anew each time that they are used.
"""

import re

MARKERS = {
    "<think>": "</think>",
    "<thinking>": "</thinking>",
    "<thought>": "</thought>",
    "<reasoning>": "</reasoning>",
    "<seed:think>": "</seed:think>",
    "[THINK]": "[/THINK]",
    "\u25c1think\u25b7": "\u25c1/think\u25b7",
    "<|START_THINKING|>": "<|END_THINKING|>",
    "<|begin_of_thought|>": "<|end_of_thought|>",
    "<|channel>thought\n": "<channel|>",
    "<|channel>": "<channel|>",
    "<|channel|>analysis<|message|>": "<|end|><|start|>assistant<|channel|>final<|message|>",
}
"""What opens thinking in each family of models, and what closes it."""
THOUGHT_APART = "<think></think>"
"""Opens a text from which the back end has kept any thinking apart."""
REFUSAL = "<refusal>"
"""Opens a text that is the cause of a refusal."""

_OPENS = re.compile("|".join(map(re.escape, MARKERS)))
# The last two patterns are what is left where a server drops special tokens.
_CLOSES = re.compile("|".join([*map(re.escape, MARKERS.values()), "assistantfinal"]))
_OPENS_BARE = re.compile(r"\s*(?:thought\n|analysis[A-Z]|<\|channel\|>analysis)")


def without_thinking(text: str) -> str:
    """What follows the last end of thinking. Nothing, if some thinking never ends."""
    *thoughts, rest = _CLOSES.split(text)
    if any(text.rfind(opener) > text.rfind(closer) for opener, closer in MARKERS.items()):
        return ""
    return "" if not thoughts and _OPENS_BARE.match(text) else rest.strip()


def shows_thinking(text: str) -> bool:
    return bool(_OPENS.search(text) or _CLOSES.search(text) or _OPENS_BARE.match(text))


def end_of_thinking(text: str) -> str:
    """The marker that would end the thinking which this text leaves open, if there is any."""
    ends = (end for start, end in MARKERS.items() if text.rfind(start) > text.rfind(end))
    return next(ends, "")
