"""Fitting a prompt and its reply into the context window."""

from dataclasses import replace

from accord.language.errors import ModelSetupError, TooLongError
from accord.language.model import Prompt, Reply, Request, Responder

_CUT = " [...] "
_SHORTEST_TASK = 200


class Trimming:
    def __init__(self, inner: Responder) -> None:
        self._inner = inner

    async def reply(self, request: Request) -> Reply:
        whole = prompt = request.prompt
        tokens = request.max_tokens
        while True:
            try:
                reply = await self._inner.reply(replace(request, prompt=prompt, max_tokens=tokens))
                break
            except TooLongError as error:
                tokens = error.max_tokens or request.max_tokens
                if error.max_tokens:
                    continue
                shorter = trimmed(prompt, int(min(error.fits, 0.98) * prompt.characters))
            if shorter == prompt:
                raise ModelSetupError(
                    "The instructions, options and reply alone do not fit the context window. "
                    "Shorten them, lower max_tokens, or choose a larger window or model."
                )
            prompt = shorter
        if prompt is whole:
            return reply
        dropped = {
            "history": len(whole.history) - len(prompt.history),
            "notes": len(whole.notes) - len(prompt.notes),
            "task_characters": len(whole.task) - len(prompt.task),
        }
        return replace(reply, trimmed=dropped)


def trimmed(prompt: Prompt, characters: int) -> Prompt:
    """Drop the oldest history, then the earliest notes, then the middle of the task."""
    excess = prompt.characters - characters
    history, excess = _latest(prompt.history, excess)
    notes, excess = _latest(prompt.notes, excess)
    task = prompt.task
    half = max(len(task) - excess - len(_CUT), _SHORTEST_TASK) // 2
    if excess > 0 and 2 * half + len(_CUT) < len(task):
        task = task[:half] + _CUT + task[-half:]
    return replace(prompt, history=history, notes=notes, task=task)


def _latest(lines: tuple[str, ...], excess: int) -> tuple[tuple[str, ...], int]:
    start = 0
    while excess > 0 and start < len(lines):
        excess -= len(lines[start]) + 1
        start += 1
    return lines[start:], excess
