"""The few hundred deals that are worth planning with."""

from collections.abc import Callable
from itertools import islice, pairwise
from typing import Any, NamedTuple

import numpy as np

from accord.agents.bayes.evidence import Codes
from accord.agents.bayes.partner import Partner
from accord.agents.menu import SearchedMenu, menu_for
from accord.core.arrays import Bools, Floats, Ints

_BANDS = 32
_FROM_EACH_BAND = 5
_NEW = 12
_REMEMBERED = 12
_DECOY_BANDS = 16
_DECOYS_FROM_EACH = 4
_DOUBT = 0.08
"""About how far off an estimate of a partner's margin is."""
_SAMPLE = 20_000
_SEARCHES_AT = (0.01, 0.1, 0.3, 0.6, 0.85, 0.96)


class Candidates(NamedTuple):
    """One shortlist, with the seat's best deal first. Its arrays are by deal."""

    deals: list[Codes]
    codes: Ints
    own: Floats
    appeal: Floats
    """To the partners, as a share of a utility's range."""
    is_new: Bools
    """Whether the seat has yet to offer it."""
    span: float


class Shortlist:
    def __init__(self, view: Any, rng: np.random.Generator) -> None:
        self._view, self._rng = view, rng
        self.menu = menu_for(view, rng)
        self.offered: set[Codes] = set()
        self._remembered: dict[Codes, float] = {}
        self._codes = self.menu.codes(np.arange(len(self.menu)))
        self._cells: list[Ints] | None = None
        self._searches = 0

    @property
    def span(self) -> float:
        """From the least that the seat could settle for to its best deal."""
        return max(self.menu.utility(0) - self.menu.floor, 1e-12)

    def given_up(self, utility: Any) -> Any:
        """As a share of the span."""
        return (self.menu.utility(0) - utility) / self.span

    def sample(self) -> tuple[Ints, Floats]:
        """Deals with their utilities, bad ones too, to tell which values the seat prefers."""
        if isinstance(self.menu, SearchedMenu):
            return self.menu.found
        count = len(self._view.deals)
        indices = np.arange(count) if count <= _SAMPLE else self._rng.integers(count, size=_SAMPLE)
        return self._view.listed_codes(indices), self._view.utilities[indices]

    def remember(self, deal: Codes) -> None:
        """A deal that a partner wanted."""
        if deal not in self._remembered:
            self._remembered[deal] = self._view.utility(self._view.decode(deal))

    def draw_up(
        self, partners: list[Partner], time: float, tells: Callable[[Ints], Floats] | None
    ) -> Candidates:
        """At each level of the seat's utility, the deals that its partners should like best.

        With them go the best deals that it has not offered yet, and the best that they wanted.
        Given what each deal `tells`, so do those that tell least at each level of their liking.
        """
        self._search(partners, time)
        if self._cells is None:
            self._cells = [partner.utilities.locate(self._codes) for partner in partners]
        utilities, appeal = self.menu.utilities, _appeal(partners, self._cells)
        ranks = [0, *self._best_of_each_band(appeal)]
        top = len(self.offered) + 4 * _NEW
        top = max(top, self.menu.reach(utilities[0] - (utilities[0] - utilities[-1]) / _BANDS))
        liked = np.argsort(-appeal[:top], kind="stable")
        for order in (range(len(liked)), liked):
            new = (rank for rank in order if tuple(self._codes[rank].tolist()) not in self.offered)
            ranks += islice(new, _NEW)
        if tells:
            ranks += _decoys(appeal, tells(self._codes))
        deals = dict(zip(map(tuple, self._codes[ranks].tolist()), utilities[ranks], strict=True))
        wanted = sorted(self._remembered.items(), key=lambda item: -item[1])[:_REMEMBERED]
        deals |= {deal: utility for deal, utility in wanted if utility >= self._view.reservation}
        ranked = sorted(deals, key=deals.__getitem__, reverse=True)
        codes = np.array(ranked)
        return Candidates(
            ranked,
            codes,
            np.array([deals[deal] for deal in ranked]),
            _appeal(partners, [partner.utilities.locate(codes) for partner in partners]),
            np.array([deal not in self.offered for deal in ranked]),
            self.span,
        )

    def _best_of_each_band(self, appeal: Floats) -> list[int]:
        utilities = self.menu.utilities
        if len(utilities) <= _BANDS * _FROM_EACH_BAND:
            return list(range(len(utilities)))
        levels = np.linspace(utilities[0], utilities[-1], _BANDS + 1)[1:]
        ranks: list[int] = []
        for start, end in pairwise([0, *map(self.menu.reach, levels)]):
            if end - start <= _FROM_EACH_BAND:
                ranks += range(start, end)
            else:
                best = np.argpartition(appeal[start:end], -_FROM_EACH_BAND)[-_FROM_EACH_BAND:]
                ranks += sorted((start + best).tolist())
        return ranks

    def _search(self, partners: list[Partner], time: float) -> None:
        due = sum(time >= moment for moment in _SEARCHES_AT)
        if due == self._searches or not isinstance(self.menu, SearchedMenu):
            return
        guides = [guide for partner in partners if (guide := partner.utilities.guide())]
        guide = [np.sum(tables, axis=0) for tables in zip(*guides, strict=True)]
        self.menu, self._searches = self.menu.guided(guide, self._rng), due
        self._codes, self._cells = self.menu.codes(np.arange(len(self.menu))), None


def _appeal(partners: list[Partner], cells: list[Ints]) -> Floats:
    """A soft minimum of the partners' margins, so that each one that may refuse counts."""
    if len(partners) == 1:
        return partners[0].margins(cells[0])
    margins = np.array(list(map(Partner.margins, partners, cells)))
    least = margins.min(axis=0)
    return np.asarray(least - _DOUBT * np.log(np.exp((least - margins) / _DOUBT).sum(axis=0)))


def _decoys(appeal: Floats, tells: Floats) -> list[int]:
    bands = ((appeal - appeal.min()) * (_DECOY_BANDS / (np.ptp(appeal) + 1e-9))).astype(np.int8)
    ranks: list[int] = []
    for band in range(_DECOY_BANDS):
        members = np.flatnonzero(bands == band)
        if len(members) > _DECOYS_FROM_EACH:
            members = members[tells[members].argpartition(_DECOYS_FROM_EACH)[:_DECOYS_FROM_EACH]]
        ranks += sorted(members.tolist())
    return ranks
