"""`openai:NAME`: any server with OpenAI's chat interface, through the official client."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from accord.core.errors import InputError, quote
from accord.core.extras import require
from accord.language.backends.base import Backend, check_fits
from accord.language.backends.completions import FILTERED, error_in, reply_in
from accord.language.choices import schema_of
from accord.language.errors import (
    ModelError,
    ModelSetupError,
    RefusedFieldError,
    TooLongError,
    TransientError,
)
from accord.language.model import Reply, Request
from accord.language.quirks import SMALLEST_WINDOW, Quirks, quirks_of
from accord.language.routes import OPENAI_URL, Route, is_address, variable

_INVALID = (400, 413, 422)
_OPTIONAL_FIELDS = ("logprobs", "response_format", "seed", "temperature", "max_tokens")
_TOO_LONG = re.compile(
    r"context.length|context (size|window|limit)|maximum model length|model token limit"
    r"|(prompt|inputs?)\b[^.]{0,60}(too long|too large|exceed|must be <=|must have less)",
    re.I,
)
_WINDOW_AND_PROMPT = re.compile(
    r"context length is (\d+).*?(?:has |\()(\d+) (?:input tokens|in the messages)", re.DOTALL
)
_LIMIT = re.compile(r"max_\w*tokens|maxOutputTokens")
_LIMIT_TOO_HIGH = re.compile(r"too (large|high)|less than|at most|range|exceed|maximum|[<>]", re.I)
_LIMIT_REACHED = re.compile(r"limit was reached|max_tokens_exceeded")
_FILTERED = re.compile(r"content.(filter|policy)|invalid_prompt|flagged", re.I)
_EFFORT = re.compile(r"effort|support thinking", re.I)
_SHORTEST_REPLY, _SHORTEST_THINKING = 32, 512
_SPARSEST = 6
"""Characters for each token. English has about four."""


class Server(Backend):
    quirks: Quirks

    def __init__(self, name: str) -> None:
        self._route = route = Route.parse(name)
        super().__init__(route.model)
        self._key = route.key
        self.origin = route.url.rstrip("/") or ("" if route.server else OPENAI_URL)
        self.quirks = quirks_of(self.origin, name)
        self._client: Any = None

    def open(self) -> None:
        self._secrets = _secrets(self._route, self._key, self.origin)
        try:
            self._openai = require("openai", extra="llm")
        except InputError as error:
            raise ModelSetupError(str(error)) from None
        # The client would append its path to the query.
        base, _, query = self.origin.partition("?")
        parameters = dict(parse_qsl(query, keep_blank_values=True))
        is_azure = "api-version" in parameters and self._key
        headers = {"api-key": self._key} if is_azure else {}
        self._client = self._openai.AsyncOpenAI(
            api_key=self._key or "none",
            base_url=base.rstrip("/").removesuffix("/chat/completions"),
            default_query=parameters,
            default_headers=self._without_usual_headers() | headers,
            # A redirect to another host loses the Authorization header, but would keep api-key.
            http_client=self._openai.DefaultAsyncHttpxClient(follow_redirects=not is_azure),
            max_retries=0,
            timeout=None,
        )
        self._create = self._client.chat.completions.with_raw_response.create

    def _without_usual_headers(self) -> dict[str, Any]:
        """The client adds headers from OPENAI_ variables, which are for the usual server alone."""
        if not self._route.server:
            return {}
        custom = (line.partition(":")[0] for line in variable("OPENAI_CUSTOM_HEADERS").splitlines())
        names = ("OpenAI-Organization", "OpenAI-Project", *filter(None, map(str.strip, custom)))
        own = {"Authorization": f"Bearer {self._key or 'none'}"}
        return {name: self._openai.Omit() for name in names if name.title() not in own} | own

    async def close(self) -> None:
        if self._client:
            await self._client.close()

    def disowns(self, request: Request, reply: Reply) -> bool:
        """One to a prompt that was never checked, and has too few tokens to have been whole."""
        count = reply.prompt_tokens
        is_sparse = count >= SMALLEST_WINDOW and request.prompt.characters > _SPARSEST * count
        return is_sparse and reply.trimmed is None

    async def reply(self, request: Request) -> Reply:
        if most := self.quirks.most_tokens:
            request = replace(request, max_tokens=min(request.max_tokens, most))
        check_fits(request, request.window)
        fields = _fields(request, self.quirks.refused)
        if self._route.effort:
            fields["reasoning_effort"] = self._route.effort
        try:
            sent = await self._create(model=self.name, messages=_messages(request), **fields)
            response = sent.http_response
        except self._openai.APIStatusError as error:
            response = error.response
        except self._openai.APIConnectionError as error:
            cause = self._redacted(str(error.__cause__ or "") or "it was dropped")
            raise TransientError(f"the connection failed ({cause.rstrip('.')})") from None
        if not response.is_success or error_in(response.text):
            return self._after_error(response, request, fields)
        if (reply := reply_in(response.text, request)) is None:
            raise TransientError("the server's answer is not a chat completion")
        return replace(reply, text=self._redacted(reply.text))

    def _after_error(self, response: Any, request: Request, fields: Mapping[str, Any]) -> Reply:
        """A reply, where the error is this prompt's alone. Otherwise it raises what to do next."""
        error, status = error_in(response.text) or response.text, response.status_code
        details = error if isinstance(error, dict) else {"message": error}
        if response.is_success and re.fullmatch(r"[45]\d\d", str(details.get("code"))):
            status = int(details["code"])
        # A model's name may hold a word such as "seed".
        said = re.sub(rf"(?<!\w){re.escape(self.name)}(?!\w)", "", str(error))
        estimate = request.prompt.estimated_tokens
        if status in (200, 403, *_INVALID):
            if _LIMIT_REACHED.search(said):
                return Reply("", estimate, request.max_tokens, cut_off=True)
            if _FILTERED.search(said):
                return Reply(FILTERED, estimate)
        if status in (200, 500, *_INVALID):
            self._check_lengths(said, status, request)
        if status in (200, 403, 500, 501, *_INVALID):
            self._check_fields(said, status, fields)

        cause = self._redacted(str(details.get("message") or details.get("detail") or error))
        reason = f"HTTP {status} {quote(cause, 240)}".removesuffix(" ''")
        if status == 402 or "insufficient_quota" in said:
            raise ModelError(f"openai:{self._route}: {reason}. Add credit to the account to go on.")
        if status in (408, 409, 429) or status >= 500 or status < 300:
            raise TransientError(reason, _retry_after(response.headers))
        raise ModelSetupError(f"openai:{self._route}: {reason}. {self._advice(status, said)}")

    def _advice(self, status: int, said: str) -> str:
        route = self._route
        if route.effort and _EFFORT.search(said):
            return "Choose another effort, or leave it out."
        if status not in (401, 403):
            return f"Check the name, and {route.url_setting}."
        if route.key_variable:
            return f"Check {route.key_variable}."
        return "An address is sent no key. Write server=NAME, with NAME_BASE_URL and NAME_API_KEY."

    def _check_lengths(self, said: str, status: int, request: Request) -> None:
        """The limit on the reply gives way before the prompt does."""
        limit = request.max_tokens
        numbers = [int(number) for number in re.findall(r"\b\d{1,9}\b", said)]
        least = _SHORTEST_THINKING if self.quirks.thinking_tokens else _SHORTEST_REPLY
        if _TOO_LONG.search(said) or status == 413:
            if counted := _WINDOW_AND_PROMPT.search(said):
                lower = min(int(counted[1]) - int(counted[2]), limit - 1)
            else:
                lower = limit // 2 if limit in numbers or _LIMIT.search(said) else 0
            raise TooLongError(0.75, was_sent=True, max_tokens=lower if lower >= least else None)
        if _LIMIT.search(said) and _LIMIT_TOO_HIGH.search(said) and limit > _SHORTEST_REPLY:
            stated = [n for n in numbers if _SHORTEST_REPLY <= n < limit and n != status]
            self.quirks.most_tokens = max(stated, default=limit // 2)
            raise RefusedFieldError(
                f"the server refuses a limit of {limit:,} tokens, so it is asked with "
                f"{self.quirks.most_tokens:,}"
            )

    def _check_fields(self, said: str, status: int, fields: Mapping[str, Any]) -> None:
        sent = [key for key in _OPTIONAL_FIELDS if key in fields]
        named = [key for key in sent if key in said.lower()]
        is_unexplained = not (named or (self._route.effort and _EFFORT.search(said)))
        if is_unexplained and status in _INVALID and "response_format" in sent:
            named = ["response_format"]  # Servers have many words for it: schema, grammar, JSON.
        if named:
            self.quirks.refused.update(named)
            raise RefusedFieldError(
                f"the server refuses {' and '.join(named)}, so it is asked without"
            )

    def _redacted(self, text: str) -> str:
        """A server may repeat the key, in an error or even in a reply."""
        for secret in self._secrets:
            text = text.replace(secret, "[hidden]")
        return text


def _secrets(route: Route, key: str, url: str) -> list[str]:
    if not url:
        raise ModelSetupError(
            f"server={route.server} needs its address in {route.url_setting}, and any key in "
            f"{route.key_variable}."
        )
    if url == OPENAI_URL and not (key or route.server):
        raise ModelSetupError(
            "An openai: model needs OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own."
        )
    if not (key.isascii() and key.isprintable()):
        raise ModelSetupError(
            f"{route.key_variable} has a character that no key has. Copy it again."
        )
    if not is_address(url):
        raise ModelSetupError(f"{route.url_setting} should look like http://127.0.0.1:8000/v1.")
    address = urlsplit(url)
    values = (value for name, value in parse_qsl(address.query) if name != "api-version")
    candidates = [key, address.password or "", *values]
    # Local servers take a placeholder such as "ollama", which may well occur in a reply.
    return [each for each in candidates if len(each) > (11 if each.isalpha() else 4)]


def _messages(request: Request) -> list[dict[str, str]]:
    """Without a system message, since a server's template may drop one and leave no sign."""
    messages = request.prompt.one_turn()
    if request.draft:
        messages.append({"role": "assistant", "content": request.draft})
        messages.append({"role": "user", "content": request.prompt.form or request.prompt.listing})
    return messages


def _fields(request: Request, refused: set[str]) -> dict[str, Any]:
    # Ollama ignores the newer name of the limit, and OpenAI's reasoning models refuse the older.
    limit = "max_completion_tokens" if "max_tokens" in refused else "max_tokens"
    fields: dict[str, Any] = {
        limit: request.max_tokens,
        "temperature": request.temperature,
        "seed": request.own_seed % 2**31,
    }
    if request.options and request.structured:
        form = {"name": "choice", "strict": True, "schema": schema_of(request.options)}
        fields["response_format"] = {"type": "json_schema", "json_schema": form}
    elif request.options and "logprobs" not in refused:
        fields |= {"logprobs": True, "top_logprobs": 20}
    return {key: value for key, value in fields.items() if key not in refused}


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
