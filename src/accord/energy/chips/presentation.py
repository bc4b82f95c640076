"""How a person is shown a meeting over chips of capacity."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from accord.core.arrays import Floats
from accord.core.splits import ChipDeal
from accord.domains.chip_presentation import ChipPresentation
from accord.energy.service import TOLERANCE_KWH
from accord.energy.words import joined, kwh

if TYPE_CHECKING:
    from accord.energy.chips.domain import SharedConnection  # noqa: F401 - named in a string

_RULES = (
    "A chip is a piece of the connection's capacity in one period of the day. "
    "No building may agree to a deal that raises its unmet demand."
)


def meeting_stakes(periods: Sequence[str], chip_kwh: Floats, unmet_kwh: float, scoring: str) -> str:
    """What one building is told, besides the chips that each holds."""
    sizes = [f"{kwh(size)} ({name})" for name, size in zip(periods, chip_kwh, strict=True)]
    return (
        f"You speak for a building on a shared grid connection. {_RULES} One chip is "
        f"{joined(sizes)}. Without a deal, {kwh(unmet_kwh)} of your demand goes unmet. {scoring}"
    )


class MeetingPresentation(ChipPresentation["SharedConnection"]):
    def rules(self) -> str:
        return _RULES

    def proposal(self, deal: ChipDeal, seat: int) -> str:
        table, periods = self.subject.table, self.subject.colour_names
        change = table.moved(deal)[seat] * table.chip_kwh
        parts = [
            f"{verb} {joined([f'{kwh(abs(change[at]))} ({periods[at]})' for at in indices])}"
            for verb, indices in (
                ("asks for", np.flatnonzero(change > TOLERANCE_KWH)),
                ("offers", np.flatnonzero(change < -TOLERANCE_KWH)),
            )
            if indices.size
        ]
        return ", and ".join(parts) or "proposes no change"

    def effect(self, deal: ChipDeal, seat: int, is_agreed: bool) -> str:
        goes, earns, pays = (
            ("goes", "earns", "pays") if is_agreed else ("would go", "would earn", "would pay")
        )
        table, demand = self.subject.table, self.subject.demands[seat]
        before, after = (demand.unmet(table.after(each)[seat]).sum() for each in (None, deal))
        credit = table.settlement(deal)[seat]
        sentence = f"Its unmet demand {goes} from {kwh(before)} to {kwh(after)}"
        if abs(before - after) <= TOLERANCE_KWH:
            sentence = f"Its unmet demand stays at {kwh(before)}"
        if abs(credit) > TOLERANCE_KWH:
            sentence += f", and it {earns if credit > 0 else pays} a credit of {kwh(abs(credit))}"
        return f"{sentence}."
