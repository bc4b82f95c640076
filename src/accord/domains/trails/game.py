"""What Colored Trails and Energy Trails share."""

from abc import abstractmethod
from typing import Any

from accord.core.splits import ChipDeal
from accord.domains.chips import ChipDomain
from accord.domains.trails.board import Board, Trail


class TrailsGame(ChipDomain):
    default_offer_cost = 1.0

    boards: tuple[Board, ...]
    board_names: tuple[str, ...]
    colour_names: tuple[str, ...]
    goals: tuple[str, str]
    """Each seat's private goal, by its name among the hypotheses."""

    @abstractmethod
    def trails(self, seat: int, deal: ChipDeal) -> tuple[Trail, ...]:
        """A trail for each board. With the leftover chips, they earn the seat's own score."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """The content of a scenario file that gives this game."""

    def describe(self, deal: ChipDeal) -> str:
        hand = self.parse_deal(deal)[0]
        changes = list(zip(self.colour_names, hand, self.splits.start[0], strict=True))
        given = ", ".join(f"{had - has} {name}" for name, has, had in changes if had > has)
        got = ", ".join(f"{has - had} {name}" for name, has, had in changes if has > had)
        if not (given or got):
            return "both keep their chips"
        return f"seat 0 gives {given or 'nothing'} and gets {got or 'nothing'}"
