"""`openai:NAME`: any server with OpenAI's chat interface, through the official client."""

import math
import os
import re
from collections import defaultdict
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Annotated, Any
from urllib.parse import parse_qsl, urlsplit

from pydantic import BaseModel, Field, ValidationError

from accord.core.errors import InputError, quote
from accord.core.extras import require
from accord.language.backends.base import Backend
from accord.language.choices import Options
from accord.language.errors import (
    ModelError,
    ModelSetupError,
    RefusedFieldError,
    TooLongError,
    TransientError,
)
from accord.language.model import Reply, Request

_OPENAI = "https://api.openai.com/v1"
_OPTIONAL_FIELDS = ("logprobs", "seed", "temperature", "max_tokens")
_TOO_LONG = re.compile(
    r"context.(length|size|window)|prompt is too long|maximum model length", re.I
)
_FILTERED = re.compile(r"content.(filter|policy)|invalid_prompt", re.I)
_LEAST_MASS = 0.9
"""With less of the first token's likelihood on the options, the model is saying something else."""

_refused: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
"""The optional fields that each server and model has turned down."""


class _Token(BaseModel):
    token: str
    logprob: float


class _Position(_Token):
    top_logprobs: list[_Token] = []


class _Logprobs(BaseModel):
    content: list[_Position] | None = None


class _Message(BaseModel):
    content: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None
    logprobs: Any = None


class _Usage(BaseModel):
    prompt_tokens: Annotated[int, Field(ge=0, le=10**9)] | None = None
    completion_tokens: Annotated[int, Field(ge=0, le=10**9)] | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class Server(Backend):
    concurrency = 16
    timeout = 120

    def __init__(self, name: str) -> None:
        self._name, self._key = name, os.environ.get("OPENAI_API_KEY", "").strip()
        self.origin = os.environ.get("OPENAI_BASE_URL", "").strip().rstrip("/") or _OPENAI
        self._client: Any = None

    def open(self) -> None:
        self._secrets = _secrets(self._key, self.origin)
        try:
            self._openai = require("openai", extra="llm")
        except InputError as error:
            raise ModelSetupError(str(error)) from None
        self._client = self._openai.AsyncOpenAI(
            api_key=self._key or "none", base_url=self.origin, max_retries=0, timeout=None
        )
        self._create = self._client.chat.completions.with_raw_response.create

    async def close(self) -> None:
        if self._client:
            await self._client.close()

    async def reply(self, request: Request) -> Reply:
        estimate = request.prompt.estimated_tokens
        if request.window and estimate + request.max_tokens > request.window:
            raise TooLongError((request.window - request.max_tokens) / estimate)
        if (answer := await self._send(request)) is None:
            return Reply("", estimate)  # This prompt's failure, which need not stop a study.
        try:
            completion = _Completion.model_validate_json(answer)
        except ValidationError:
            raise TransientError("the server's answer is not a chat completion") from None
        choice, used = completion.choices[0], completion.usage or _Usage()
        text = self._redacted(choice.message.content or "")
        return Reply(
            text,
            used.prompt_tokens or estimate,
            used.completion_tokens or len(text) // 3,
            cut_off=choice.finish_reason == "length",
            likelihoods=_likelihoods(choice, request.options) if request.options else None,
        )

    async def _send(self, request: Request) -> bytes | None:
        """None if the server's content filter stops the prompt."""
        refused = _refused[self.origin, self._name]
        fields = _fields(request, refused)
        try:
            response = await self._create(
                model=self._name, messages=request.prompt.messages(), **fields
            )
        except self._openai.APIStatusError as error:
            said = error.response.text
            if error.status_code in (400, 413, 422):
                if _TOO_LONG.search(said) or error.status_code == 413:
                    raise TooLongError(0.75, was_sent=True) from None
                if _FILTERED.search(said):
                    return None
                if named := [key for key in _OPTIONAL_FIELDS if key in fields and key in said]:
                    refused.update(named)
                    raise RefusedFieldError(
                        f"the server refuses {' and '.join(named)}, so it is asked without"
                    ) from None
            raise self._fault(error) from None
        except self._openai.APIConnectionError as error:
            cause = self._redacted(str(error.__cause__ or "") or "it was dropped")
            raise TransientError(f"the connection failed ({cause.rstrip('.')})") from None
        return bytes(response.content)

    def _fault(self, error: Any) -> Exception:
        status, body = error.status_code, error.body
        said = body.get("message", body.get("detail", body)) if isinstance(body, dict) else body
        reason = f"HTTP {status} {quote(self._redacted(str(said or '')), 240)}".removesuffix(" ''")
        if "insufficient_quota" in error.response.text:
            return ModelError(f"openai:{self._name}: {reason}.")
        if status in (408, 409, 429) or status >= 500:
            return TransientError(reason, _retry_after(error.response.headers))
        check = "OPENAI_API_KEY" if status in (401, 403) else "the name, and OPENAI_BASE_URL"
        return ModelSetupError(f"openai:{self._name}: {reason}. Check {check}.")

    def _redacted(self, text: str) -> str:
        """A server may repeat the key, in an error or even in a reply."""
        for secret in self._secrets:
            text = text.replace(secret, "[hidden]")
        return text


def _secrets(key: str, url: str) -> list[str]:
    if url == _OPENAI and not key:
        raise ModelSetupError(
            "An openai: model needs OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own."
        )
    if not (key.isascii() and key.isprintable()):
        raise ModelSetupError("OPENAI_API_KEY has a character that no key has. Copy it again.")
    try:
        address = urlsplit(url)
        is_valid = address.scheme in ("http", "https") and address.hostname and address.port != 0
    except ValueError:
        is_valid = False
    if not is_valid or not url.isprintable():
        raise ModelSetupError("OPENAI_BASE_URL should look like http://127.0.0.1:8000/v1.")
    candidates = [key, address.password or "", *(value for _, value in parse_qsl(address.query))]
    # Local servers take a placeholder such as "ollama", which may well occur in a reply.
    return [each for each in candidates if len(each) > (11 if each.isalpha() else 4)]


def _fields(request: Request, refused: set[str]) -> dict[str, Any]:
    # Ollama ignores the newer name of the limit, and OpenAI's reasoning models refuse the older.
    limit = "max_completion_tokens" if "max_tokens" in refused else "max_tokens"
    fields: dict[str, Any] = {
        limit: request.max_tokens,
        "temperature": request.temperature,
        "seed": request.own_seed % 2**31,
    }
    if request.options and "logprobs" not in refused:
        fields |= {"logprobs": True, "top_logprobs": 20}
    return {key: value for key, value in fields.items() if key not in refused}


def _likelihoods(choice: _Choice, options: Options) -> list[float] | None:
    """Only if the reply is one option, and the likely first tokens are each a whole option."""
    labels = [label.casefold() for label in options.labels]
    try:
        positions = _Logprobs.model_validate(choice.logprobs).content
    except ValidationError:
        return None
    written = (choice.message.content or "").strip(" \n.").casefold()
    if not positions or written not in labels or positions[0].token.strip().casefold() != written:
        return None
    masses = [0.0] * len(labels)
    for each in positions[0].top_logprobs:
        token = each.token.strip().casefold()
        if token in labels and sum(label.startswith(token) for label in labels) == 1:
            masses[labels.index(token)] += math.exp(min(each.logprob, 0))
    total = sum(masses)
    return [mass / total for mass in masses] if total >= _LEAST_MASS else None


def _retry_after(headers: Mapping[str, str]) -> float | None:
    given = headers.get("retry-after", "")
    try:
        seconds = float(given or float(headers["retry-after-ms"]) / 1000)
    except (KeyError, ValueError):
        try:
            date = parsedate_to_datetime(given)
        except ValueError:
            return None
        seconds = (date.replace(tzinfo=date.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
    return max(seconds, 0) if math.isfinite(seconds) else None
