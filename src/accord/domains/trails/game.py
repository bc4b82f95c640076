"""What Colored Trails and Energy Trails share."""

from abc import abstractmethod
from typing import Any

from accord.core.splits import ChipDeal
from accord.domains.chip_presentation import exchange_in_words
from accord.domains.chips import ChipDomain
from accord.domains.trails.board import Board, Trail


class TrailsGame(ChipDomain):
    default_offer_cost = 1.0

    boards: tuple[Board, ...]
    board_names: tuple[str, ...]
    goals: tuple[str, str]
    """Each seat's private goal, by its name among the hypotheses."""

    @abstractmethod
    def trails(self, seat: int, deal: ChipDeal) -> tuple[Trail, ...]:
        """A trail for each board. With the leftover chips, they earn the seat's own score."""

    @abstractmethod
    def wanted(self, seat: int) -> dict[str, Any]:
        """What the seat's goal asks for, as JSON values."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """The content of a scenario file that gives this game."""

    def describe(self, deal: ChipDeal) -> str:
        return exchange_in_words(self.splits, self.colour_names, deal)
