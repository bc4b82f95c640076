"""A day's first negotiation, move by move in plain sentences."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from accord.core.events import Event
from accord.core.splits import ChipDeal
from accord.energy.day import Day
from accord.energy.service import TOLERANCE_KWH, unmet_kwh
from accord.energy.table import Table
from accord.energy.trading import Meeting
from accord.energy.words import joined, kwh


def moves(day: Day, names: Sequence[str]) -> list[str]:
    """A paragraph for each act: what it was, what it would mean, and the reasons given for it."""
    meeting = day.opening
    if not (meeting and meeting.result):
        return []
    seated = [names[building] for building in meeting.buildings]
    paragraphs: list[str] = []
    thoughts: dict[str, Any] = {}
    for event in meeting.result.events:
        if event.actor is None or event.kind not in ("propose", "accept", "withdraw"):
            thoughts[event.kind] = event.payload
        else:
            sentences = _act(day, meeting, seated, event, opening=not paragraphs)
            partner = seated[-1 if event.actor < len(seated) - 1 else 0]
            paragraphs.append(" ".join(sentences + _reasons(event, thoughts, partner)))
            thoughts = {}
    return paragraphs


def _act(
    day: Day, meeting: Meeting, seated: Sequence[str], event: Event, *, opening: bool
) -> list[str]:
    actor, is_one_shot = event.actor or 0, day.terms.protocol == "one-shot"
    name, seat = seated[actor], int(actor == len(seated) - 1)
    if event.kind == "withdraw":
        is_bidder = is_one_shot and not seat
        return [f"{name} makes no offer." if is_bidder else f"{name} withdraws, and nothing moves."]
    if event.kind == "accept":
        whose = f" the offer of {seated[event.payload['deal'][0]]}" if is_one_shot else ""
        effect = _effect(day, meeting.table, meeting.deal, seat, ("goes", "earns", "pays"))
        return [f"{name} accepts{whose}.", effect]
    table, deal, verb = meeting.table, event.payload["deal"], "opens" if opening else "counters"
    if is_one_shot:
        table, deal, verb = meeting.tables[actor], deal[1], f"bids to {seated[-1]}"
    return [
        f"{name} {verb}: it {_proposal(table, deal, seat)}.",
        _effect(day, table, deal, seat, ("would go", "would earn", "would pay")),
    ]


def _proposal(table: Table, deal: ChipDeal, seat: int) -> str:
    change = table.moved(deal)[seat] * table.chip_kwh
    periods = [table.connection.terms.periods[index].name for index in table.periods]
    parts = [
        f"{verb} {joined([f'{kwh(abs(change[index]))} ({periods[index]})' for index in indices])}"
        for verb, indices in (
            ("asks for", np.flatnonzero(change > TOLERANCE_KWH)),
            ("offers", np.flatnonzero(change < -TOLERANCE_KWH)),
        )
        if indices.size
    ]
    return ", and ".join(parts) or "proposes no change"


def _effect(
    day: Day, table: Table, deal: ChipDeal | None, seat: int, verbs: tuple[str, str, str]
) -> str:
    goes, earns, pays = verbs
    demand = day.demand.of(table.buildings[seat])
    before, after = (float(unmet_kwh(demand, table.after(each)[seat])) for each in (None, deal))
    credit = table.settlement(deal)[seat]
    sentence = f"Its unmet demand {goes} from {kwh(before)} to {kwh(after)}"
    if abs(before - after) <= TOLERANCE_KWH:
        sentence = f"Its unmet demand stays at {kwh(before)}"
    if abs(credit) > TOLERANCE_KWH:
        sentence += f", and it {earns if credit > 0 else pays} a credit of {kwh(abs(credit))}"
    return f"{sentence}."


def _reasons(event: Event, thoughts: dict[str, Any], partner: str) -> list[str]:
    """From the theory-of-mind agent's events. Other negotiators give none."""
    values, beliefs = thoughts.get("values", {}), thoughts.get("beliefs", {})
    if not {"best", "offer_gain"} <= values.keys():
        return []
    sentences = []
    if values["offer_gain"] is not None:
        sentences.append(f"It rates the offer on the table at {values['offer_gain']:+z.1f}.")
    if not values["best"]:
        sentences.append("It expects nothing from any offer that it could make.")
    elif event.kind == "propose":
        best = values["best"][0]
        sentences.append(
            f"It expects {best['value']:+.1f} from making this one, with a "
            f"{best['acceptance']:.0%} chance that it is accepted."
        )
    else:
        sentences.append(
            f"It expects {values['best'][0]['value']:+.1f} from its best counter-offer."
        )
    goals = beliefs.get("goals") or {}
    if goals and max(goals.values()) > min(goals.values()) + 1e-9:
        likeliest = max(goals, key=goals.__getitem__)
        sentences.append(
            f"Its best guess at {partner} is \u201c{likeliest}\u201d ({goals[likeliest]:.0%})."
        )
    return sentences
