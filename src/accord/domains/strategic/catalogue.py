"""Some branches of a game, spelled as parts so that opponent models can compare them."""

from collections.abc import Sequence

import numpy as np

from accord.core.arrays import Floats, frozen
from accord.core.capabilities import Part
from accord.domains.strategic.agreements import Agreement

_OVER, _OTHER = "no move", "another move"
"""No KIF term is spelled like these."""


class Catalogue:
    """A part is one role's move at one step, wherever the branches differ in it.

    A last part is on for a deal from elsewhere that would otherwise be spelled like one of these.
    """

    def __init__(self, roles: Sequence[str], deals: Sequence[Agreement], goals: Floats) -> None:
        self.deals = deals
        self.goals = frozen(goals)
        """Indexed [seat, deal], and NaN for a seat whose goals were not read."""
        self._slots: list[tuple[int, int, dict[str, int]]] = []
        parts, columns = [], []
        for step in range(max(len(deal.moves) for deal in deals)):
            for index, role in enumerate(roles):
                moves = [_move(deal, step, index) for deal in deals]
                if len(names := sorted(set(moves))) > 1:
                    codes = {name: code for code, name in enumerate(names)}
                    self._slots.append((step, index, codes))
                    parts.append(Part(f"{role} at move {step + 1}", (*names, _OTHER), False))
                    columns.append([codes[move] for move in moves])
        self.parts = (*parts, Part("other terms", ("no", "yes"), False))
        self.codes = np.array([*columns, [0] * len(deals)], dtype=np.int64).T.copy()
        self.by_codes = dict(zip(map(tuple, self.codes.tolist()), deals, strict=True))

    def encode(self, deal: Agreement) -> tuple[int, ...]:
        codes = [
            known.get(_move(deal, step, role), len(known)) for step, role, known in self._slots
        ]
        return (*codes, int(self.by_codes.get((*codes, 0), deal) != deal))


def _move(deal: Agreement, step: int, role: int) -> str:
    return deal.moves[step][role] if step < len(deal.moves) else _OVER
