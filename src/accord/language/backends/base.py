"""What a session needs to know of a back end, and the names of back ends."""

from abc import ABC, abstractmethod

from accord.core.errors import quote
from accord.language.defaults import DEFAULT_MODEL
from accord.language.model import Reply, Request
from accord.language.quirks import Quirks


class Backend(ABC):
    """Making one costs nothing, so that a replay or a dry run needs no model."""

    origin: str
    """Where the model lives. It chooses the default cache, and is never stored or shown."""
    concurrency: int
    timeout: float | None
    quirks: Quirks | None = None
    """Of a model on a server, whose template, tokenizer and window cannot be looked at."""

    def open(self) -> None:  # noqa: B027 - optional to override
        """Get ready for a first call. It may take long, and is not timed."""

    @abstractmethod
    async def reply(self, request: Request) -> Reply: ...

    def disowns(self, request: Request, reply: Reply) -> bool:
        """Whether a cached reply comes from a fault that calls no longer have."""
        return False

    async def close(self) -> None:  # noqa: B027 - optional to override
        """Let go of connections."""


class DryRun:
    """Replies with the request's placeholder, its first option, or filler of full length."""

    async def reply(self, request: Request) -> Reply:
        prompt_tokens = request.prompt.estimated_tokens
        if request.options:
            return Reply(request.placeholder or request.options.labels[0], prompt_tokens, 1)
        return Reply(
            request.placeholder or "so " * request.max_tokens, prompt_tokens, request.max_tokens
        )


def checked_name(model: str) -> str:
    kind, _, name = (part.strip() for part in model.partition(":"))
    if kind.lower() == "hf" and not name:
        return DEFAULT_MODEL
    if kind.lower() not in ("hf", "openai") or not name:
        raise ValueError(
            f"{quote(model)} is not a model. Write hf:NAME for one that runs here, "
            "or openai:NAME for one on a server"
        )
    return f"{kind.lower()}:{name}"


def backend_for(model: str) -> Backend:
    from accord.language.backends.embedded import Embedded
    from accord.language.backends.server import Server

    kind, _, name = model.partition(":")
    return Embedded(name) if kind == "hf" else Server(name)
