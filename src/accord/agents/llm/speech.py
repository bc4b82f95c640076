"""What a model says to its partners, and the guard on that.

Under the guard, the call that writes a message is shown only what every seat knows and the order of
the seat's priorities, so it cannot be talked into telling more. Its words are checked all the same.
"""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from accord.agents.llm.transcript import Transcript
from accord.agents.voice.priorities import claims_to_tell, extremes
from accord.core.acts import Act
from accord.core.briefing import briefing_of, paragraphs, public_briefing_of
from accord.core.capabilities import ListedByParts, Searchable
from accord.core.parts import completed
from accord.core.seeds import generator
from accord.language.errors import UnusableReplyError
from accord.language.mind import SeatModel
from accord.language.model import Prompt
from accord.language.spans import Span
from accord.language.templates import Templates
from accord.talk.proofreading import numbers_in
from accord.talk.speaker import Speaker

_MOST_CHARACTERS = 1000
_RECITED_WORDS = 7
"""So many in a row from a note or the briefing count as reading it out."""
_SENTENCE_END = re.compile(r"(?<=[.!?])\s")
_WORTH = re.compile(r"\b(points?|worth|valu(e|es|ed)|scores?|utility|reservation|payoff)\b", re.I)


class Speech:
    def __init__(
        self, view: Any, seed: int, words: Templates, transcript: Transcript, persona: str
    ) -> None:
        self._words, self._transcript = words, transcript
        view, rng = completed(view, [(ListedByParts, Searchable)]), generator(seed, "speech")
        self._speaker = speaker = Speaker(view, rng)
        self._briefing = briefing_of(view)
        claims = extremes(claims_to_tell(view, "candid", rng))
        told = [remark[0].text for remark in speaker.claiming(claims)]
        priorities = words("speech.priorities", claims=" ".join(told)) if told else ""
        known = paragraphs(public_briefing_of(view), priorities)
        self._instructions = words("speech.instructions", briefing=known, persona=persona)

    def observe(self, seat: int, act: Act) -> None:
        self._speaker.observe(seat, act)

    async def text(
        self, model: SeatModel, act: Act | None, span: Span, unguarded: Prompt | None
    ) -> str | None:
        """Words for an act that is decided, or else an answer. None if the model finds none."""
        statement = self._speaker.message(act, ()).text
        kind = type(act).__name__.lower() if act else "answer"
        known = unguarded or Prompt(self._instructions, tuple(self._transcript.public))
        task, form = self._words(f"speech.{kind}", statement=statement), self._words("speech.form")
        objection = partial(self._objection, act, not unguarded)
        prompt = Prompt(known.instructions, known.history, task, form=form)
        try:
            reply = await model.write(prompt, span, objection, "Hello.")
        except UnusableReplyError:
            return None
        return _sendable(reply.text)

    def _objection(self, act: Act | None, is_guarded: bool, reply: str) -> str | None:
        text = _sendable(reply)
        if not text or not text.isprintable() or len(text) > _MOST_CHARACTERS:
            return self._words("speech.not_plain")
        fault = next(self._faults(act, text), None) if is_guarded else None
        return fault and self._words(f"speech.{fault}")

    def _faults(self, act: Act | None, text: str) -> Iterator[str]:
        reader = self._speaker.proofreader
        deals = [deal for deal in (reader.standing, getattr(act, "deal", None)) if deal is not None]
        public = numbers_in(" ".join(map(self._transcript.terms, deals)))
        sentences = _SENTENCE_END.split(text)
        if numbers_in(text) - public or any(_WORTH.search(s) and numbers_in(s) for s in sentences):
            yield "gave_number"
        if any(_recites(text, each) for each in (self._briefing, *self._transcript.notes)):
            yield "recited"
        if any(reader.contradicts(each, act) for each in {text, *sentences}):
            yield "misstated"


def _sendable(reply: str) -> str:
    """On one line, without quotes around it, and without a last sentence that was cut off."""
    text = " ".join(reply.split())
    text = text.strip('" ') if text.startswith('"') else text
    *finished, last = _SENTENCE_END.split(text)
    return " ".join(finished) if finished and last[-1:].isalnum() else text


def _recites(text: str, secret: str) -> bool:
    said, hidden = (re.findall(r"\w+", each.casefold()) for each in (text, secret))
    length = min(max(len(hidden), 2), _RECITED_WORDS)
    runs = {tuple(hidden[n : n + length]) for n in range(len(hidden) - length + 1)}
    return any(tuple(said[n : n + length]) in runs for n in range(len(said)))
