"""A back end that follows a script and remembers what it was asked."""

import asyncio
from pathlib import Path

from accord.language.backends.base import Backend
from accord.language.model import Reply

RELEASED_PROMPTS = Path(__file__).parents[2] / "examples" / "prompts-0.1.toml"


def signature(request):
    """Text that no other seat or node writes."""
    return f"~{request.seat}:{request.span.node}~"


def text_of(request):
    return "\n".join(message["content"] for message in request.prompt.messages())


def usual(request):
    if request.options:
        return request.options.labels[request.own_seed % len(request.options.labels)]
    return signature(request)


class ScriptedModel(Backend):
    origin, concurrency, timeout = "script", 64, None

    def __init__(self):
        super().__init__("script")
        self.script, self.requests = usual, []
        self.waves = []
        """The nodes that were waiting for a reply at the same time."""
        self._waiting = 0

    async def reply(self, request):
        if not self._waiting:
            self.waves.append([])
        self.waves[-1].append(request.span.node)
        self.requests.append(request)
        self._waiting += 1
        wave = self.waves[-1]
        for _ in range(40):
            await asyncio.sleep(0)
        if wave is self.waves[-1]:
            self._waiting = 0
        reply = self.script(request)
        return reply if isinstance(reply, Reply) else Reply(reply, 10, 5)

    def prompts(self):
        return {request.span.node: text_of(request) for request in self.requests}
