"""Deals and beliefs in a few words, for the terminal and the browser alike."""

from typing import Any

from accord.core.domain import Domain


def described(domain: Domain[Any], deal: Any) -> str:
    # Many times quicker than `isinstance` with a protocol.
    return str(domain.describe(deal) if hasattr(domain, "describe") else deal)


def guess_in_words(goals: dict[str, float]) -> str:
    if not goals:
        return ""
    top = max(goals.values())
    tied = [name for name, belief in goals.items() if belief >= top - 1e-9]
    if len(tied) == len(goals):
        return "none yet"
    return f"{tied[0]} {top:.0%}" + (f", tied with {len(tied) - 1}" if tied[1:] else "")
