"""A negotiated day in plain sentences."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from accord.core.events import Event
from accord.energy.day import Day, Plan, share_removed
from accord.energy.domain import TOLERANCE_KWH
from accord.energy.totals import Totals


def kwh(amount: float) -> str:
    """One decimal, or two significant digits where that would hide a small amount."""
    small = TOLERANCE_KWH < abs(amount) < 0.95
    return f"{amount:.2g} kWh" if small else f"{amount:z,.1f} kWh"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(share: float | None) -> str:
    if share is None:
        return "n/a"
    return f"{share:z.1%}".replace(".0%", "%")


def findings(day: Day, totals: Totals | None) -> list[str]:
    sentences = [*_outcome(day), _hours(day)]
    if day.slots_above_limit.size or day.after.unmet.sum() > TOLERANCE_KWH:
        peak = math.ceil(round(day.joint_kw.max() * 10, 6)) / 10
        sentences.append(
            f"The smallest limit at which all demand fits, as hourly means, is {peak:,} kW."
        )
    return sentences + (_totals(totals) if totals else [])


def _outcome(day: Day) -> list[str]:
    before, after, mediated = day.unmet_kwh, day.after.unmet.sum(), day.mediated.unmet.sum()
    result = day.negotiation
    if before <= TOLERANCE_KWH:
        return [
            "The standing rights cover each building's energy in every period: no trade is needed. "
            "Any offers only seek the credit."
        ]
    offers = count(len(result.offers), "offer")
    if result.outcome == "agreement":
        sentences = [
            f"The buildings agreed after {offers}. Unmet demand goes from {kwh(before)} to "
            f"{kwh(after)} ({percent(share_removed(before, after))} removed)."
        ]
    else:
        how = "ran out of offers" if result.outcome == "timeout" else "broke off"
        sentences = [f"The talks {how} after {offers}, so {kwh(before)} of demand stays unmet."]
    if before - mediated > TOLERANCE_KWH:
        sentences.append(
            f"A mediator who knew both loads would leave {kwh(mediated)} unmet "
            f"({percent(share_removed(before, mediated))} removed)."
        )
    else:
        sentences.append("No deal helps on these terms, even by a mediator who knew both loads.")
    return sentences + _remainder(day)


def _remainder(day: Day) -> list[str]:
    """Why the mediator leaves what it does, and what would change that."""
    sentences = []
    if day.kwh_above_pools > TOLERANCE_KWH:
        sentences.append(
            f"Joint demand is {kwh(day.kwh_above_pools)} above the periods' pools. "
            "Only shifting load can serve that part."
        )
    shifted = sum(service.shifted_out.sum() for service in day.after.services)
    if shifted > TOLERANCE_KWH:
        sentences.append(
            f"The schedule shifts {kwh(shifted)} to other periods, and counts it as met."
        )
    out_of_reach = day.mediated.unmet.sum() - day.kwh_above_pools
    if out_of_reach > max(0.01 * day.unmet_kwh, TOLERANCE_KWH):
        sentences.append(
            f"The pools could serve {kwh(out_of_reach)} more than the mediator does. {_remedy(day)}"
        )
    return sentences


def _remedy(day: Day) -> str:
    connection = day.connection
    if connection.terms.utility == "points":
        return "Points count whole chips and trails, not kWh: try --utility kwh."
    surplus = connection.rights_kwh - [demand.kwh.sum(axis=1) for demand in day.demands]
    lendable = np.maximum(np.minimum(surplus.max(axis=0), -surplus.min(axis=0)), 0)
    if (lendable <= connection.terms.max_chips * connection.chip_kwh).all():
        return "Whole chips cannot move it: try a smaller --chip-kwh with a higher --max-chips."
    chips = np.maximum(lendable / connection.terms.max_chips, connection.chip_kwh)
    sizes = ",".join(f"{chip:.4g}" if chip > 0 else "1" for chip in chips)
    return f"A deal moves too few kWh for that: try --chip-kwh {sizes}, or other --shares."


def _hours(day: Day) -> str:
    if not day.slots_above_limit.size:
        return (
            "Each hour's mean joint load is within the limit. Peaks within an hour are not checked."
        )
    hours = _joined([f"{day.loads.hours[slot]:02}:00" for slot in day.slots_above_limit])
    return (
        f"The joint load is above the limit in {count(len(day.slots_above_limit), 'hour')}, by "
        f"{kwh(day.kwh_above_limit)} in all (from {hours}). An allocation bounds a period's "
        "energy, not the peak within it, so that load still has to move or be shed."
    )


def _totals(totals: Totals) -> list[str]:
    days = count(totals.days, "day")
    sentences = [f"None of the {days} has unmet demand."]
    if totals.days_short:
        sentences = [
            f"Over all {days}, {kwh(totals.unmet_before_kwh)} is unmet, on "
            f"{count(totals.days_short, 'day')}. "
            f"Negotiation removes {percent(totals.share_removed)} of it, and the mediator "
            f"{percent(totals.mediator_share_removed)}; {kwh(totals.kwh_above_pools)} is above "
            "the pools."
        ]
    sentences.append(
        f"In those {days}, the joint load is above the limit in "
        f"{count(totals.hours_above_limit, 'hour')}, by {kwh(totals.kwh_above_limit)}."
    )
    if totals.days_left_out:
        reason = next(iter(totals.days_left_out.values()))
        sentences.append(
            f"Left out: {count(len(totals.days_left_out), 'day')}. The first: {reason}"
        )
    return sentences


def moves(day: Day, names: Sequence[str]) -> list[str]:
    """A paragraph for each act: what it was, what it would mean, and the reasons given for it."""
    paragraphs: list[str] = []
    thoughts: dict[str, Any] = {}
    for event in day.negotiation.events:
        if event.audience is not None:
            thoughts[event.kind] = event.payload
        elif event.actor is not None:
            sentences = _act(day, names, event, opening=not paragraphs)
            paragraphs.append(" ".join(sentences + _reasons(event, thoughts, names)))
            thoughts = {}
    return paragraphs


def _act(day: Day, names: Sequence[str], event: Event, *, opening: bool) -> list[str]:
    seat = event.actor or 0
    if event.kind == "withdraw":
        return [f"{names[seat]} withdraws, and the standing rights stay."]
    if event.kind == "accept":
        return [f"{names[seat]} accepts.", _effect(day, day.after, seat, "goes", "earns", "pays")]
    plan = day.plan(event.payload["deal"])
    change = plan.allocation[seat] - day.before.allocation[seat]
    periods = [period.name for period in day.connection.terms.periods]
    parts = [
        f"{verb} {_joined([f'{kwh(abs(change[index]))} ({periods[index]})' for index in indices])}"
        for verb, indices in (
            ("asks for", np.flatnonzero(change > TOLERANCE_KWH)),
            ("offers", np.flatnonzero(change < -TOLERANCE_KWH)),
        )
        if indices.size
    ]
    proposal = ", and ".join(parts) or "proposes no change"
    return [
        f"{names[seat]} {'opens' if opening else 'counters'}: it {proposal}.",
        _effect(day, plan, seat, "would go", "would earn", "would pay"),
    ]


def _effect(day: Day, plan: Plan, seat: int, goes: str, earns: str, pays: str) -> str:
    before, after, credit = day.before.unmet[seat], plan.unmet[seat], plan.settlement[seat]
    sentence = f"Its unmet demand {goes} from {kwh(before)} to {kwh(after)}"
    if abs(before - after) <= TOLERANCE_KWH:
        sentence = f"Its unmet demand stays at {kwh(before)}"
    if abs(credit) > TOLERANCE_KWH:
        sentence += f", and it {earns if credit > 0 else pays} a credit of {kwh(abs(credit))}"
    return f"{sentence}."


def _reasons(event: Event, thoughts: dict[str, Any], names: Sequence[str]) -> list[str]:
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
            f"Its best guess at {names[1 - (event.actor or 0)]} is \u201c{likeliest}\u201d "
            f"({goals[likeliest]:.0%})."
        )
    return sentences


def _joined(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
