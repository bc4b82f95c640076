"""What a session needs to know of a back end, and the stand-in of a dry run."""

from accord.language.errors import TooLongError
from accord.language.model import Model, Reply, Request
from accord.language.quirks import Quirks


class Backend(Model):
    """A model, with what the cache and the wrappers ask of it besides its replies."""

    origin: str
    """Where the model lives. It chooses the default cache, and is never stored or shown."""
    quirks: Quirks | None = None
    """Of a model on a server, whose template, tokenizer and window cannot be looked at."""

    def disowns(self, request: Request, reply: Reply) -> bool:
        """Whether a cached reply comes from a fault that calls no longer have."""
        return False


def check_fits(request: Request, window: int | None) -> None:
    """By an estimate, for a back end that has no tokenizer."""
    estimate = request.prompt.estimated_tokens
    if window and estimate + request.max_tokens > window:
        raise TooLongError((window - request.max_tokens) / estimate)


class DryRun:
    """Replies with the request's placeholder, its first option, or filler of full length."""

    async def reply(self, request: Request) -> Reply:
        prompt_tokens = request.prompt.estimated_tokens
        if request.options:
            return Reply(request.placeholder or request.options.labels[0], prompt_tokens, 1)
        return Reply(
            request.placeholder or "so " * request.max_tokens, prompt_tokens, request.max_tokens
        )
