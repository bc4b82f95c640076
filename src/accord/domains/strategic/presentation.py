"""How a person is shown a GDL game as a domain: its roles, and the moves that a deal fixes."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from accord.core.presentation import Moment, Panel, Presentation

if TYPE_CHECKING:
    from accord.domains.strategic.domain import StrategicDomain  # noqa: F401 - named in a string

RULES = (
    "A deal fixes the moves that each role will make, and binds them all. "
    "Without one, each role plays for itself."
)


class StrategicPresentation(Presentation["StrategicDomain"]):
    sample_name = "outcomes that search found"

    def rules(self) -> str:
        return RULES

    def roles(self) -> Sequence[str]:
        return self.subject.game.roles

    def panels(self, moment: Moment) -> Sequence[Panel]:
        if moment.deal is None:
            return ()
        rows = ((number, *joint) for number, joint in enumerate(moment.deal.moves, 1))
        return [Panel.table("The moves of the deal", ["move", *self.roles()], rows)]

    def usual_agents(self) -> Sequence[str]:
        return ["mcns"] * self.subject.seats

    def provenance(self) -> Sequence[str]:
        domain = self.subject
        kind = "proven" if all(map(domain.is_proven, range(domain.seats))) else "estimated"
        return (
            f"Reasoner: {domain.game.reasoner}. {domain.game.reason}",
            f"The reservation values are {kind} {domain.stakes.rule} values.",
        )
