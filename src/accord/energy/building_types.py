"""What a partner might be like, from public facts alone. The types are made up, not fitted."""

import numpy as np

from accord.core.arrays import Floats

# The hours in which a type runs at full load.
_BUSY_HOURS = {
    "round-the-clock": range(24),
    "early": range(4, 12),
    "morning-and-midday": range(6, 15),
    "office-hours": range(7, 18),
    "all-day": range(6, 23),
    "afternoon": range(11, 19),
    "late": range(11, 24),
    "evening": range(17, 24),
    "overnight": range(-4, 6),
}
_IDLE_LOAD = 0.4
# Demand over share in the type's tightest period.
_PRESSURES = {"just fits": 0.98, "a little short": 1.04, "well short": 1.14}
_ROOMY = 0.5
_USE_MIX = np.array([0.35, 0.2, 0.35, 0.1])


def possible_demands(share_kwh: Floats, hours: Floats, in_period: Floats) -> dict[str, Floats]:
    """Each type's kWh, indexed [period, use]. `in_period` is 1 at each slot's [period, slot]."""
    totals = {"room to spare": _ROOMY * share_kwh}
    for kind, busy in _BUSY_HOURS.items():
        shape = in_period @ np.where(np.isin(hours, np.array(busy) % 24), 1.0, _IDLE_LOAD)
        tightest = np.max(shape[share_kwh > 0] / share_kwh[share_kwh > 0])
        for name, pressure in _PRESSURES.items():
            totals[f"{kind}, {name}"] = shape * pressure / tightest
    return {name: np.outer(total, _USE_MIX) for name, total in totals.items()}
