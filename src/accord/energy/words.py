"""A negotiated day in plain sentences."""

import math
from collections.abc import Mapping
from typing import Any

from accord.energy.comparison import share_removed
from accord.energy.day import Day
from accord.energy.service import TOLERANCE_KWH
from accord.energy.totals import Totals

_LISTED_LIMITS = 6
_WORTH_A_REMEDY = 0.05
"""Of what the optimum removes."""


def kwh(amount: float) -> str:
    """One decimal, or two significant digits where that would hide a small amount."""
    small = TOLERANCE_KWH < abs(amount) < 0.95
    return f"{amount:.2g} kWh" if small else f"{round(amount, 6):z,.1f} kWh"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(share: float | None) -> str:
    if share is None:
        return "n/a"
    return f"{share:z.1%}".replace(".0%", "%")


def heading(summary: Mapping[str, Any]) -> str:
    """From a schedule's `to_dict`."""
    names = summary["buildings"]
    who = " and ".join(names) if len(names) == 2 else count(len(names), "building")
    return f"{who} on {summary['day']}"


def limit(summary: Mapping[str, Any]) -> str:
    limits = [period["limit_kw"] for period in summary["periods"]]
    if min(limits) == max(limits):
        return f"{limits[0]:,.10g} kW"
    if len(limits) > _LISTED_LIMITS:
        return f"{min(limits):,.10g} to {max(limits):,.10g} kW"
    return f"{' / '.join(f'{each:,.10g}' for each in limits)} kW"


def findings(day: Day, totals: Totals | None) -> list[str]:
    sentences = [*_outcome(day), _hours(day)]
    if day.slots_above_limit.size or day.after.unmet.sum() > TOLERANCE_KWH:
        peak = math.ceil(round(day.joint_kw.max() * 10, 6)) / 10
        sentences.append(
            f"The smallest limit at which all demand fits, as hourly means, is {peak:,} kW."
        )
    return sentences + (_totals(totals) if totals else [])


def _outcome(day: Day) -> list[str]:
    before, after, optimum = day.unmet_kwh, day.after.unmet.sum(), day.comparison.optimum
    if before <= TOLERANCE_KWH:
        fits = (
            "The standing rights cover each building's energy in every period: no trade is needed."
        )
        return [fits + " Any offers only seek the credit." * bool(day.opening)]
    change = f"{kwh(before)} of demand stays unmet"
    if day.trading.deals:
        change = (
            f"unmet demand goes from {kwh(before)} to {kwh(after)} "
            f"({percent(share_removed(before, after))} removed)"
        )
    sentences = [f"{_talks(day)}, so {change}."]
    if day.comparison.share_of_optimum is None:
        sentences.append("No deal helps on these terms, even by a planner who knew every load.")
    else:
        sentences.append(
            f"The optimum, with every load known, leaves {kwh(optimum)} unmet. Negotiation removes "
            f"{percent(day.comparison.share_of_optimum)} of what it removes."
        )
    return sentences + _remainder(day)


def _talks(day: Day) -> str:
    trading, opening = day.trading, day.opening
    if not (opening and opening.result):
        return "No building could offer what another sought"
    if len(trading.meetings) > 1:
        return (
            f"The buildings agreed {count(trading.deals, 'deal')} in "
            f"{count(len(trading.meetings), 'negotiation')} over "
            f"{count(len(trading.rounds), 'round')}"
        )
    how = {
        "agreement": "The buildings agreed",
        "timeout": "The talks ran out of offers",
        "withdrawal": "The talks broke off",
    }
    return f"{how[opening.result.outcome]} after {count(len(opening.result.offers), 'offer')}"


def _remainder(day: Day) -> list[str]:
    """Why demand stays unmet, and what would change that."""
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
    reached = day.comparison.share_of_optimum
    if reached is not None and reached < 1 - _WORTH_A_REMEDY:
        missed = day.after.unmet.sum() - day.comparison.optimum
        sentences.append(f"The pools could serve {kwh(missed)} more. {_remedy(day)}")
    return sentences


def _remedy(day: Day) -> str:
    terms = day.terms
    if terms.utility == "points":
        return "Points count whole chips and trails, not kWh: try --utility kwh."
    if len(day.trading.rounds) == terms.trading_rounds:
        return "The rounds ran out: raise --trading-rounds."
    if not 0 < terms.credit < 1:
        return "At this --credit, one side gains nothing by lending or borrowing: try 0.1."
    mediated = day.mediated.unmet.sum()
    if day.after.unmet.sum() - mediated > _WORTH_A_REMEDY * (day.unmet_kwh - mediated):
        return (
            f"A mediator in the same rounds would leave {kwh(mediated)} unmet: try another --agent."
        )
    if terms.chip_kwh:
        return "Whole chips cannot move it: lower --chip-kwh, or leave it out."
    return "No two buildings could both gain from it: try another --credit."


def _hours(day: Day) -> str:
    if not day.slots_above_limit.size:
        return (
            "Each hour's mean joint load is within the limit. Peaks within an hour are not checked."
        )
    hours = joined([f"{day.loads.hours[slot]:02}:00" for slot in day.slots_above_limit])
    above = (
        f"The joint load is above the limit in {count(len(day.slots_above_limit), 'hour')}, by "
        f"{kwh(day.kwh_above_limit)} in all (from {hours})."
    )
    if day.connection.is_hourly:
        return (
            f"{above} If each building keeps to its allocation, every hour's mean is within the "
            "limit. Peaks within an hour are not checked."
        )
    if len(day.terms.periods) == 24:
        return (
            f"{above} If each building keeps to its allocation, every hour's mean is within the "
            "limit, except that the hour which the clock repeats has one allocation for both times."
        )
    return (
        f"{above} An allocation bounds a period's energy, not the peak within it, so that load "
        "still has to move or be shed. With --periods hourly, it bounds each hour."
    )


def _totals(totals: Totals) -> list[str]:
    summary, first, last = totals.summary, totals.records[0].day, totals.records[-1].day
    days = count(summary["days"], "day")
    sentences = [f"No demand is unmet in the {days} from {first} to {last}."]
    if summary["days_short"]:
        removable = share_removed(summary["unmet_before_kwh"], totals.comparison.optimum)
        sentences = [
            f"Over the {days} from {first} to {last}, {kwh(summary['unmet_before_kwh'])} is unmet, "
            f"on {count(summary['days_short'], 'day')}. Negotiation removes "
            f"{percent(summary['share_removed'])} of it, and the optimum {percent(removable)}; "
            f"{kwh(summary['kwh_above_pools'])} is above the pools."
        ]
    hours, excess = summary["hours_above_limit"], kwh(summary["kwh_above_limit"])
    sentences.append(
        f"In that time, the joint load is above the limit in {count(hours, 'hour')}, by {excess}."
        if hours
        else "In that time, each hour's mean joint load is within the limit."
    )
    if totals.days_left_out:
        reason = next(iter(totals.days_left_out.values()))
        sentences.append(
            f"Left out: {count(len(totals.days_left_out), 'day')}. The first: {reason}"
        )
    return sentences


def joined(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
