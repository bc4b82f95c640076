"""Estimates, p-values and names of agents as a paper would print them."""

import math
from collections.abc import Iterable, Sequence
from statistics import median_high

from accord.analysis.estimates import Estimate
from accord.api.names import is_model
from accord.core.specs import name_of, parse_spec

MISSING = "\u2013"


def number(estimate: Estimate, percent: bool = False, signed: bool = False) -> str:
    """The mean, and any interval in brackets, to the digits that the interval supports."""
    if math.isnan(estimate.mean):
        return MISSING
    scale = 100 if percent else 1
    mean, low, high = scale * estimate.mean, scale * estimate.low, scale * estimate.high
    spread = (high - low) / 2 if high - low > 1e-9 else abs(mean) / 10 or 10
    form = f"{'+' if signed else ''}z,.{_digits(spread)}f"
    text = f"{mean:{form}}{'%' if percent else ''}"
    return f"{text} [{low:{form}}, {high:{form}}]" if high - low > 1e-9 else text


def numbers(estimates: Sequence[Estimate], *, intervals: bool = True) -> list[str]:
    """For one column, so all to the same place: that of a typical value's third digit."""
    sizes = [abs(each.mean) for each in estimates if abs(each.mean) > 1e-9]
    form = f"z,.{_digits(min(median_high(sizes) * 10, max(sizes)) / 10) if sizes else 0}f"
    if sizes and 1 <= max(sizes) < 100 and median_high(sizes) < 10:
        # So that a score near 1 has the digits of one below it.
        form = "z,.3f"

    def text(each: Estimate) -> str:
        if math.isnan(each.mean):
            return MISSING
        has_interval = intervals and each.high - each.low > 1e-9
        return f"{each.mean:{form}}" + f" [{each.low:{form}}, {each.high:{form}}]" * has_interval

    return list(map(text, estimates))


def _digits(spread: float) -> int:
    return min(max(1 - math.floor(math.log10(spread)), 0), 6)


def whole(value: float) -> str:
    return MISSING if math.isnan(value) else f"{value:,.0f}"


def decimal(value: float) -> str:
    return MISSING if math.isnan(value) else f"{value:z.3f}"


def p_value(p: float) -> str:
    if math.isnan(p):
        return MISSING
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def stars(p: float) -> str:
    return "*" * sum(p < level for level in (0.05, 0.01, 0.001))


def versus(agents: list[str]) -> str:
    return " vs ".join(agents)


def short_names(specs: Iterable[str]) -> dict[str, str]:
    """Without the parameters that all of those that call a model share."""
    names = {spec: spec for spec in specs}
    models = {spec: parse_spec(spec).parameters for spec in names if is_model(spec)}
    for spec, own in models.items():
        differing = (
            value if key == "structure" else f"{key}={value}"
            for key, value in own.items()
            if any(other.get(key) != value for other in models.values())
        )
        names[spec] = ",".join(differing) or own.get("structure", name_of(spec))
    return names if len(set(names.values())) == len(names) else {spec: spec for spec in names}
