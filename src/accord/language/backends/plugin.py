"""A model from outside Accord as a back end, with its replies checked and its errors explained."""

import inspect
import math
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, TypeVar

from pydantic import Field

from accord.core.errors import InputError, quote
from accord.core.validation import Settings, validate
from accord.language.backends.base import Backend, check_fits
from accord.language.errors import ModelError, ModelSetupError, TransientError
from accord.language.model import Model, Prompt, Reply, Request

_Fields = TypeVar("_Fields", bound=Settings)


class _Attributes(Settings):
    version: str | int
    concurrency: int = Field(ge=1)
    timeout: Annotated[float, Field(gt=0)] | None
    window: Annotated[int, Field(ge=1)] | None


class _Given(Settings):
    """The fields of a reply that are the model's to fill."""

    text: str
    prompt_tokens: Annotated[int, Field(ge=0)] | None
    reply_tokens: Annotated[int, Field(ge=0)] | None
    cut_off: bool
    likelihoods: list[Annotated[float, Field(ge=0)]] | None


class Plugin(Backend):
    def __init__(self, name: str, provider: str, make: Callable[[], Model]) -> None:
        super().__init__(name)
        self.origin, self._is_open = provider, False
        with self._explained(ModelSetupError):
            self._model = make()
        own = _validated(_Attributes, self._model, name)
        self.version, self.concurrency = str(own.version), own.concurrency
        self.timeout, self.window = own.timeout, own.window

    def open(self) -> None:
        with self._explained(ModelSetupError):
            if inspect.iscoroutinefunction(self._model.open):
                raise ModelSetupError(f"{self.name}: write `def open`, without async.")
            self._model.open()
        self._is_open = True

    async def reply(self, request: Request) -> Reply:
        check_fits(request, min(filter(None, (request.window, self.window)), default=None))
        with self._explained(ModelError):
            try:
                pending = self._model.reply(request)
                if not inspect.isawaitable(pending):
                    raise ModelSetupError(f"{self.name}: write `async def reply`.")
                reply = await pending
            except (ConnectionError, TimeoutError) as error:
                raise TransientError(repr(error)) from error
        return self._checked(reply, request)

    async def close(self) -> None:
        if self._is_open:
            with self._explained(ModelError):
                if inspect.isawaitable(closing := self._model.close()):
                    await closing

    def _checked(self, reply: object, request: Request) -> Reply:
        """A faulty reply must not reach the cache, which would give it back for ever."""
        if not isinstance(reply, Reply):
            raise ModelSetupError(f"{self.name} returned {quote(reply)}. Return an accord.Reply.")
        given = _validated(_Given, reply, f"The reply of {self.name}")
        likelihoods = given.likelihoods or None
        if likelihoods:
            total = sum(likelihoods)
            if len(likelihoods) != len(request.choices) or not 0 < total < math.inf:
                raise ModelSetupError(
                    f"{self.name} gave the likelihoods {quote(likelihoods)} for "
                    f"{len(request.choices)} choices. Give one for each, not all zero, or None."
                )
            likelihoods = [each / total for each in likelihoods]
        # A budget of tokens must hold for a model that counts none.
        prompt_tokens = given.prompt_tokens or request.prompt.estimated_tokens
        reply_tokens = given.reply_tokens or Prompt(given.text).estimated_tokens
        return Reply(given.text, prompt_tokens, reply_tokens, given.cut_off, likelihoods)

    @contextmanager
    def _explained(self, kind: type[ModelError]) -> Iterator[None]:
        """Every trial would meet the same fault, so it stops a study and fails no trial."""
        try:
            yield
        except Exception as error:
            is_retried = isinstance(error, TransientError) and self._is_open
            if is_retried or isinstance(error, ModelError):
                raise
            frame = traceback.extract_tb(error.__traceback__)[-1]
            raise kind(
                f"{self.name} failed: {type(error).__name__}: {error} "
                f"({frame.filename}, line {frame.lineno})."
            ) from error


def _validated(fields: type[_Fields], source: object, where: str) -> _Fields:
    try:
        values = {name: getattr(source, name) for name in fields.model_fields}
        return validate(fields, values, where)
    except InputError as error:
        raise ModelSetupError(str(error)) from None
