"""An event as the rest of a sentence whose subject is its actor, in any game."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from textwrap import shorten
from typing import Any

from accord.core.events import Event, goal_beliefs
from accord.core.presentation import Presentation, in_words

_ENDINGS = {"agreement": "Agreement", "withdrawal": "No deal", "timeout": "Out of offers: no deal"}
_WITH_DEAL = {"propose": "offers", "accept": "accepts", "distrust": "catches a lie, at"}
_PLAIN_ACTS = ("propose", "accept", "reject", "pass", "withdraw")
_TEMPLATES = {
    "start": (
        "{scene}. {description}",
        "Start of {game}",
        "Start of {domain}, with at most {rounds:,} offers",
    ),
    "end": ("The end",),
    "payoff": ("earns {payoff:zg}",),
    "failure": ("fails: {error}: {message}", "fails"),
    "pass": ("passes",),
    "reject": ("rejects the offer",),
    "withdraw": ("walks away",),
    "inform": ("argues: {argument[sentence]}",),
    "say": ("says to seat {to}: {text}", "says: {text}"),
    "question": ("is asked: {text}",),
    "speech": ("says: {text}",),
    "action": ("acts: {text}",),
    "emote": ("reacts: {text}",),
    "graph": ("updates its graph",),
    "worlds": ("holds {count:,} deals possible",),
    "plan": (
        "aims at {target:.3g}, among {deals:,} deals",
        "plans its offers, and expects {expected:.3g}",
    ),
    "retry": ("asks its model again: {reason}",),
    "unsent": ("keeps to its own words, and not its model's: {reason}",),
    "veto": ("is kept from a deal that is worse than none",),
    "unusable": ("gets no usable reply: {reason}",),
}
"""Of a kind's templates, the first whose fields the event has."""

REASONING = frozenset(
    ("beliefs", "values", "plan", "worlds", "distrust", "reply", "tally", "retry", "trimmed")
) | {"heard", "unsent", "veto"}
"""The kinds in which Accord's own negotiators think aloud."""

# Users' negotiators may emit any kind with any payload.
_UNEXPECTED = (LookupError, TypeError, ValueError)


def sentence(
    event: Event, presentations: Sequence[Presentation[Any]], deal: Callable[[Any], str]
) -> str:
    """In the first presentation's words that has some. `deal` describes one from its JSON."""

    def told(event: Event) -> str:
        for presentation in presentations:
            with suppress(*_UNEXPECTED):
                if own := presentation.sentence(event):
                    return own
        with suppress(*_UNEXPECTED):
            return _usual(event, deal)
        return _plain(event)

    words, text = told(event), event.payload.get("text")
    if not text or event.kind in REASONING:
        return words
    # Any act may carry words, which a sentence that is the same without them has left out.
    silent = dataclasses.replace(event, payload=event.payload | {"text": ""})
    return f'{words}, saying "{text}"' if words == told(silent) else words


def guess_in_words(goals: dict[str, float]) -> str:
    if not goals:
        return ""
    top = max(goals.values())
    tied = [name for name, belief in goals.items() if belief >= top - 1e-9]
    if len(tied) == len(goals):
        return "none yet"
    return f"{tied[0]} {top:.0%}" + (f", tied with {len(tied) - 1}" if tied[1:] else "")


def observation_in_words(observed: Any) -> str:
    """Whatever a seat observes, by its public fields if it has any."""
    if dataclasses.is_dataclass(observed):
        names = (each.name for each in dataclasses.fields(observed))
        observed = {name: getattr(observed, name) for name in names}
    elif hasattr(observed, "_asdict"):
        observed = observed._asdict()
    elif hasattr(observed, "__dict__") and repr(observed) == object.__repr__(observed):
        observed = vars(observed)
    if not isinstance(observed, Mapping):
        return "" if observed is None else in_words(observed)
    public = (item for item in observed.items() if not str(item[0]).startswith("_"))
    return ", ".join(f"{name} {in_words(value)}" for name, value in public)


def _usual(event: Event, deal: Callable[[Any], str]) -> str:
    kind, fields = event.kind, event.payload
    if kind in _PLAIN_ACTS and fields.keys() - {"deal", "text"}:
        return _plain(event)  # An act of a user's own, which only shares its name with ours.
    if kind in _WITH_DEAL:
        return _WITH_DEAL[kind] + (f": {deal(fields['deal'])}" if "deal" in fields else "")
    if kind == "beliefs":
        guess = guess_in_words(goal_beliefs(event))
        return f"guesses at its partner: {guess}" if guess else "updates its beliefs"
    if kind == "heard":
        claims = (f"{each['part']} {each['importance']}" for each in fields["claims"])
        return f"hears claims of importance: {', '.join(claims)}"
    if kind == "values":
        best = fields["best"]
        return f"rates best: {deal(best[0]['deal'])}" if best else "sees no gain"
    if kind == "reply":
        node = f" as {fields['node']}" if fields["node"] else ""
        return f"replies{node}: {shorten(fields.get('choice') or fields['text'], 120)}"
    if kind == "tally":
        return "counts votes: " + ", ".join(f"{n} for {to}" for to, n in fields["votes"].items())
    if kind == "end" and "outcome" in fields:
        agreed = "" if fields["deal"] is None else f": {deal(fields['deal'])}"
        return _ENDINGS[fields["outcome"]] + agreed
    for template in _TEMPLATES[kind]:
        with suppress(KeyError):
            return template.format(**fields).strip()
    raise KeyError(kind)


def _plain(event: Event) -> str:
    said = observation_in_words({key: each for key, each in event.payload.items() if key != "text"})
    return f"{event.kind}: {shorten(said, 160)}" if said else event.kind
