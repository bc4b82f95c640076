"""Names and numbers as people read them, in terminals and in plots alike."""

from decimal import Decimal

SOLUTION_NAMES = {
    "nash": "Nash",
    "kalai_smorodinsky": "Kalai-Smorodinsky",
    "utilitarian": "Utilitarian",
    "egalitarian": "Egalitarian",
}

_HARMLESS = "\u00a0\u202f\u3000\u200c\u200d"
"""Spaces and joiners that belong in French, Japanese or Persian text, and in emoji."""


def printable(text: str) -> str:
    """With control characters spelled out, so that they move no cursor and break no SVG."""
    return "".join(
        c if c.isprintable() or c in _HARMLESS else c.encode("unicode_escape").decode()
        for c in text
    )


def amount(count: int, exact: bool = True) -> str:
    """A count that may be too large for a float. An estimate keeps two digits."""
    if exact and count < 10**15:
        return f"{count:,}"
    rounded = Decimal(f"{Decimal(count):.{2 if exact else 1}e}")
    text = f"{int(rounded):,}" if count < 10**15 else f"{rounded.normalize():e}".replace("+", "")
    return text if exact and rounded == count else f"about {text}"
