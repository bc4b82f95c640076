"""A language model, what it is asked and what it replies."""

import asyncio
import json
import re
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from typing import Protocol, TypeVar

from accord.core.seeds import derive_seed
from accord.language.choices import Options
from accord.language.spans import Span

_Result = TypeVar("_Result")
_CHARACTERS_PER_TOKEN = 3
# What JSON leaves bare but could break a line, reorder text or open a chat template's marker.
_ESCAPED = re.compile("[<\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass(frozen=True)
class Prompt:
    """In the order that it is read. What siblings share comes first, so it is computed once."""

    instructions: str
    history: tuple[str, ...] = ()
    task: str = ""
    notes: tuple[str, ...] = ()
    """What sub-agents said."""
    role: str = ""
    """This node's part in a structure."""
    form: str = ""
    """What the reply should look like."""
    listing: str = ""
    """The options, which follow the task and are never trimmed."""

    def messages(self) -> list[dict[str, str]]:
        ending = " ".join(filter(None, (self.role, self.form)))
        task = "\n".join(filter(None, (self.task, self.listing)))
        blocks = ("\n".join(self.history), task, "\n".join(self.notes), ending)
        user = {"role": "user", "content": "\n\n".join(filter(None, blocks))}
        system = {"role": "system", "content": self.instructions}
        return [system, user] if self.instructions else [user]

    def one_turn(self) -> list[dict[str, str]]:
        """The messages for a template that may have no system role."""
        joined = "\n\n".join(message["content"] for message in self.messages())
        return [{"role": "user", "content": joined}]

    @property
    def characters(self) -> int:
        return sum(len(message["content"]) for message in self.messages())

    @property
    def estimated_tokens(self) -> int:
        """On the high side for English."""
        return self.characters // _CHARACTERS_PER_TOKEN + 1


@dataclass(frozen=True)
class Request:
    """One call to a model.

    A back end needs only `messages`, `choices`, `max_tokens`, `temperature` and `own_seed`. The
    rest is for the wrappers around it.
    """

    prompt: Prompt
    span: Span
    """Names the node that asks, and takes its events."""
    seed: int
    """Differs between repetitions."""
    seat: int = 0
    attempt: int = 0
    options: Options | None = None
    max_tokens: int = 128
    temperature: float = 0.7
    draws: bool = False
    """Whether a choice is drawn by its likelihood, rather than the likeliest taken."""
    structured: bool = False
    """Whether a server is asked to hold the reply to the options, with structured output."""
    draft: str = ""
    """The model's own reply in prose, which it is to restate as an option."""
    window: int | None = None
    objection: Callable[[str], str | None] | None = None
    """Why a free text cannot be used, or None if it can."""
    insists: bool = False
    """Whether a failure that is merely replayed from the cache earns new attempts."""
    placeholder: str | None = None
    """What a dry run replies: the usable answer that leads to the most calls."""

    @property
    def messages(self) -> list[dict[str, str]]:
        """The chat, each message with its `role` and `content`. It lists any choices itself."""
        return self.prompt.messages()

    @property
    def choices(self) -> tuple[str, ...]:
        """The replies that would pick each option. Empty if the request is for free text."""
        return self.options.labels if self.options else ()

    @property
    def own_seed(self) -> int:
        """A seed for sampling, which differs between repetitions, seats, nodes and attempts."""
        return derive_seed(self.seed, self.seat, self.span.node, self.attempt)


@dataclass(frozen=True)
class Reply:
    """What a model wrote, with any thinking still in it, and what that cost."""

    text: str
    prompt_tokens: int = 0
    reply_tokens: int = 0
    cut_off: bool = False
    """Whether it ran into the request's `max_tokens`."""
    likelihoods: list[float] | None = None
    """Of each option, summing to 1, where the back end can score them."""
    trimmed: dict[str, int] | None = None
    """What was dropped from the prompt. Empty if a server was checked, and read all of it."""
    choice: int | None = None
    cached: bool = False


class Model(ABC):
    """A language model. Define `reply`, and Accord adds the cache, retries, budgets and structures.

    Name it `provider:NAME` through the entry-point group `accord.models`, or as `module:Class` or
    `module:Class:NAME`. An instance lives for one event loop. Replays and dry runs make one too,
    so anything slow, or that needs a key, belongs in `open`.
    """

    version: str = ""
    """Change it when the same request would get other replies. Caches and studies keep it apart."""
    concurrency: int = 16
    """The most calls under way at once, unless the user gives another number."""
    timeout: float | None = 120
    """Seconds for one call, unless the user gives another number."""
    window: int | None = None
    """The context window in tokens. Longer prompts are trimmed."""

    def __init__(self, name: str) -> None:
        self.name = name

    def open(self) -> None:  # noqa: B027 - optional to override
        """Get ready for the first call that the cache cannot answer. This is not timed."""

    @abstractmethod
    async def reply(self, request: Request) -> Reply:
        """Raise TransientError for a fault that is worth a retry. Any other error stops the run."""

    async def close(self) -> None:  # noqa: B027 - optional to override
        """Let go of what `open` took."""


class Responder(Protocol):
    """The one method that models, wrappers and structures share, so that they stack."""

    async def reply(self, request: Request) -> Reply: ...


def quoted(text: str) -> str:
    """Another mind's words as one JSON string, which cannot end early or start a new line."""
    string = json.dumps(text, ensure_ascii=False)
    return _ESCAPED.sub(lambda match: f"\\u{ord(match[0]):04x}", string)


async def gather_all(calls: Iterable[Awaitable[_Result]]) -> list[_Result]:
    """All finish before one's error is raised, so that no reply is paid for and then lost."""
    results: list[_Result] = []
    for outcome in await asyncio.gather(*calls, return_exceptions=True):
        if isinstance(outcome, BaseException):
            raise outcome
        results.append(outcome)
    return results
