"""Time-outs, retries with back-off, and the cap on calls under way."""

import asyncio
import logging
import time

from accord.core.seeds import generator
from accord.language.errors import ModelError, RefusedFieldError, TransientError
from accord.language.model import Reply, Request, Responder

_FIRST_WAIT = 0.5
_LONGEST_WAIT = 30
_LONGEST_ASKED_WAIT = 600

_log = logging.getLogger("accord.models")


class Timed:
    def __init__(self, inner: Responder, seconds: float | None) -> None:
        self._inner, self._seconds = inner, seconds

    async def reply(self, request: Request) -> Reply:
        try:
            async with asyncio.timeout(self._seconds):
                return await self._inner.reply(request)
        except TimeoutError:
            raise TransientError(f"no reply within the --timeout of {self._seconds:g} s") from None


class Retrying:
    """A call keeps its slot while it waits, so a struggling server gets fewer calls, not more."""

    def __init__(self, inner: Responder, name: str, retries: int, concurrency: int) -> None:
        self._inner, self._name, self._retries = inner, name, retries
        self._slots = asyncio.Semaphore(concurrency)
        self._quiet_until = 0.0
        self._stopped: ModelError | None = None

    async def reply(self, request: Request) -> Reply:
        async with self._slots:
            try:
                return await self._persist(request)
            except ModelError as error:
                self._stopped = error
                raise

    async def _persist(self, request: Request) -> Reply:
        tries = 0
        while True:
            while (pause := self._quiet_until - time.monotonic()) > 0:
                await asyncio.sleep(pause)
            if self._stopped:
                raise self._stopped
            try:
                return await self._inner.reply(request)
            except RefusedFieldError as refusal:
                request.span.note("retry", reason=str(refusal), seconds=0)
                _log.warning("%s: %s.", self._name, refusal)
                continue
            except TransientError as fault:
                tries += 1
                wait = self._wait(fault, tries, request)
                request.span.note("retry", reason=str(fault), seconds=round(wait, 2))
                progress = f"Retry {tries} of {self._retries} in {wait:.1f} s"
                _log.warning("%s: %s. %s.", self._name, fault, progress)
            await asyncio.sleep(wait)

    def _wait(self, fault: TransientError, tries: int, request: Request) -> float:
        if tries > self._retries:
            count = "once" if tries == 1 else f"{tries} times in a row"
            raise ModelError(f"{self._name} failed {count}: {fault}.") from None
        jitter = generator(request.own_seed, "back-off", tries).uniform(0.75, 1.25)
        wait: float = min(_FIRST_WAIT * 2 ** (tries - 1), _LONGEST_WAIT) * jitter
        if fault.retry_after is None:
            return wait
        if fault.retry_after > _LONGEST_ASKED_WAIT:
            raise ModelError(
                f"{self._name}: {fault}. It asks for a pause of {fault.retry_after:,.0f} s."
            ) from None
        self._quiet_until = max(self._quiet_until, time.monotonic() + fault.retry_after)
        return max(wait, fault.retry_after)
