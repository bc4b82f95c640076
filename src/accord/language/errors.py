"""The ways in which asking a model goes wrong."""

from accord.core.errors import AccordError, InputError, StoppedError


class ModelError(StoppedError):
    """A model cannot be reached, or its budget is spent. Replies so far are in the cache."""


class ModelSetupError(ModelError, InputError):
    """A wrong name, key or address. It stops a study, since every trial would meet it."""


class NotCachedError(ModelError):
    """A replay needs a reply that the cache lacks."""


class UnusableReplyError(AccordError):
    """A model answered every attempt, but never with something that could be used."""


class TransientError(Exception):
    """A fault that the same request may not meet again, so it is retried.

    `retry_after` is the seconds for which the provider asks that all calls pause.
    """

    def __init__(self, reason: str, retry_after: float | None = None) -> None:
        super().__init__(reason)
        self.retry_after = retry_after


class RefusedFieldError(Exception):
    """A server turned down a field. The same request will now go without it, or within bounds."""


class TooLongError(Exception):
    """The prompt and the room for its reply are past the context window."""

    def __init__(self, fits: float, was_sent: bool = False, max_tokens: int | None = None) -> None:
        self.was_sent = was_sent
        self.max_tokens = max_tokens
        """A lower limit on the reply, with which the whole prompt may fit."""
        self.fits = fits
        """The share of it that is thought to fit."""
