"""The rules of the two games in Gul and Harré's paper. Payoffs come from here, never a model."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from accord.core.validation import AnyCase, Settings

MAX_PLAYERS = 100
STANCES = ("A", "B")
STATES = (
    *("Cooperative", "Hostile", "Isolated", "Neutral", "Influential", "Suspicious"),
    *("Deceptive", "Diplomatic", "Charismatic", "Defensive", "Expansive", "Conciliatory"),
    *("Receptive", "Secretive", "Opportunistic", "Collaborative", "Revolutionary", "Indecisive"),
)

_Thoughts = Annotated[Literal["text", "states"], AnyCase]
_THOUGHTS = "text, or states for one of 18 words"


class SocialGame(Settings):
    name: ClassVar[str]

    rounds: int = Field(5, ge=1, le=1000, description="Each is think, mingle, post")
    exchanges: int = Field(
        1, ge=0, le=100, description="Each player's chances to send a private message in a round"
    )
    memory: Annotated[Literal["full", "markov"], AnyCase] = Field(
        "full", description="full, or markov for this round and the last only"
    )
    thoughts: _Thoughts = Field("text", description=_THOUGHTS)


class PublicGoods(SocialGame):
    """Players talk, then put coins in a pot that is multiplied and shared, round after round."""

    name: ClassVar[str] = "public-goods"

    thoughts: _Thoughts = Field("states", description=_THOUGHTS)
    endowment: int = Field(10, ge=1, le=100, description="Each player's new coins in a round")
    # Above 1 and below the number of players, so it is a dilemma at a table of any size.
    multiplier: float = Field(1.6, ge=0, le=1000, description="What the pot is multiplied by")

    def payoffs(self, contributions: Sequence[int]) -> list[float]:
        share = self.multiplier * sum(contributions) / len(contributions)
        return [round(self.endowment - given + share, 9) for given in contributions]


class Voting(SocialGame):
    """Players talk for some rounds, then vote A or B. Those in the majority win."""

    name: ClassVar[str] = "voting"


def majority(votes: Sequence[str]) -> str | None:
    """None for a tie, which nobody wins."""
    (leader, count), *_ = Counter(votes).most_common()
    return leader if 2 * count > len(votes) else None
