"""Time-outs, retries with back-off, and the cap on calls under way."""

import asyncio
import logging
import time
from functools import partial
from typing import TYPE_CHECKING

from accord.core.seeds import generator
from accord.language.errors import ModelError, RefusedFieldError, TransientError
from accord.language.model import Reply, Request, Responder

if TYPE_CHECKING:
    from tenacity import RetryCallState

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
        import tenacity  # Here, so that a game without a model never pays for the import.

        back_off = tenacity.wait_exponential(_FIRST_WAIT, _LONGEST_WAIT)

        def wait(state: tenacity.RetryCallState) -> float:
            # Seeded, since the wait is recorded in an event.
            rng = generator(request.own_seed, "back-off", state.attempt_number)
            return max(back_off(state) * rng.uniform(0.75, 1.25), _fault(state).retry_after or 0)

        retrying = tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception_type(TransientError),
            stop=tenacity.stop_after_attempt(self._retries + 1),
            wait=wait,
            before_sleep=partial(self._pause, request),
            reraise=True,
        )
        try:
            return await retrying(self._attempt, request)
        except TransientError as fault:
            count = f"{self._retries + 1} times in a row" if self._retries else "once"
            raise ModelError(f"{self._name} failed {count}: {fault}.") from None

    async def _attempt(self, request: Request) -> Reply:
        """A refused field is left out at once, and that counts as no retry."""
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

    def _pause(self, request: Request, state: "RetryCallState") -> None:
        """Report a retry. A pause that the server asks for holds back every call."""
        fault, wait = _fault(state), state.upcoming_sleep
        if (asked := fault.retry_after or 0) > _LONGEST_ASKED_WAIT:
            raise ModelError(f"{self._name}: {fault}. It asks for a pause of {asked:,.0f} s.")
        self._quiet_until = max(self._quiet_until, time.monotonic() + asked)
        request.span.note("retry", reason=str(fault), seconds=round(wait, 2))
        progress = f"Retry {state.attempt_number} of {self._retries} in {wait:.1f} s"
        _log.warning("%s: %s. %s.", self._name, fault, progress)


def _fault(state: "RetryCallState") -> TransientError:
    fault = state.outcome and state.outcome.exception()
    assert isinstance(fault, TransientError)
    return fault
