"""What a speaker says that it cares for. A claim binds nobody, and may be false."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal, get_args

import numpy as np

from accord.core.arrays import Floats, Ints
from accord.core.capabilities import Part
from accord.core.errors import InputError, check_choice, quote

Importance = Literal["high", "middle", "low"]
IMPORTANCES: tuple[Importance, ...] = get_args(Importance)
USUAL_TRUST = 0.8
"""The chance that a claim is sincere, for a listener that is told no other."""


@dataclass(frozen=True, slots=True)
class Claim:
    """How much one part of a deal matters to the speaker, beside the other parts."""

    part: str
    """The name of one of the view's `parts`."""
    importance: Importance
    value: Any = None
    """The one of that part's `values` that the speaker wants, if it says."""


def coded(claim: Claim, parts: Sequence[Part]) -> tuple[int, int, int]:
    """The places of its part, its importance and its value. The last is -1 if it names none."""
    names = [part.name for part in parts]
    check_choice("part", claim.part, names)
    check_choice("importance", claim.importance, IMPORTANCES)
    place = names.index(claim.part)
    part, wanted = parts[place], claim.value
    if wanted is None:
        code = -1
    elif wanted in part.values:
        code = part.values.index(wanted)
    elif part.ordered and isinstance(wanted, Real):
        code = int(np.abs(np.asarray(part.values) - wanted).argmin())
    else:
        raise InputError(f"The part {quote(part.name)} has no value {quote(wanted)}.")
    return place, IMPORTANCES.index(claim.importance), code


def effects(utilities: Floats, codes: Ints, size: int) -> Floats:
    """The mean utility of the deals with each value of one part. NaN if no deal has the value.

    `utilities` is indexed [utility, deal], and the result [utility, value].
    """
    counts = np.bincount(codes, minlength=size)
    sums = np.array([np.bincount(codes, row, size) for row in utilities])
    return np.asarray(sums / np.where(counts, counts, np.nan))


def ranked(stakes: Floats) -> Ints:
    """Each part's place in IMPORTANCES: its third, by how much utility its value can change.

    Parts lie along the last axis. Those with equal stakes get the same place.
    """
    gaps = stakes[..., None, :] - stakes[..., :, None]
    noise = 1e-9 * stakes.max()
    middles = (gaps > noise).sum(axis=-1) + (np.abs(gaps) <= noise).sum(axis=-1) / 2
    return np.asarray(np.digitize(middles / stakes.shape[-1], (0.34, 0.66)))
