"""Acts as short paths through a tree of options, so that a few actions reach any number of acts."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from accord.core.acts import Act
from accord.core.errors import IllegalActError, InputError
from accord.core.rules import Choice

Allows = Callable[[Act], bool]
Codes = tuple[int, ...]

_TRIES = 256
"""An option is closed if this many of the acts beneath it are illegal."""


class Option(NamedTuple):
    """What one open action leads to."""

    act: Act
    """A legal act, which is the one that is played unless there is more to choose."""
    gain: float = 0.0
    likeness: float = 0.0
    narrow: Callable[[], "Options"] | None = None
    """Gives the options of the next step."""


Options = Sequence[Option | None]
"""By action, with None for one that is masked."""


def runs(count: int, width: int) -> list[range]:
    """The numbers below `count` in at most `width` runs, of nearly one length."""
    width = min(count, width)
    edges = [count * each // width for each in range(width + 1)] if width else []
    return [range(*pair) for pair in pairwise(edges)]


class ByParts:
    """A choice's acts, a part at each step. A part with too many values takes several steps."""

    def __init__(
        self,
        choice: Choice,
        width: int,
        allows: Allows,
        measure: Callable[[Codes], tuple[float, float]] = lambda codes: (0.0, 0.0),
    ) -> None:
        """`measure` gives the gain and the likeness of a legal act."""
        self._choice, self._width, self._allows, self._measure = choice, width, allows, measure
        self._values = [range(len(part.values)) for part in choice.parts]

    def options(self, draft: Codes | None = None) -> Options:
        """Each shows the act that differs least from the draft, where that one is legal."""
        return self._options(self._values, draft or (0,) * len(self._values))

    def _options(self, left: Sequence[range], draft: Codes) -> Options:
        if not all(left):
            return []
        part = next((n for n, values in enumerate(left) if len(values) > 1), None)
        if part is None:
            return [self._option(left, draft)]
        return [
            self._option([*left[:part], left[part][run.start : run.stop], *left[part + 1 :]], draft)
            for run in runs(len(left[part]), self._width)
        ]

    def _option(self, left: Sequence[range], draft: Codes) -> Option | None:
        """The legal act that opens it is the next step's draft, so no path is a dead end."""
        for codes in _candidates(left, draft):
            try:
                act = self._choice.act(codes)
            except (
                IllegalActError,
                InputError,
            ):  # Not every combination of a view's parts is a deal.
                continue
            if self._allows(act):
                break
        else:
            return None
        is_last = all(len(values) == 1 for values in left)
        narrow = None if is_last else lambda: self._options(left, codes)
        return Option(act, *self._measure(codes), narrow)


def _candidates(left: Sequence[range], draft: Codes) -> Iterator[Codes]:
    yield tuple(min(max(code, each[0]), each[-1]) for code, each in zip(draft, left, strict=True))
    count = math.prod(map(len, left))
    if count > _TRIES:
        rng = random.Random(0)
        yield from (tuple(map(rng.choice, left)) for _ in range(_TRIES))
    elif count > 1:
        yield from product(*left)
