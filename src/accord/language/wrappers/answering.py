"""From what a model wrote to an answer, by asking again if need be, and never by a default."""

from dataclasses import replace

import numpy as np

from accord.core.errors import quote
from accord.core.seeds import generator
from accord.language.choices import read_choice, without_thinking
from accord.language.errors import NotCachedError, UnusableReplyError
from accord.language.model import Model, Reply, Request
from accord.language.templates import Templates

ATTEMPTS = 3

_MOST_TOKENS = 8192


class Answering:
    def __init__(self, inner: Model, name: str, templates: Templates) -> None:
        self._inner, self._name, self._templates = inner, name, templates

    async def reply(self, request: Request) -> Reply:
        asked, paid, text, reason = request, False, "", ""
        if request.options and not request.draws:
            asked = replace(request, temperature=0)
        while asked.attempt % ATTEMPTS or not asked.attempt or (request.insists and not paid):
            try:
                reply = await self._inner.reply(asked)
            except NotCachedError:
                if asked.attempt < ATTEMPTS:
                    raise
                break
            paid |= not reply.cached
            reply, objection = self._read(reply, asked)
            _record(reply, asked, objection)
            if objection is None:
                return reply
            text, reason = reply.text, objection
            asked = self._again(request, asked, reply, reason)
        request.span.note("unusable", attempts=asked.attempt, reason=reason)
        raise UnusableReplyError(
            f"{self._name} gave no usable reply in {asked.attempt} attempts. "
            f"The last was {quote(text, 200)}: {reason}"
        )

    def _read(self, reply: Reply, request: Request) -> tuple[Reply, str | None]:
        reply = replace(reply, text=without_thinking(reply.text))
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
        )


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
    )
