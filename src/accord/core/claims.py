"""What a speaker says that it cares for. A claim binds nobody, and may be false."""

from dataclasses import dataclass
from typing import Any, Literal

Importance = Literal["high", "middle", "low"]


@dataclass(frozen=True, slots=True)
class Claim:
    """How much one part of a deal matters to the speaker, beside the other parts."""

    part: str
    """The name of one of the view's `parts`."""
    importance: Importance
    value: Any = None
    """The one of that part's `values` that the speaker wants, if it says."""
