"""A list of deals for negotiators that need one, even where the domain can only be searched."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from accord.core.arrays import Floats, Ints
from accord.core.capabilities import Searchable


class Found(Sequence[Any]):
    """What one search found, with the members by which a view lists its deals."""

    def __init__(
        self, view: Searchable, rng: np.random.Generator, guide: Sequence[Floats] | None = None
    ) -> None:
        self._decode = view.decode
        self._codes, self.utilities = view.search(rng, guide)

    @property
    def deals(self) -> Sequence[Any]:
        return self

    def listed_codes(self, indices: Ints) -> Ints:
        return self._codes[indices]

    def __len__(self) -> int:
        return len(self._codes)

    def __getitem__(self, index: Any) -> Any:
        return self._decode(self._codes[index].tolist())


def is_listed(view: Any) -> bool:
    """Many times quicker than `isinstance` with a protocol."""
    return hasattr(view, "deals") and hasattr(view, "utilities")


def listing_of(view: Any, rng: np.random.Generator) -> Any:
    """The view itself if it lists its deals. Only a search draws from `rng`."""
    return view if is_listed(view) else Found(view, rng)
