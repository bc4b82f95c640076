"""The body of a server's answer: a chat completion, or an error."""

import json
import math
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from accord.language.choices import Options
from accord.language.model import Reply, Request
from accord.language.thinking import REFUSAL, THOUGHT_APART

FILTERED = f"{REFUSAL}the server's content filter stopped it"

_LEAST_MASS = 0.9
"""With less of the first token's likelihood on the options, the model is saying something else."""
_CUT_OFF = ("length", "max_tokens", "model_length")
_BROKEN_OFF = ("error", "abort", "insufficient_system_resource")

_Count = Annotated[int, Field(ge=0, le=10**9)] | None


class _Token(BaseModel):
    token: str
    logprob: float


class _Position(_Token):
    top_logprobs: list[_Token] = []


class _Logprobs(BaseModel):
    content: list[_Position] | None = None


class _Part(BaseModel):
    type: str = "text"
    text: str | None = None
    refusal: str | None = None
    thought: bool | None = None

    @property
    def is_answer(self) -> bool:
        return self.type in ("text", "output_text") and not self.thought


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    reasoning: Any = None
    reasoning_content: Any = None

    @property
    def parts(self) -> list[_Part]:
        return self.content if isinstance(self.content, list) else [_Part(text=self.content)]


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None
    logprobs: Any = None


class _Details(BaseModel):
    reasoning_tokens: _Count = None


class _Usage(BaseModel):
    prompt_tokens: _Count = None
    completion_tokens: _Count = None
    completion_tokens_details: _Details | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


def error_in(body: str) -> Any:
    """The error that a body holds, whatever its HTTP status, or None."""
    try:
        found = json.loads(body)
    except (ValueError, RecursionError):
        return None
    found = _first(found)  # Gemini sends a list of one.
    choice = _first(found.get("choices"))
    if choice.get("finish_reason") in _BROKEN_OFF:
        return choice.get("error") or found.get("error") or f"it ended in {choice['finish_reason']}"
    stated = found.get("error") or choice.get("error")
    return stated or (found if not choice and {"message", "detail"} & set(found) else None)


def _first(value: Any) -> dict[str, Any]:
    value = value[0] if isinstance(value, list) and value else value
    return value if isinstance(value, dict) else {}


def reply_in(body: str, request: Request) -> Reply | None:
    """None if the body is no chat completion."""
    try:
        completion = _Completion.model_validate_json(body)
    except ValidationError:
        return None
    choice, used = completion.choices[0], completion.usage or _Usage()
    text, ending = _text(choice, used), (choice.finish_reason or "").lower()
    tokens, options = used.completion_tokens or len(text) // 3, request.options
    return Reply(
        text,
        used.prompt_tokens or request.prompt.estimated_tokens,
        tokens,
        cut_off=ending in _CUT_OFF or (not ending and tokens >= request.max_tokens),
        likelihoods=_likelihoods(text, choice.logprobs, options) if options else None,
    )


def _text(choice: _Choice, used: _Usage) -> str:
    message, details = choice.message, used.completion_tokens_details
    if refusal := message.refusal or "".join(part.refusal or "" for part in message.parts):
        return REFUSAL + refusal
    if choice.finish_reason == "content_filter":
        return FILTERED
    thought = (
        message.reasoning
        or message.reasoning_content
        or (details and details.reasoning_tokens)
        or not all(part.is_answer for part in message.parts)
    )
    text = "".join(part.text or "" for part in message.parts if part.is_answer)
    # Some servers fill both fields with thinking that was cut off.
    is_copy = choice.finish_reason in _CUT_OFF and text in (
        message.reasoning,
        message.reasoning_content,
    )
    return THOUGHT_APART * bool(thought) + ("" if is_copy else text)


def _likelihoods(text: str, logprobs: Any, options: Options) -> list[float] | None:
    """Only if the reply is one option, and the likely first tokens are each a whole option."""
    labels = [label.casefold() for label in options.labels]
    try:
        positions = _Logprobs.model_validate(logprobs).content
    except ValidationError:
        return None
    written = text.strip(" \n.").casefold()
    if not positions or written not in labels or positions[0].token.strip().casefold() != written:
        return None
    masses = [0.0] * len(labels)
    for each in positions[0].top_logprobs:
        token = each.token.strip().casefold()
        if token in labels and sum(label.startswith(token) for label in labels) == 1:
            masses[labels.index(token)] += math.exp(min(each.logprob, 0))
    total = sum(masses)
    return [mass / total for mass in masses] if total >= _LEAST_MASS else None
