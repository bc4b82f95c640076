"""The bodies of the requests with which a person plays."""

from typing import Literal

from pydantic import BaseModel, Field

MOST_OFFERS = 1000


class Opening(BaseModel):
    domain: str
    agent: str | list[str]
    """One takes all the other seats, and several take one each."""
    seat: int = 0
    rounds: int = Field(20, ge=2, le=MOST_OFFERS)
    voice: Literal["candid", "guarded", "lying"] | None = None
    """Of each opponent that has none of its own."""
    guided: bool = False


class Draft(BaseModel):
    codes: list[int | str] = []


class Words(BaseModel):
    move: int
    text: str = ""


class Move(Draft, Words):
    act: str
    is_typed: bool = False
    """Whether it confirms what the text was understood to state, so that it needs no codes."""
