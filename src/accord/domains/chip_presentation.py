"""How a person is shown any domain whose deals split chips."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from accord.core.presentation import Field, Moment, Panel, Presentation
from accord.core.rules import Choice
from accord.core.splits import ChipDeal, Splits

if TYPE_CHECKING:
    from accord.domains.chips import ChipDomain, ChipView

Chips = TypeVar("Chips", bound="ChipDomain")


class ChipPresentation(Presentation[Chips]):
    def usual_agents(self) -> Sequence[str]:
        return ("tom:order=1", "tom:order=2")

    def panels(self, moment: Moment) -> Sequence[Panel]:
        start, names = self.subject.splits.start, self.subject.colour_names
        headers = ["chips", "seat 0 holds", "seat 1 holds"]
        headers += ["seat 0 after the deal", "seat 1 after it"] * (moment.deal is not None)
        return [Panel.table("Chips", headers, zip(names, *start, *moment.deal or (), strict=True))]

    def fields(self, view: "ChipView", choice: Choice) -> Sequence[Field]:
        """A part is seat 0's count, and a person's slider rises with their own."""
        fields = []
        for colour, pool in enumerate(view.splits.pool):
            counts = range(pool, -1, -1) if view.seat else range(pool + 1)
            labels = [f"you {own}, they {pool - own}" for own in counts]
            chip = {"colours": view.colour_names, "colour": colour}
            options = {"reversed": bool(view.seat), "chip": chip}
            name, start = view.colour_names[colour], view.splits.start[0][colour]
            fields.append(Field(name, labels, start, "slider" if pool else "none", options))
        return fields

    def describe(self, deal: ChipDeal, seat: int | None = None) -> str:
        return exchange_in_words(self.subject.splits, self.subject.colour_names, deal, seat)

    def gain_range(self, view: "ChipView", deal: Any) -> tuple[float, float] | None:
        if (shared := view.hypotheses.shared_gains) is None:
            return None
        index = view.splits.code((deal or view.splits.start)[0])
        possible = view.own_gains[index] + shared[1 - view.seat][:, index]
        return float(possible.min()), float(possible.max())


def exchange_in_words(
    splits: Splits, colour_names: Sequence[str], deal: ChipDeal, reader: int | None = None
) -> str:
    """As seat 0's side of it, or as the side of the seat that reads it."""
    hand, start = splits.parse(deal)[reader or 0], splits.start[reader or 0]
    changes = list(zip(colour_names, hand, start, strict=True))
    given = ", ".join(f"{had - has} {name}" for name, has, had in changes if had > has)
    got = ", ".join(f"{has - had} {name}" for name, has, had in changes if has > had)
    if not (given or got):
        return "both keep their chips"
    words = "seat 0 gives {} and gets {}" if reader is None else "you give {} and get {}"
    return words.format(given or "nothing", got or "nothing")
