"""Budgets of calls and tokens."""

from accord.language.errors import ModelError, TooLongError
from accord.language.model import Reply, Request, Responder
from accord.language.policy import Meter, ModelPolicy


class Budgeted:
    """Sets tokens aside before a call, since calls that run together could overspend together."""

    def __init__(self, inner: Responder, policy: ModelPolicy, meter: Meter) -> None:
        self._inner, self._policy, self._meter = inner, policy, meter

    async def reply(self, request: Request) -> Reply:
        reserved = request.prompt.estimated_tokens + request.max_tokens
        if not self._meter.reserve(reserved, self._policy):
            calls = self._policy.max_calls
            raise ModelError(
                f"The budget of {calls:,} calls is spent. Raise --max-calls to go on."
                if calls is not None and self._meter.calls >= calls
                else f"The next call could pass the budget of {self._policy.max_total_tokens:,} "
                "tokens. Raise --max-total-tokens to go on."
            )
        used = 0
        try:
            reply = await self._inner.reply(request)
            used = reply.prompt_tokens + reply.reply_tokens
            return reply
        except TooLongError as error:
            self._meter.add(calls=0 if error.was_sent else -1)
            raise
        finally:
            self._meter.add(tokens=used - reserved)
