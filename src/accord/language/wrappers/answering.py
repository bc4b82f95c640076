"""From what a model wrote to an answer, by asking again if need be, and never by a default."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

import numpy as np

from accord.core.errors import quote
from accord.core.seeds import generator
from accord.language.choices import read_choice
from accord.language.errors import NotCachedError, UnusableReplyError
from accord.language.model import Reply, Request, Responder
from accord.language.templates import Templates
from accord.language.thinking import REFUSAL, shows_thinking, without_thinking

ATTEMPTS = 3

_MOST_TOKENS = 8192


class Answering:
    def __init__(
        self,
        inner: Responder,
        name: str,
        templates: Templates,
        thinks: Callable[[], Awaitable[bool]],
    ) -> None:
        """`thinks` says whether the model's replies may open with thinking that has no marker."""
        self._inner, self._name, self._templates, self._thinks = inner, name, templates, thinks

    async def reply(self, request: Request) -> Reply:
        asked, paid, text, cause = request, False, "", ""
        if request.options and not request.draws:
            asked = replace(request, temperature=0)
        while asked.attempt % ATTEMPTS or not asked.attempt or (request.insists and not paid):
            try:
                raw = await self._inner.reply(asked)
            except NotCachedError:
                if asked.attempt < ATTEMPTS:
                    raise
                break
            paid |= not raw.cached
            reply, objection = self._read(raw, asked)
            may_be_thinking = raw.cut_off and not shows_thinking(raw.text)
            if objection is None and may_be_thinking and await self._thinks():
                reply, objection = self._read(replace(raw, text="", likelihoods=None), asked)
            if objection is None:
                _record(reply, asked, None)
                return reply
            text, cause = "" if may_be_thinking else reply.text, _cause(raw, objection)
            _record(replace(reply, text=text), asked, cause)
            asked = self._again(request, asked, reply, objection)
        request.span.note("unusable", attempts=asked.attempt, reason=cause)
        raise UnusableReplyError(
            f"{self._name} gave no usable reply in {asked.attempt} attempts. "
            + (f"The last was {quote(text, 200)}: {cause}" if text else f"The last: {cause}")
        )

    def _read(self, reply: Reply, request: Request) -> tuple[Reply, str | None]:
        text = "" if reply.text.startswith(REFUSAL) else without_thinking(reply.text)
        reply = replace(reply, text=text)
        if request.options and reply.likelihoods:
            choice = _picked(reply.likelihoods, request)
            return replace(reply, text=request.options.labels[choice], choice=choice), None
        if not reply.text:
            return reply, self._templates("answer.was_empty")
        if request.options:
            read = read_choice(reply.text, request.options, reply.cut_off)
            unclear = self._templates("answer.was_unclear")
            return replace(reply, choice=read), unclear if read is None else None
        return reply, request.objection(reply.text) if request.objection else None

    def _again(self, first: Request, last: Request, reply: Reply, reason: str) -> Request:
        form = f"{self._templates('answer.again', reason=reason)} {first.prompt.form}"
        # Cut off before its first word, it spent its tokens on reasoning that is not shown.
        growth = (4 if reply.text else 16) if reply.cut_off else 1
        tokens = min(last.max_tokens * growth, _MOST_TOKENS, (first.window or 10**9) // 2)
        return replace(
            first,
            prompt=replace(first.prompt, form=form),
            attempt=last.attempt + 1,
            max_tokens=max(tokens, first.max_tokens),
            # Only after prose: some servers answer nothing when a model thinks under a schema.
            structured=bool(reply.text) and not reply.cut_off,
        )


def _cause(raw: Reply, objection: str) -> str:
    """What the user is told. The model is told the objection."""
    if raw.text.startswith(REFUSAL):
        return f"it was refused: {quote(raw.text.removeprefix(REFUSAL), 240)}."
    return "it was cut off before an answer. Raise max_tokens." if raw.cut_off else objection


def _picked(likelihoods: list[float], request: Request) -> int:
    if not (request.draws and request.temperature):
        return int(np.argmax(likelihoods))
    weights = (np.array(likelihoods) / max(likelihoods)) ** (1 / request.temperature)
    return int(generator(request.own_seed, "pick").choice(len(weights), p=weights / weights.sum()))


def _record(reply: Reply, request: Request, objection: str | None) -> None:
    if reply.trimmed:
        request.span.note("trimmed", **reply.trimmed)
    texts = request.options.texts if request.options else ()
    request.span.note(
        "reply",
        attempt=request.attempt,
        text=reply.text,
        choice=None if reply.choice is None else texts[reply.choice],
        likelihoods=reply.likelihoods and dict(zip(texts, reply.likelihoods, strict=True)),
        cut_off=reply.cut_off or None,
        refused=objection,
        tokens=reply.prompt_tokens + reply.reply_tokens,
        written=reply.reply_tokens,
    )
