"""`hf:NAME`: a Transformers model in this process. Calls that wait together form a batch."""

import asyncio
import threading
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from accord.core.errors import InputError
from accord.core.extras import require
from accord.language.backends.base import Backend
from accord.language.errors import ModelError, ModelSetupError
from accord.language.model import Reply, Request
from accord.language.servers import weights_in
from accord.language.thinking import THOUGHT_APART

if TYPE_CHECKING:
    from accord.language.backends.engine import Job

_QUIET_TURNS = 50
"""Turns of the event loop without a new call, after which all who will join a batch have."""


class Embedded(Backend):
    concurrency = 64
    timeout = None
    in_int8 = False

    def __init__(self, name: str) -> None:
        super().__init__(name)
        folder = Path(name).expanduser()
        self.origin = str(folder.resolve()) if folder.is_dir() else name
        self._waiting: list[tuple[Job, asyncio.Future[Reply]]] = []
        self._worker: asyncio.Task[None] | None = None
        self._closing = threading.Event()

    def open(self) -> None:
        try:
            require("torch", extra="neural")
            require("transformers", extra="neural")
        except InputError as error:
            raise ModelSetupError(str(error)) from None
        from accord.language.backends.engine import load_engine

        self._engine = load_engine(self.origin, weights_in(self.origin), self.in_int8)

    async def close(self) -> None:
        self._closing.set()

    async def reply(self, request: Request) -> Reply:
        future: asyncio.Future[Reply] = asyncio.get_running_loop().create_future()
        self._waiting.append((self._engine.job(request), future))
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        reply = await future
        return replace(reply, text=THOUGHT_APART + reply.text)

    def disowns(self, request: Request, reply: Reply) -> bool:
        return not reply.text.startswith(THOUGHT_APART) and _needs_care(self.origin)

    async def _work(self) -> None:
        while self._waiting:
            batch = await self._batch()
            jobs = [job for job, _ in batch]
            try:
                replies = await asyncio.to_thread(self._engine.run, jobs, self._closing)
            except Exception as error:
                for _, future in batch:
                    if not future.done():
                        future.set_exception(ModelError(f"hf:{self.origin} failed: {error!r}."))
            else:
                for (_, future), reply in zip(batch, replies, strict=False):
                    if not future.done():
                        future.set_result(reply)

    async def _batch(self) -> list[tuple["Job", "asyncio.Future[Reply]"]]:
        count = 0
        while count < len(self._waiting):
            count = len(self._waiting)
            for _ in range(_QUIET_TURNS):
                await asyncio.sleep(0)
        batch, self._waiting = self._waiting, []
        return [(job, future) for job, future in batch if not future.done()]


class EmbeddedInt8(Embedded):
    """`hf-int8:NAME`: the same, with its linear layers in 8-bit integers."""

    in_int8 = True


@cache
def _needs_care(name: str) -> bool:
    """Whether the model's files show a feature that unmarked replies were computed without."""
    try:
        from transformers import AutoConfig, AutoTokenizer

        from accord.language.backends.chat import Chat

        how = {"local_files_only": True, "trust_remote_code": False}
        config = AutoConfig.from_pretrained(name, **how)
        tokenizer = AutoTokenizer.from_pretrained(name, **how)
    except (ImportError, OSError, ValueError):  # A replay needs no model, so it may not be here.
        return False
    return "longrope" in config.to_json_string() or not Chat(tokenizer).is_plain
