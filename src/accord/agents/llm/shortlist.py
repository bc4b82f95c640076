"""The few deals that a model is shown: efficient ones, from its best down to a concession."""

from collections.abc import Callable
from typing import Any

import numpy as np

from accord.agents.menu import codes_of, menu_for
from accord.analysis.dominance import pareto_frontier
from accord.core.arrays import Floats
from accord.core.capabilities import Factored, Transparent, has_capability
from accord.core.parts import completed

_MOST_COMPARED = 2000
_BEST_KEPT = 50
_LEANING = 0.5
"""The weight, beside an estimate, of what nearly any partner likes. A frequency model cannot tell
that a price near the partner's is better for it than one far away."""


class Shortlist:
    def __init__(
        self, view: Any, rng: np.random.Generator, is_allowed: Callable[[Any], bool]
    ) -> None:
        self._view, self._is_allowed = completed(view, [Factored]), is_allowed
        menu = menu_for(view, rng)
        drawn = rng.choice(len(menu), min(len(menu), _MOST_COMPARED), replace=False)
        ranks = sorted({*range(min(len(menu), _BEST_KEPT)), *drawn.tolist()})
        self._worths: list[float] = []
        self.deals: list[Any] = []
        for rank in ranks:
            self.consider(menu.proposal(rank).deal)

    def consider(self, deal: Any) -> bool:
        """Add a deal, such as one that a partner has offered, if the seat may offer it."""
        if is_allowed := self._is_allowed(deal):
            self.deals.append(deal)
            self._worths.append(self._view.utility(deal))
        return is_allowed

    def efficient(self, count: int, appeal: Floats | None, offer: Any) -> list[int]:
        """The places of deals that no other beats both for the seat and in `appeal`.

        They lie at even steps of worth, and are better than the standing offer if it may take that.
        """
        worths = np.array(self._worths)
        if appeal is None:  # With nothing to go by, what it gains they may lose.
            appeal = scaled(-worths)
        appeal = appeal + _LEANING * self._leaning(offer)
        frontier = pareto_frontier(np.array([worths, appeal]))[::-1]
        if offer is not None and self._is_allowed(offer):
            frontier = frontier[worths[frontier] > self._view.utility(offer)]
        if len(frontier) <= count:
            return list(frontier.tolist())
        left, shown = frontier.tolist(), []
        for level in np.linspace(worths[left[0]], worths[left[-1]], count, endpoint=False):
            shown.append(left.pop(int(np.abs(worths[left] - level).argmin())))
        return sorted(shown, key=lambda place: -worths[place])

    def _leaning(self, offer: Any) -> Floats | float:
        """How large the partner's shares are, and how near other numbers lie to its offer."""
        view, terms = self._view, []
        if has_capability(view, Transparent) or not has_capability(view, Factored):
            return 0.0
        codes = codes_of(view, self.deals)
        asked = None if offer is None else view.encode(offer)
        for place, part in enumerate(view.parts):
            if part.share and part.share.total:
                own = part.share.of(view.seat, np.asarray(part.values)[codes[:, place]])
                terms.append(1 - own / part.share.total)
            elif part.ordered and asked:
                terms.append(1 - np.abs(codes[:, place] - asked[place]) / len(part.values))
        return np.asarray(np.mean(terms, axis=0)) if terms else 0.0


def scaled(values: Floats) -> Floats:
    """From 0 for the least to 1 for the most. A user's adviser may give an infinity."""
    values = values.clip(-1e300, 1e300)
    return np.asarray((values - values.min()) / (np.ptp(values) or 1))
