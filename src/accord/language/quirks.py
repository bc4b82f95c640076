"""What this process has learnt of a server's model, so that each lesson is paid for once."""

from dataclasses import dataclass, field
from functools import cache

SMALLEST_WINDOW = 128
"""A lower count of a prompt's tokens is never taken for the size of a window."""


@dataclass
class Quirks:
    refused: set[str] = field(default_factory=set)
    """The optional fields that it turns down or ignores."""
    thinking_tokens: int = 0
    """The least limit on a reply that leaves it room to think."""
    most_tokens: int | None = None
    """The highest limit on a reply that it accepts."""
    cut_at: int | None = None
    """The tokens that it keeps of a prompt that it silently cuts."""
    characters_per_token: float = 5
    """The most that a whole prompt is expected to have."""


@cache
def quirks_of(origin: str, name: str) -> Quirks:
    return Quirks()
