"""Every day in the files, each negotiated on its own, added up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from accord.energy.day import Day, share_removed
from accord.energy.domain import TOLERANCE_KWH


@dataclass(frozen=True)
class Totals:
    days: int
    days_short: int
    agreements: int
    mediator_agreements: int
    unmet_before_kwh: float
    unmet_after_kwh: float
    unmet_mediator_kwh: float
    share_removed: float | None
    mediator_share_removed: float | None
    kwh_above_pools: float
    hours_above_limit: int
    kwh_above_limit: float
    days_left_out: Mapping[str, str]


def add_up(days: Sequence[Day], left_out: Mapping[str, str]) -> Totals:
    short = [day for day in days if day.unmet_kwh > TOLERANCE_KWH]
    before = after = mediated = 0.0
    agreements = mediator_agreements = 0
    for day in short:
        result = day.negotiate()  # Not kept: a year of domains would fill the memory.
        mediators_deal = result.mediator.deal if result.mediator else None
        before += day.unmet_kwh
        after += float(day.plan(result.deal).unmet.sum())
        mediated += float(day.plan(mediators_deal).unmet.sum())
        agreements += result.deal is not None
        mediator_agreements += mediators_deal is not None
    return Totals(
        days=len(days),
        days_short=len(short),
        agreements=agreements,
        mediator_agreements=mediator_agreements,
        unmet_before_kwh=before,
        unmet_after_kwh=after,
        unmet_mediator_kwh=mediated,
        share_removed=share_removed(before, after),
        mediator_share_removed=share_removed(before, mediated),
        kwh_above_pools=sum(day.kwh_above_pools for day in days),
        hours_above_limit=sum(len(day.slots_above_limit) for day in days),
        kwh_above_limit=sum(day.kwh_above_limit for day in days),
        days_left_out=left_out,
    )
