"""What one seat knows of a game: its rules, its own goals, and perhaps the others' goals."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from accord.core.arrays import Floats, Ints
from accord.core.briefing import examples_in_words, paragraphs
from accord.core.capabilities import Part
from accord.core.conjectures import additive_conjectures
from accord.core.domain import View
from accord.core.errors import InputError, quote
from accord.domains.strategic.agreements import Agreement, Stakes
from accord.domains.strategic.catalogue import Catalogue
from accord.domains.strategic.presentation import RULES
from accord.gdl.search import DealTree


class StrategicView(View[Agreement]):
    """A game in GDL, whose moves are the deals."""

    parts_combine = False
    """Few combinations of its parts' values are lines of play."""

    def __init__(self, seat: int, stakes: Stakes, catalogue: Callable[[], Catalogue]) -> None:
        self.seat, self._stakes, self._catalogue = seat, stakes, catalogue
        self.reservation = self.utility(Agreement())
        self._met: dict[tuple[int, ...], Agreement] = {}
        """Deals from outside the catalogue, so that their codes lead back to them."""

    def utility(self, deal: Any) -> float:
        return self._stakes.value(self.seat, deal)[0]

    def describe(self, deal: Any) -> str:
        return self._stakes.describe(deal)

    def public_briefing(self) -> str:
        roles = self._stakes.game.roles
        return (
            f"You play {roles[self.seat]}, in a game whose roles are {', '.join(map(str, roles))}. "
            f"{RULES} Your points are your goal value when the game ends."
        )

    def briefing(self) -> str:
        return paragraphs(self.public_briefing(), examples_in_words(self))

    def deal_format(self) -> str:
        return 'A deal is {"moves": [...]}, where each item lists one move for every role.'

    def deal_tree(self, seed: int) -> DealTree:
        """A new search, which reads only the goals that this seat may know."""
        roles = [self.seat] if self._stakes.rule == "minimax" else None
        return DealTree(self._stakes.game, self._stakes.state, seed=seed, roles=roles)

    @property
    def parts(self) -> Sequence[Part]:
        return self._catalogue().parts

    def encode(self, deal: Any) -> tuple[int, ...]:
        agreement = self._stakes.parse(deal)
        codes = self._catalogue().encode(agreement)
        self._met.setdefault(codes, agreement)
        return codes

    def decode(self, codes: Sequence[int]) -> Agreement:
        key = tuple(codes)
        deal = self._catalogue().by_codes.get(key) or self._met.get(key)
        if deal is None:
            raise InputError(f"{quote(key)} are not the codes of a deal that this seat has seen.")
        return deal

    def search(
        self, rng: np.random.Generator, guide: Sequence[Floats] | None = None
    ) -> tuple[Ints, Floats]:
        """Always the same branches, since the parts are made from them."""
        catalogue = self._catalogue()
        return catalogue.codes, catalogue.goals[self.seat]

    def conjectures(
        self, seat: int, deals: Sequence[Any], rng: np.random.Generator
    ) -> dict[str, Floats]:
        return additive_conjectures(self, deals, rng)


class OpenView(StrategicView):
    has_common_parts = True
    """Where utilities are known, all seats share one catalogue."""

    def conjectures(
        self, seat: int, deals: Sequence[Any], rng: np.random.Generator
    ) -> dict[str, Floats]:
        utilities = np.array([self.utility_of(seat, deal) for deal in deals])
        return {"its known goals": utilities - self.reservation_of(seat)}

    def utility_of(self, seat: int, deal: Any) -> float:
        return self._stakes.value(seat, deal)[0]

    def reservation_of(self, seat: int) -> float:
        return self.utility_of(seat, Agreement())


class ListedView(StrategicView):
    @property
    def deals(self) -> Sequence[Agreement]:
        return self._catalogue().deals

    @property
    def utilities(self) -> Floats:
        return np.asarray(self._catalogue().goals[self.seat])

    def listed_codes(self, indices: Ints) -> Ints:
        return self._catalogue().codes[indices]


class OpenListedView(OpenView, ListedView):
    pass
