"""Making up for what servers do. These lie beneath the cache, so no key depends on a lesson."""

from dataclasses import replace

from accord.language.choices import is_loose, is_structured
from accord.language.errors import TooLongError
from accord.language.model import Reply, Request, Responder
from accord.language.quirks import SMALLEST_WINDOW, Quirks
from accord.language.thinking import REFUSAL, shows_thinking, without_thinking

_LEAST_THINKING, _MOST_THINKING = 2048, 32_768
_ROUND_WINDOWS = (512, 1000)
_PADDING = " ." * 16


class _Adapting:
    def __init__(self, inner: Responder, quirks: Quirks) -> None:
        self._inner, self._quirks = inner, quirks


class ThinkingRoom(_Adapting):
    """Raises the limit on the replies of a model that spends its tokens on thinking."""

    async def reply(self, request: Request) -> Reply:
        quirks = self._quirks
        tokens = max(request.max_tokens, quirks.thinking_tokens)
        if request.options and request.attempt > 1:  # Its thinking may not have shown yet.
            tokens = max(tokens, 4 * _LEAST_THINKING)
        if request.window:
            free = request.window - request.prompt.estimated_tokens
            tokens = max(request.max_tokens, min(tokens, free))
        reply = await self._inner.reply(replace(request, max_tokens=tokens))
        if reply.cut_off and not without_thinking(reply.text):
            self._raise(4 * tokens)
        elif shows_thinking(reply.text):
            self._raise(2 * reply.reply_tokens)
        return reply

    def _raise(self, tokens: int) -> None:
        tokens = min(max(tokens, _LEAST_THINKING), _MOST_THINKING)
        self._quirks.thinking_tokens = max(self._quirks.thinking_tokens, tokens)


class Confirming(_Adapting):
    """Has the model restate as structured output a choice that it gave in prose."""

    async def reply(self, request: Request) -> Reply:
        reply, options = await self._inner.reply(request), request.options
        prose = without_thinking(reply.text)
        if (
            options is None
            or request.structured
            or "response_format" in self._quirks.refused
            or reply.text.startswith(REFUSAL)
            or (reply.cut_off and not shows_thinking(reply.text))  # It may be thinking.
            or not is_loose(prose, options, reply.cut_off)
        ):
            return reply
        second = await self._inner.reply(replace(request, structured=True, draft=prose))
        if not is_structured(without_thinking(second.text), options):
            if not second.cut_off:
                self._quirks.refused.add("response_format")
            return reply
        return second


class WholePrompt(_Adapting):
    """Notices a prompt that the server cut without a word, as Ollama does.

    The sign is a count of tokens that is low for the text, or is a round number as windows are.
    The proof is that a longer prompt gets the same count.
    """

    async def reply(self, request: Request) -> Reply:
        reply, quirks, prompt = await self._inner.reply(request), self._quirks, request.prompt
        count = reply.prompt_tokens
        if count != quirks.cut_at:
            if not _may_be_cut(request, reply, quirks):
                return replace(reply, trimmed={})
            if await self._count_when_longer(request) != count:
                sparsity = 1.1 * prompt.characters / count
                quirks.characters_per_token = max(quirks.characters_per_token, sparsity)
                return replace(reply, trimmed={})
            quirks.cut_at = count
        raise TooLongError(min(count / prompt.estimated_tokens, 0.75), was_sent=True)

    async def _count_when_longer(self, request: Request) -> int | None:
        longer = replace(request.prompt, task=request.prompt.task + _PADDING)
        try:
            asked = replace(request, prompt=longer, max_tokens=1, window=None)
            return (await self._inner.reply(asked)).prompt_tokens
        except TooLongError:  # A server that says so does not cut in silence.
            return None


def _may_be_cut(request: Request, reply: Reply, quirks: Quirks) -> bool:
    count = reply.prompt_tokens
    if count < SMALLEST_WINDOW or count == request.prompt.estimated_tokens:
        return False  # The estimate stands in where a server gives no count.
    is_round = any(min(count % step, -count % step) <= 4 for step in _ROUND_WINDOWS)
    return is_round or request.prompt.characters / count > quirks.characters_per_token
