"""How a person is shown a round of Queue-Stack: each seat's stack and queue."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from accord.core.presentation import Field, Moment, Panel, Presentation
from accord.core.rules import Choice
from accord.domains.queue_stack.rules import Parameters

if TYPE_CHECKING:
    from accord.domains.queue_stack.domain import (
        QueueStack,  # noqa: F401 - named in a string
        QueueStackView,
    )


def rules_in_words(rules: Parameters) -> str:
    return (
        f"A stack of {rules.capacity} resources of one type is sold, and another type spoils "
        f"it. In each round you get {rules.get} resources, and push {rules.push} from the head "
        f"of your queue. Then you may trade up to {rules.transfer} out of your queue, and you "
        "push what you receive. A deal's worth is an estimate of the sales that it leads to."
    )


class QueueStackPresentation(Presentation["QueueStack"]):
    title = "A round of Queue-Stack"

    def rules(self) -> str:
        return rules_in_words(self.subject.rules)

    def summary(self, view: "QueueStackView") -> str:
        return f"stack [{self._named(view.stack)}], queue [{self._named(view.queue)}]"

    def panels(self, moment: Moment) -> Sequence[Panel]:
        bundles, rows = self.subject.bundles, []
        for seat, view in moment.views.items():
            gives = "" if moment.deal is None else bundles.name(moment.deal[seat])
            rows.append((f"Seat {seat}", self._named(view.stack), self._named(view.queue), gives))
        return [Panel.table("Resources", ["", "stack", "queue, from its head", "gives"], rows)]

    def fields(self, view: "QueueStackView", choice: Choice) -> Sequence[Field]:
        return [Field("you give" if seat == view.seat else "they give") for seat in (0, 1)]

    def describe(self, deal: Any, seat: int | None = None) -> str:
        if seat is None:
            return super().describe(deal)
        bundles = self.subject.bundles
        return f"you give {bundles.name(deal[seat])} and get {bundles.name(deal[1 - seat])}"

    def usual_agents(self) -> Sequence[str]:
        return ("arguing", "arguing")

    def _named(self, resources: Sequence[int]) -> str:
        return " ".join(self.subject.bundles.type_names[each] for each in resources)
