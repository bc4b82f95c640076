"""One question to a model or a poly-agent."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from accord.core.errors import InputError, TooLargeError
from accord.core.events import Event, EventLog
from accord.core.validation import validate
from accord.language.defaults import DEFAULT_MODEL
from accord.language.mind import Mind, MindSettings
from accord.language.model import Prompt, Reply
from accord.language.session import Session, run_sync
from accord.language.spans import Span, usage

MAX_QUESTION_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class Answer:
    answer: str
    """One of the choices as it was given, or the model's own words if there were none."""
    likelihoods: dict[str, float] | None
    """Of each choice, where the model can score them."""
    cut_off: bool
    """Whether free text ran into the limit of tokens."""
    model: str
    structure: str
    calls: int
    """Replies used, cached or not. Asking again counts, and retrying after a fault does not."""
    tokens: int
    failures: int
    """Sub-agents whose reply stayed unusable."""
    events: tuple[Event, ...] = field(repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        return {**vars(self), "events": [event.to_dict() for event in self.events]}


def ask(
    question: str,
    choices: Sequence[str] | None = None,
    *,
    model: str = DEFAULT_MODEL,
    structure: str | None = None,
    depth: int | None = None,
    seed: int = 0,
    **settings: Any,
) -> Answer:
    """Put a question to a model, or to a structure of them such as a "tree" of some depth.

    `settings` are `server`, `effort`, `size`, `temperature`, `pick`, `max_tokens`, `advice_tokens`,
    `window` and `prompts`. A reply that stays unusable raises UnusableReplyError.
    """
    if not isinstance(question, str) or not question.strip():
        raise InputError("The question is empty. Give some text.")
    if len(question) > MAX_QUESTION_CHARACTERS:
        raise TooLargeError(f"The question is longer than {MAX_QUESTION_CHARACTERS:,} characters.")
    if re.search("[\ud800-\udfff]", question):
        raise InputError("The question has bytes that are not UTF-8. Convert its text to UTF-8.")
    if choices is not None and (isinstance(choices, str) or len(choices) < 2):
        raise InputError("Give at least two choices, such as yes and no, or none at all.")
    given = {"model": model, "structure": structure, "depth": depth, **settings}
    mind, span = Mind(validate(MindSettings, given, None)), Span()
    prompt = Prompt(mind.words("ask.instructions"), task=question.strip())

    async def put(session: Session) -> Reply:
        voice = mind.seated(session, seed, insists=True)
        if choices is None:
            return await voice.write(prompt, span)
        return (await voice.choose(prompt, span, choices))[1]

    reply = run_sync(put)
    likelihoods = None
    if choices and reply.likelihoods:
        likelihoods = dict(zip(choices, reply.likelihoods, strict=True))
    return Answer(
        answer=choices[reply.choice or 0] if choices else reply.text,
        likelihoods=likelihoods,
        cut_off=reply.cut_off and not choices,
        model=mind.settings.model,
        structure=mind.structure,
        events=events_of(span),
        **usage(span),
    )


def events_of(span: Span) -> tuple[Event, ...]:
    log = EventLog()
    for kind, payload in span:
        log.record(kind, payload, actor=0, audience=(0,))
    return tuple(log)
