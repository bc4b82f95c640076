"""One event loop's models: each back end within its wrappers, under the policy in force."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from pathlib import Path
from typing import TypeVar

from accord.language.backends import base
from accord.language.model import Model, Reply, Request
from accord.language.policy import Meter, Policy, in_force
from accord.language.wrappers.budget import Budgeted
from accord.language.wrappers.cache import Cached, ReplyStore, default_path
from accord.language.wrappers.retrying import Retrying, Timed
from accord.language.wrappers.trimming import Trimming

_Result = TypeVar("_Result")


class _Opening:
    """Opens the back end when a reply is first missing from the cache."""

    def __init__(self, inner: Model, backend: base.Backend) -> None:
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
    def __init__(self, policy: Policy, meter: Meter, exits: AsyncExitStack) -> None:
        self._policy, self._meter, self._exits = policy, meter, exits
        self._models: dict[str, Model] = {}

    def model(self, name: str) -> Model:
        """Every seat and node that names a model shares its batches and its cap."""
        if name not in self._models:
            self._models[name] = self._stacked(name)
        return self._models[name]

    def _stacked(self, name: str) -> Model:
        policy, backend = self._policy, base.backend_for(name)
        self._exits.push_async_callback(backend.close)
        model: Model
        if policy.dry_run:
            model = Budgeted(base.DryRun(), Policy(), self._meter)
        else:
            model = Timed(backend, policy.timeout or backend.timeout)
            model = Trimming(Budgeted(model, policy, self._meter))
            model = Retrying(model, name, policy.retries, policy.concurrency or backend.concurrency)
            model = _Opening(model, backend)
        if policy.cache is False:
            return model
        path = policy.cache if isinstance(policy.cache, Path) else default_path(backend.origin)
        store = ReplyStore(path, read_only=policy.dry_run or policy.offline)
        self._exits.callback(store.close)
        return Cached(None if policy.offline else model, name, store, self._meter)


def consult(work: Callable[[Session], Awaitable[_Result]]) -> _Result:
    """Run asynchronous work with models from ordinary code."""
    policy, meter = in_force()

    async def in_session() -> _Result:
        async with AsyncExitStack() as exits:
            return await work(Session(policy, meter, exits))

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:  # A notebook has a loop of its own in this thread.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, in_session()).result()
    return asyncio.run(in_session())
