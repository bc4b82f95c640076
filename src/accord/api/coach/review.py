"""What a coach found, as numbers and in the sentences that every interface shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from accord.core.claims import Claim
from accord.core.events import to_json
from accord.games.mediation import Settlement

Kind = Literal["message", "offer", "acceptance", "rest"]


@dataclass(frozen=True)
class Step:
    """One thing that the seat did. A move with words is a message, and then the move."""

    event: int
    """Its sequence number."""
    kind: Kind
    text: str
    """The message, or the deal in words."""
    claims: tuple[Claim, ...]
    known: float | None
    """How much of the seat's secret the observer has after it, up to 1. None without one."""
    revealed: float | None
    """How much it added to that. Below 0, it misled."""
    heading: str
    remarks: tuple[str, ...]


@dataclass(frozen=True)
class Review:
    """`print` it, or read its fields."""

    seat: int
    steps: tuple[Step, ...]
    best: Settlement | None
    """The seat's best outcome that costs no other seat anything, if that beats what happened."""
    mediator: Settlement | None
    summary: Sequence[str]
    """Sentences on what was given away in all."""
    advice: Sequence[str]
    """Sentences on the best deal that was there."""

    def to_dict(self) -> dict[str, Any]:
        steps = [vars(step) | {"claims": list(map(_fields, step.claims))} for step in self.steps]
        deals = {key: (each := getattr(self, key)) and vars(each) for key in ("best", "mediator")}
        document: dict[str, Any] = to_json(vars(self) | deals | {"steps": steps})
        return document

    def paragraphs(self) -> list[str]:
        steps = (" ".join((f"{step.heading}:", step.text, *step.remarks)) for step in self.steps)
        return [*self.summary, *steps, *self.advice]

    def __str__(self) -> str:
        return "\n".join(self.paragraphs())


def _fields(claim: Claim) -> dict[str, Any]:
    return {"part": claim.part, "importance": claim.importance, "value": claim.value}
