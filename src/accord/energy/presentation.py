"""How a person is shown a campus's day of trading, and each meeting in it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from accord.core.presentation import Presentation
from accord.domains.chip_presentation import ChipPresentation
from accord.energy.terms import DEFAULT_AGENT

if TYPE_CHECKING:
    from accord.energy.domain import SharedConnection  # noqa: F401 - named in a string
    from accord.energy.trading import Market  # noqa: F401 - likewise


class MeetingPresentation(ChipPresentation["SharedConnection"]):
    def rules(self) -> str:
        return (
            "A chip is a piece of the connection's capacity in one period of the day. "
            "No building may agree to a deal that raises its unmet demand."
        )


class MarketPresentation(Presentation["Market"]):
    title = "A campus's day of trading"

    def rules(self) -> str:
        return (
            "Buildings that lack capacity meet those that can spare some, until no notices "
            "match. A building's payoff is what its deals gain it."
        )

    def roles(self) -> Sequence[str]:
        return self.subject.names

    def usual_agents(self) -> Sequence[str]:
        return [DEFAULT_AGENT] * self.subject.seats
