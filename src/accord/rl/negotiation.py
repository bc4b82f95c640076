"""A negotiation as a learner meets it: deals and offers on a scale that every domain shares."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from accord.agents.menu import listing_of
from accord.core.acts import Propose
from accord.core.arrays import Floats, Ints
from accord.core.capabilities import ListedByParts, is_listed
from accord.core.errors import InputError
from accord.core.negotiator import Context, Turn
from accord.core.parts import completed
from accord.core.rules import Choice
from accord.core.seeds import generator
from accord.rl.options import Allows, ByParts, Codes, Option, Options, runs

BANDS = 16
FEATURES = (
    *("time", "1 / offers left", "offer goes unanswered", "last offer that is answered"),
    *("1 / seats", "share that accepted", "offer cost", "discount"),
    *("offer stands", "standing gain"),
    *("first received", "previous received", "best received", "mean received"),
    *("has offered", "own last offer"),
)

_DRAWS = 256
_TOLERANCE = 1e-9


def unit_of(utilities: Floats, reservation: float) -> float:
    """The most that a seat can gain. If it can only lose, the most that it can lose."""
    gains = utilities - reservation
    sizes = (gains.max(initial=0), -gains.min(initial=0))
    return next((float(size) for size in sizes if size > _TOLERANCE), 1.0)


class Negotiation:
    """One seat's deals, in bands of its own gain, and the offers that it has heard."""

    def __init__(self, view: Any, context: Context) -> None:
        self._view = view = completed(view, [ListedByParts])
        self._context = context
        self.has_list = is_listed(view) or hasattr(view, "search")
        rng = generator(context.seed, "deals")
        self._list = listing_of(view, rng) if self.has_list else _Sample(view, rng)
        utilities = np.asarray(self._list.utilities, dtype=float)
        self._unit = unit_of(utilities, view.reservation)
        # From here on, a deal's number is its place by falling gain.
        self._order = np.argsort(-utilities, kind="stable")
        self._gains = (utilities[self._order] - view.reservation) / self._unit
        self._bands = _bands(self._gains)
        if not isinstance(self._list, _Sample):
            self._codes = np.ascontiguousarray(self._list.listed_codes(self._order).T)
        self._closeness = [np.zeros(len(part.values)) for part in view.parts]
        """For each value of each part, the sum over the others' offers of how close it is."""
        self._is_ordered = [part.ordered for part in view.parts]
        self._proposals: dict[int, Propose] = {}
        self._received: list[float] = []
        self._offered: float | None = None

    def gain(self, deal: Any) -> float:
        return float(self._view.utility(deal) - self._view.reservation) / self._unit

    def hear(self, seat: int, offer: Propose) -> None:
        if seat == self._view.seat:
            self._offered = self.gain(offer.deal)
            return
        self._received.append(self.gain(offer.deal))
        for part, code in enumerate(self._view.encode(offer.deal)):
            closeness = self._closeness[part]
            if self._is_ordered[part] and len(closeness) > 1:
                closeness += 1 - abs(np.arange(len(closeness)) - code) / (len(closeness) - 1)
            else:
                closeness[code] += 1

    def features(self, turn: Turn) -> list[float]:
        left, seats = turn.rounds - turn.offers_made, self._context.seats
        received, stands = self._received or [0.0], turn.offers_made > 0
        return [
            *(turn.time, 1 / left, left == 1, 1 < left <= 1 + seats),
            *(1 / seats, turn.accepted / seats),
            *(self._context.offer_cost / self._unit, self._view.discount),
            *(stands, self.gain(turn.offer) if stands else 0.0),
            *(received[0], received[-2:][0], max(received), sum(received) / len(received)),
            *(self._offered is not None, self._offered or 0.0),
        ]

    def by_bands(self, allows: Allows, *, narrows: bool) -> Options:
        """Within a band, the deals that are most like the others' offers come first."""
        likeness = np.zeros(len(self._gains)) + self._likeness(self._codes)

        def option(deal: int, among: Callable[[], Options] | None) -> Option | None:
            offer = self._proposal(deal)
            return (
                Option(offer, self._gains[deal], likeness[deal], among) if allows(offer) else None
            )

        def first_legal(deals: Ints) -> Option | None:
            among = partial(narrowed, deals) if narrows and len(deals) > 1 else None
            return next(filter(None, (option(int(deal), among) for deal in deals)), None)

        def narrowed(deals: Ints) -> Options:
            return [first_legal(deals[run.start : run.stop]) for run in runs(len(deals), BANDS)]

        def ranked(band: slice) -> Ints:
            return np.asarray(band.start + np.argsort(-likeness[band], kind="stable"))

        def nearest(band: slice) -> Option | None:
            """Sorting is slow, so it waits until the band is chosen or this deal is illegal."""
            if (count := band.stop - band.start) == 0:
                return None
            among = (lambda: narrowed(ranked(band))) if narrows and count > 1 else None
            deal = band.start + int(likeness[band].argmax())
            return option(deal, among) or first_legal(ranked(band))

        return list(map(nearest, self._bands))

    def by_parts(self, choice: Choice, allows: Allows) -> Options:
        """By the choice's parts. Where those are the view's, from a draft of the best deal."""
        view = self._view
        names = [[part.name for part in each.parts] for each in (choice, view)]
        is_decoded = choice.make is not Propose and names[0] == names[1]

        def measure(codes: Codes) -> tuple[float, float]:
            offer: Any = Propose(view.decode(codes)) if is_decoded else choice.act(codes)
            likeness = self._likeness(codes if is_decoded else view.encode(offer.deal))
            return self.gain(offer.deal), float(likeness)

        best = view.encode(self._proposal(0).deal) if is_decoded and len(self._order) else None
        return ByParts(choice, BANDS, allows, measure).options(best)

    def _proposal(self, deal: int) -> Propose:
        if deal not in self._proposals:
            self._proposals[deal] = Propose(self._list.deals[int(self._order[deal])])
        return self._proposals[deal]

    def _likeness(self, codes: Any) -> Any:
        """To the others' offers, from 0 to 1. Each part has a code, or an array of them."""
        total = sum(each[code] for each, code in zip(self._closeness, codes, strict=True))
        return total / (len(self._closeness) * len(self._received) or 1)


class _Sample:
    """Random deals, to give a scale to a view that can neither list nor search."""

    def __init__(self, view: Any, rng: np.random.Generator) -> None:
        self.deals = list(self._drawn(view, rng))
        self.utilities = [view.utility(deal) for deal in self.deals]

    def _drawn(self, view: Any, rng: np.random.Generator) -> Iterator[Any]:
        sizes = [len(part.values) for part in view.parts]
        for codes in rng.integers(sizes, size=(_DRAWS, len(sizes))).tolist():
            with suppress(InputError):
                yield view.decode(codes)


def _bands(gains: Floats) -> Sequence[slice]:
    """Equal steps of falling gain, down to the least that is no loss, and then all the losses."""
    kept = gains[gains >= -_TOLERANCE]
    levels = np.linspace(kept[0], kept[-1], BANDS)[1:] if len(kept) else np.zeros(BANDS - 1)
    ends = [*np.searchsorted(-gains, _TOLERANCE - levels, "right").tolist(), len(gains)]
    return list(map(slice, [0, *ends], ends))
