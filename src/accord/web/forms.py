"""The controls with which a person makes an act, and the act that their values come to."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from accord.core.acts import Act, Propose
from accord.core.capabilities import Briefed, Factored, Listed, Part
from accord.core.errors import InputError
from accord.core.events import to_json
from accord.core.presentation import (
    MOST_LISTED_NUMBERS,
    Field,
    Presentation,
    Side,
    in_words,
    presentation_of,
    with_worth,
)
from accord.core.rules import Choice

MOST_LISTED_DEALS = 2000

OFFER = "propose"
"""The name of a protocol's choice to make an offer."""
_LABELS = {OFFER: "Offer", "withdraw": "Walk away"}


@dataclass(frozen=True)
class Form:
    """For one choice. A person's entries are a code for each of its parts."""

    choice: Choice
    fields: Sequence[Field]

    @cached_property
    def controls(self) -> list[dict[str, Any]]:
        parts = zip(self.fields, self.choice.parts, strict=True)
        return [_control(field, part.values) for field, part in parts]

    def to_dict(self) -> dict[str, Any]:
        name = self.choice.name
        label = _LABELS.get(name) or name.replace("_", " ").capitalize()
        about = {"name": name, "label": label, "is_speech": self.choice.is_speech}
        return about | {"is_open": self.choice.is_open, "fields": self.controls}

    def act(self, entries: Sequence[Any], text: str = "") -> Act:
        if self.choice.is_speech:
            if not text.strip():
                raise InputError("There is nothing to say: write some words first.")
            return self.choice.act(self._checked(entries), text=text)
        act = self._made(entries)
        if text.strip() and act.text is not None:
            raise InputError("That move has words of its own. Clear yours first.")
        return replace(act, text=text) if text.strip() else act

    def _made(self, entries: Sequence[Any]) -> Act:
        return self.choice.act(self._checked(entries))

    def _checked(self, entries: Sequence[Any]) -> Sequence[int]:
        parts = self.choice.parts
        if len(entries) != len(parts):
            raise InputError(f"That needs {len(parts)} values, not {len(entries)}.")
        for code, part, field in zip(entries, parts, self.fields, strict=True):
            if type(code) is not int or code not in range(len(part.values)):
                raise InputError(f"That is no value of {field.name}.")
        return entries


@dataclass(frozen=True)
class OfferForm(Form):
    view: Any

    def entries_of(self, deal: Any) -> Sequence[Any] | None:
        """Those that would offer the deal, if any would."""
        return list(map(int, self.view.encode(deal))) if isinstance(self.view, Factored) else None


class _ListedOffer(OfferForm):
    def entries_of(self, deal: Any) -> Sequence[Any] | None:
        deals, plain = self.choice.parts[0].values, to_json(deal)
        return next(([code] for code, each in enumerate(deals) if to_json(each) == plain), None)


class _WrittenOffer(OfferForm):
    """Its one entry is the deal as JSON."""

    def entries_of(self, deal: Any) -> Sequence[Any] | None:
        return [json.dumps(to_json(deal), ensure_ascii=False)]

    @cached_property
    def controls(self) -> list[dict[str, Any]]:
        hint = self.view.deal_format() if isinstance(self.view, Briefed) else ""
        return [{"name": "deal, as JSON", "widget": "text", "start": "", "hint": hint}]

    def _made(self, entries: Sequence[Any]) -> Act:
        try:
            [written] = entries
            return Propose(json.loads(written))
        except (TypeError, ValueError, RecursionError):
            raise InputError("Write the deal as JSON.") from None


def form_for(choice: Choice, presentation: Presentation[Any], view: Any) -> Form:
    return Form(choice, presentation.fields(view, choice))


def offer_form(choice: Choice | None, side: Side) -> OfferForm:
    """From the parts, or else from a list, or else for a deal that is written out."""
    presentation, view = presentation_of(side.domain), side.domain.view(side.seat)
    if choice is None:
        return _WrittenOffer(Choice(OFFER, Propose), (), view)
    if choice.make is not Propose:
        return OfferForm(choice, presentation.fields(view, choice), view)
    deals = _best_first(view, choice.parts[0].values)
    labels = [with_worth(presentation.describe(d, side.seat), view.utility(d)) for d in deals]
    listed = Choice(OFFER, Propose, [Part("deal", deals, False)])
    return _ListedOffer(listed, [Field("deal", labels)], view)


def _best_first(view: Any, deals: Sequence[Any]) -> list[Any]:
    """Of too many deals, an even spread from the best to the worst."""
    is_own_list = isinstance(view, Listed) and len(view.deals) == len(deals)
    utilities = view.utilities if is_own_list else list(map(view.utility, deals))
    order = np.argsort(-np.asarray(utilities, dtype=float), kind="stable")
    spread = np.linspace(0, len(order) - 1, min(len(order), MOST_LISTED_DEALS))
    return [deals[place] for place in order[spread.round().astype(int)].tolist()]


def _control(field: Field, values: Sequence[Any]) -> dict[str, Any]:
    control = {"name": field.name, "widget": field.widget, "start": field.start}
    if field.labels is None and isinstance(values, range) and len(values) > MOST_LISTED_NUMBERS:
        numbers = {"first": values[0], "last": values[-1], "step": values.step}
        return control | numbers | {"widget": "number"}
    labels = list(map(in_words, values) if field.labels is None else field.labels)
    return control | {"labels": labels, **to_json(field.options)}
