"""One event loop's models: each back end within its wrappers, under the policy in force."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from contextvars import copy_context
from pathlib import Path
from typing import TypeVar

from accord.language.backends import base, registry
from accord.language.errors import NotCachedError
from accord.language.model import Prompt, Reply, Request, Responder
from accord.language.policy import Meter, ModelPolicy, current_policy
from accord.language.spans import Span
from accord.language.thinking import shows_thinking
from accord.language.wrappers.adapting import Confirming, ThinkingRoom, WholePrompt
from accord.language.wrappers.budget import Budgeted
from accord.language.wrappers.cache import (
    Cached,
    ReplyStore,
    Vetting,
    default_path,
    shows_no_thinking,
)
from accord.language.wrappers.retrying import Retrying, Timed
from accord.language.wrappers.trimming import Trimming

_Result = TypeVar("_Result")
_PROBE_TOKENS = 2048


class _Opening:
    """Opens the back end when a reply is first missing from the cache."""

    def __init__(self, inner: Responder, backend: base.Backend) -> None:
        self._inner, self._backend, self._is_open = inner, backend, False
        self._failure: Exception | None = None

    async def reply(self, request: Request) -> Reply:
        if self._failure:
            raise self._failure
        if not self._is_open:
            try:
                self._backend.open()
            except Exception as error:
                self._failure = error
                raise
            self._is_open = True
        return await self._inner.reply(request)


class Session:
    def __init__(self, policy: ModelPolicy, meter: Meter, exits: AsyncExitStack) -> None:
        self._policy, self._meter, self._exits = policy, meter, exits
        self._models: dict[str, Responder] = {}
        self._backends: dict[str, base.Backend] = {}
        self._probes: dict[str, asyncio.Task[bool]] = {}

    def model(self, name: str) -> Responder:
        """Every seat and node that names a model shares its batches and its cap."""
        if name not in self._models:
            self._models[name] = self._stacked(name)
        return self._models[name]

    async def thinks_unmarked(self, name: str, probe: str) -> bool:
        """Whether a server's template opens the model's thinking, so that no reply marks its start.

        Only a finished reply can tell, so the model is given one short task, once for each cache.
        """
        if self._backends[name].quirks is None:
            return False
        if name not in self._probes:
            self._probes[name] = asyncio.create_task(self._probe(name, probe))
        return await self._probes[name]

    async def _probe(self, name: str, task: str) -> bool:
        request = Request(Prompt("", task=task), Span("probe"), 0, max_tokens=_PROBE_TOKENS)
        try:
            reply = await self.model(name).reply(request)
        except NotCachedError:
            if shows_no_thinking(path := self._cache_of(self._backends[name])):
                return False
            raise NotCachedError(
                f"{path} holds a reply of {name} that was cut off, and may be thinking. "
                "Drop --offline once, to ask the model."
            ) from None
        return reply.cut_off or not reply.text.strip() or shows_thinking(reply.text)

    def _cache_of(self, backend: base.Backend) -> Path:
        cache = self._policy.cache
        return cache if isinstance(cache, Path) else default_path(backend.origin)

    def _stacked(self, name: str) -> Responder:
        policy, backend = self._policy, registry.backend_for(name)
        self._backends[name] = backend
        self._exits.push_async_callback(backend.close)
        model: Responder
        if policy.dry_run:
            model = Budgeted(base.DryRun(), ModelPolicy(), self._meter)
        else:
            model = Timed(backend, policy.timeout or backend.timeout)
            model, quirks = Budgeted(model, policy, self._meter), backend.quirks
            if quirks:
                model = ThinkingRoom(Trimming(WholePrompt(model, quirks)), quirks)
            else:
                model = Trimming(model)
            model = Retrying(model, name, policy.retries, policy.concurrency or backend.concurrency)
            model = _Opening(Confirming(model, quirks) if quirks else model, backend)
        if policy.cache is False:
            return model
        store = ReplyStore(self._cache_of(backend), read_only=policy.dry_run or policy.offline)
        self._exits.callback(store.close)
        return Vetting(Cached(None if policy.offline else model, name, store, self._meter), backend)


def run_sync(work: Callable[[Session], Awaitable[_Result]]) -> _Result:
    """Run asynchronous work with models from ordinary code."""
    policy, meter = current_policy()

    async def in_session() -> _Result:
        async with AsyncExitStack() as exits:
            return await work(Session(policy, meter, exits))

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:  # A notebook has a loop of its own in this thread.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(copy_context().run, asyncio.run, in_session()).result()
    return asyncio.run(in_session())
