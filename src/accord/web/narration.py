"""An event as the rest of a sentence whose subject is its actor."""

import json
from collections.abc import Callable
from textwrap import shorten
from typing import Any

from accord.core.domain import Domain
from accord.core.events import Event, goal_beliefs
from accord.rendering.moves import described, guess_in_words
from accord.web.sight import fault_of

_ENDINGS = {"agreement": "Agreement", "withdrawal": "No deal", "timeout": "Out of offers: no deal"}
_WITH_DEAL = {"propose": "offers", "accept": "accepts", "distrust": "catches a lie, at"}
_TEMPLATES = {
    "reject": "rejects the offer",
    "withdraw": "walks away",
    "inform": "argues: {argument[sentence]}",
    "question": "is asked: {text}",
    "say": "says: {text}",
    "speech": "says: {text}",
    "action": "acts: {text}",
    "emote": "reacts: {text}",
    "worlds": "holds {count:,} deals possible",
    "graph": "updates its graph",
    "step": "Round {round}: {step}",
    "stance": "leans to {text}",
    "introduction": "introduces itself: {text}",
    "thought": "thinks: {text}",
    "post": "posts: {text}",
    "message": "writes to seat {recipient}: {text}",
    "contribution": "contributes {amount} and earns {payoff:g}",
    "vote": "votes {text}",
    "void": "A move is missing, so the round is void",
    "retry": "asks its model again: {reason}",
    "unusable": "gets no usable reply: {reason}",
}


def sentence(event: Event, domain: Domain[Any] | None) -> str:
    try:
        return _sentence(event, domain)
    except (LookupError, TypeError, ValueError):  # Users' negotiators may emit anything.
        fields = json.dumps(event.payload, ensure_ascii=False)
        return f"{event.kind}: {shorten(fields, 160)}"


def _sentence(event: Event, domain: Domain[Any] | None) -> str:
    def deal(given: Any) -> str:
        if domain is None:
            return json.dumps(given)
        if fault := fault_of(domain, given):
            return f"{json.dumps(given)}, which is no deal: {fault}"
        return described(domain, domain.parse_deal(given))

    kind, fields = event.kind, event.payload
    if kind in _WITH_DEAL:
        return _WITH_DEAL[kind] + (f": {deal(fields['deal'])}" if "deal" in fields else "")
    if kind == "beliefs":
        guess = guess_in_words(goal_beliefs(event))
        return f"guesses at its partner: {guess}" if guess else "updates its beliefs"
    if kind == "values":
        return (
            f"rates best: {deal(fields['best'][0]['deal'])}" if fields["best"] else "sees no gain"
        )
    if kind == "end" and "outcome" in fields:
        agreed = "" if fields["deal"] is None else f": {deal(fields['deal'])}"
        return _ENDINGS[fields["outcome"]] + agreed
    return _OWN_WORDS[kind](fields) if kind in _OWN_WORDS else _TEMPLATES[kind].format(**fields)


def _start(fields: dict[str, Any]) -> str:
    if "scene" in fields:
        return f"{fields['scene']}. {fields['description']}".strip()
    if "game" in fields:
        return f"Start of {fields['game']}"
    return f"Start of {fields['domain']}, with at most {fields['rounds']:,} offers"


def _payoffs(fields: dict[str, Any]) -> str:
    payoffs = ", ".join(f"{each:g}" for each in fields["payoffs"] or ()) or "none"
    return f"The end. Payoffs: {payoffs}" + (
        f". Winner: {w}" if (w := fields.get("winner")) else ""
    )


def _failure(fields: dict[str, Any]) -> str:
    return "fails: {error}: {message}".format(**fields) if fields else "fails"


def _plan(fields: dict[str, Any]) -> str:
    if "target" in fields:
        return f"aims at {fields['target']:.3g}, among {fields['deals']:,} deals"
    return f"plans its offers, and expects {fields['expected']:.3g}"


def _reply(fields: dict[str, Any]) -> str:
    node = f" as {fields['node']}" if fields["node"] else ""
    return f"replies{node}: {shorten(fields.get('choice') or fields['text'], 120)}"


def _tally(fields: dict[str, Any]) -> str:
    return "counts votes: " + ", ".join(f"{n} for {name}" for name, n in fields["votes"].items())


_OWN_WORDS: dict[str, Callable[[dict[str, Any]], str]] = {
    "start": _start,
    "end": _payoffs,
    "failure": _failure,
    "plan": _plan,
    "reply": _reply,
    "tally": _tally,
}
