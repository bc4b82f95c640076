"""What a model says to its partners, and the guard on that.

Under the guard, the call that writes a message is shown no private number, note or advice, so it
cannot be talked into telling one. What it writes is checked all the same.
"""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from accord.agents.llm.transcript import Transcript
from accord.core.acts import Accept, Act, Propose, Reject, Say
from accord.core.briefing import briefing_of
from accord.core.capabilities import Factored
from accord.core.parts import completed
from accord.core.seeds import generator
from accord.language.errors import UnusableReplyError
from accord.language.mind import SeatModel
from accord.language.model import Prompt
from accord.language.spans import Span
from accord.language.templates import Templates
from accord.talk.listener import Listener
from accord.talk.rewording import numbers_in
from accord.talk.speaker import Speaker

_MOST_CHARACTERS = 1000
_RECITED_WORDS = 7
"""So many in a row from a note or the briefing count as reading it out."""
_SENTENCE_END = re.compile(r"(?<=[.!?])\s")
_WORTH = re.compile(r"\b(points?|worth|valu(e|es|ed)|scores?|utility|reservation|payoff)\b", re.I)
_ASSENT = re.compile(
    r"\b(accept|agree|(is|s|have) a deal|take (it|that|your))|^\W*(deal|yes)\b", re.I
)
_ACCEPTANCE = re.compile(r"\b(I|we) accept\b", re.I)
"""A listener lets it pass while the speaker's own offer stands."""
_NUMBER = r"\d(?:[\d,.]*\d)?(?:e[-+]?\d+)?"


class Speech:
    def __init__(
        self, view: Any, seed: int, words: Templates, transcript: Transcript, persona: str
    ) -> None:
        self._seat, self._words, self._transcript = view.seat, words, transcript
        self._listener, self._ahead = Listener(view), Listener(view)
        """The second hears of an offer first, and so reads part of a deal as a change to that."""
        self._speaker = Speaker(view, generator(seed, "speech"))
        self._briefing = briefing_of(view)
        masked = _without_numbers(self._briefing, view)
        self._instructions = words("speech.instructions", briefing=masked, persona=persona)
        self._standing: Any = None

    def observe(self, seat: int, act: Act) -> None:
        self._listener.observe(seat, act)
        self._ahead.observe(seat, act)
        self._speaker.observe(seat, act)
        if isinstance(act, Propose):
            self._standing = act.deal

    async def text(
        self, model: SeatModel, act: Act | None, span: Span, unguarded: Prompt | None
    ) -> str | None:
        """Words for an act that is decided, or else an answer. None if the model finds none."""
        statement = self._speaker.message(act, ()).text
        kind = type(act).__name__.lower() if act else "answer"
        known = unguarded or Prompt(self._instructions, tuple(self._transcript.public))
        task, form = self._words(f"speech.{kind}", statement=statement), self._words("speech.form")
        if act:
            self._ahead.observe(self._seat, act)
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
        deals = [deal for deal in (self._standing, getattr(act, "deal", None)) if deal is not None]
        public = numbers_in(" ".join(map(self._transcript.terms, deals)))
        sentences = _SENTENCE_END.split(text)
        if numbers_in(text) - public or any(_WORTH.search(s) and numbers_in(s) for s in sentences):
            yield "gave_number"
        if any(_recites(text, each) for each in (self._briefing, *self._transcript.notes)):
            yield "recited"
        if any(self._misstates(act, each) for each in {text, *sentences}):
            yield "misstated"

    def _misstates(self, act: Act | None, text: str) -> bool:
        """Words need not state the act, but may state no other."""
        stated = type(self._listener.read(self._seat, text).act)
        allowed: set[type] = {Say, Propose, type(act)}
        if not isinstance(act, Accept):
            allowed.add(Reject)
        if isinstance(act, Propose) and not _ASSENT.search(text):
            allowed.add(Accept)  # Beside an offer, "this is fair" is about that.
        if stated not in allowed or (Accept is not type(act) and _ACCEPTANCE.search(text)):
            return True
        heard = self._ahead.read(self._seat, text)
        if not isinstance(heard.act, Propose):
            return False
        deal = self._standing if isinstance(act, Accept) else getattr(act, "deal", None)
        terms = self._transcript.terms
        return deal is None or terms(heard.act.deal) != terms(deal)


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


def _without_numbers(briefing: str, view: Any) -> str:
    """Digits stay only in seats' numbers, and in names such as "16 GB"."""
    parts = getattr(completed(view, [Factored]), "parts", ())
    values = (value for part in parts if not part.ordered for value in part.values)
    names = {str(name) for name in (*values, *(part.label for part in parts))}
    kept = [name for name in names if re.search(r"\d", name) and re.search(r"[^\W\d]|:", name)]
    present = sorted((name for name in kept if name in briefing), key=len, reverse=True)
    pattern = "|".join([r"[Ss]eat \d+", *map(re.escape, present)])
    return re.sub(rf"({pattern})(?!\d)|{_NUMBER}", lambda found: found[1] or "?", briefing)
