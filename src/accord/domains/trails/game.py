"""What Colored Trails and Energy Trails share."""

import copy
from abc import abstractmethod
from typing import Any, Self

from accord.core.splits import ChipDeal
from accord.domains.chip_presentation import exchange_in_words
from accord.domains.chips import ChipDomain, chip_parts
from accord.domains.trails.board import Board, Trail
from accord.domains.wording import NO_WORDS, WrittenWording


class TrailsGame(ChipDomain):
    default_offer_cost = 1.0

    boards: tuple[Board, ...]
    board_names: tuple[str, ...]
    _scenario: Any
    goals: tuple[str, str]
    """Each seat's private goal, by its name among the hypotheses."""

    @abstractmethod
    def trails(self, seat: int, deal: ChipDeal) -> tuple[Trail, ...]:
        """A trail for each board. With the leftover chips, they earn the seat's own score."""

    @abstractmethod
    def wanted(self, seat: int) -> dict[str, Any]:
        """What the seat's goal asks for, as JSON values."""

    @abstractmethod
    def rules_in_words(self) -> str: ...

    def to_dict(self) -> dict[str, Any]:
        """The content of a scenario file that gives this game."""
        document: dict[str, Any] = self._scenario.model_dump(mode="json", exclude_none=True)
        return document

    def worded(self, written: WrittenWording) -> Self:
        """The same game, whose briefings have these words."""
        game = copy.copy(self)
        written = written.over(self._scenario.briefing)
        game._scenario = self._scenario.model_copy(update={"briefing": written})
        game._read_wording()
        vars(game).pop("_views", None)
        return game

    def _read_wording(self) -> None:
        if written := self._scenario.briefing:
            parts = chip_parts(self.splits, self.colour_names)
            self.wording = NO_WORDS.amended(written, ("0", "1"), parts)

    def describe(self, deal: ChipDeal) -> str:
        return exchange_in_words(self.splits, self.colour_names, deal)
