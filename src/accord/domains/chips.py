"""What all domains share whose deals split a pool of chips between two seats with private goals."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from accord.core.arrays import Floats, Ints, frozen
from accord.core.briefing import paragraphs
from accord.core.capabilities import Hypotheses, Part, Share
from accord.core.domain import Domain, View, check_seat
from accord.core.errors import TooLargeError, magnitude
from accord.core.splits import ChipDeal, Splits
from accord.domains.chip_presentation import ChipPresentation, exchange_in_words
from accord.domains.wording import NO_WORDS, Wording

MAX_DEALS = 200_000
MAX_SCORES = 2_500_000
"""Deals times possible goals: the size of one table of scores."""


def check_size(deals: int, goals: int, lower: str) -> None:
    """Refuse a game whose tables would not fit in memory, before any is built."""
    if deals > MAX_DEALS:
        raise TooLargeError(
            f"the game can have {magnitude(deals)} deals, and the limit is {MAX_DEALS:,}. "
            f"Lower {lower}."
        )
    if deals * goals > MAX_SCORES:
        raise TooLargeError(
            f"the game can have {deals:,} deals for each of {goals} goals, and the limit is "
            f"{MAX_SCORES:,} in all. Lower {lower}, or the number of goals."
        )


@dataclass(frozen=True, eq=False)
class ChipView(View[ChipDeal]):
    seat: int
    reservation: float
    splits: Splits
    utilities: Floats
    own_gains: Floats
    hypotheses: Hypotheses
    no_repeat: bool
    """Whether it is the game's custom that no seat makes the same offer twice."""
    colour_names: tuple[str, ...]
    _wording: Wording
    _stakes: Callable[[], str]

    @property
    def deals(self) -> Splits:
        return self.splits

    def utility(self, deal: ChipDeal) -> float:
        return float(self.utilities[self.splits.code(self.splits.parse(deal)[0])])

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        return self._wording.applied_to(chip_parts(self.splits, self.colour_names))

    def encode(self, deal: ChipDeal) -> tuple[int, ...]:
        return self.splits.parse(deal)[0]

    def decode(self, codes: Sequence[int]) -> ChipDeal:
        return self.splits.deal(0, self.splits.code(codes))

    def listed_codes(self, indices: Ints) -> Ints:
        return self.splits.hands.T[indices]

    def describe(self, deal: ChipDeal) -> str:
        return exchange_in_words(self.splits, self.colour_names, deal)

    def public_briefing(self) -> str:
        names = [part.counted for part in self.parts]
        own, other = (
            ", ".join(f"{n} {name}" for n, name in zip(hand, names, strict=True) if n) or "none"
            for hand in (self.splits.start[self.seat], self.splits.start[1 - self.seat])
        )
        held = (
            f"The two seats trade chips. You hold {own}. They hold {other}. A deal shares out "
            "all of these anew, and without one both keep their own."
        )
        return paragraphs(self._wording.setting(self.seat), held)

    def briefing(self) -> str:
        instructions = self._wording.instructions.get(self.seat, "")
        return paragraphs(self.public_briefing(), self._stakes(), instructions)

    def deal_format(self) -> str:
        return (
            "A deal is [seat 0's chips afterwards, seat 1's chips afterwards], each a list of "
            f"counts in the order {', '.join(self.colour_names)}. "
            f"The two lists must add up to {list(self.splits.pool)}."
        )


class ChipDomain(Domain[ChipDeal]):
    """A subclass gives the scores. Arrays follow the order of `splits`."""

    splits: Splits
    colour_names: tuple[str, ...]
    no_repeat = False
    wording = NO_WORDS
    presentation: ClassVar[type[ChipPresentation[Any]]] = ChipPresentation

    @abstractmethod
    def _own_scores(self, seat: int) -> Floats:
        """What each deal earns the seat by its own goal."""

    @abstractmethod
    def _hypotheses(self) -> Hypotheses: ...

    @abstractmethod
    def _stakes(self, seat: int) -> Callable[[], str]:
        """What words the seat's goal when it is asked for. It holds no other seat's."""

    def _shared_scores(self, seat: int, *, informed: bool) -> Floats | float:
        """What it earns through its partner: truly, or on average over that partner's goals."""
        return 0.0

    @property
    def deals(self) -> Splits:
        return self.splits

    @cached_property
    def utilities(self) -> Floats:
        return frozen(np.array([self._total(seat, informed=True) for seat in (0, 1)]))

    def utility(self, seat: int, deal: ChipDeal) -> float:
        index = self.splits.code(self.parse_deal(deal)[0])
        return float(self.utilities[check_seat(self, seat), index])

    def reservation(self, seat: int) -> float:
        return float(self.utilities[check_seat(self, seat), self._start])

    def parse_deal(self, deal: Any) -> ChipDeal:
        return self.splits.parse(deal)

    def view(self, seat: int) -> ChipView:
        return self._views[check_seat(self, seat)]

    @property
    def _start(self) -> int:
        return self.splits.code(self.splits.start[0])

    @cached_property
    def _views(self) -> tuple[ChipView, ...]:
        hypotheses = self._hypotheses()
        return tuple(self._view(seat, hypotheses) for seat in (0, 1))

    def _view(self, seat: int, hypotheses: Hypotheses) -> ChipView:
        utilities = frozen(self._total(seat, informed=False))
        return ChipView(
            seat=seat,
            reservation=float(utilities[self._start]),
            splits=self.splits,
            utilities=utilities,
            own_gains=self._gains(self._own_scores(seat)),
            hypotheses=hypotheses,
            no_repeat=self.no_repeat,
            colour_names=self.colour_names,
            _wording=self.wording.seen_by(seat),
            _stakes=self._stakes(seat),
        )

    def _total(self, seat: int, *, informed: bool) -> Floats:
        return self._own_scores(seat) + self._shared_scores(seat, informed=informed)

    def _gains(self, scores: Floats) -> Floats:
        return frozen(scores - scores[..., self._start, None])


def chip_parts(splits: Splits, colour_names: Sequence[str]) -> tuple[Part, ...]:
    """How many chips of each colour seat 0 gets."""
    return tuple(
        Part(f"colour {colour}", range(pool + 1), True, Share(0, pool), (name,))
        for colour, (name, pool) in enumerate(zip(colour_names, splits.pool, strict=True))
    )


def by_deal(scores: Floats, seat: int) -> Floats:
    """Scores listed by the code of the seat's own hand, put in the order of the deals, or back."""
    return scores if seat == 0 else scores[..., ::-1]
