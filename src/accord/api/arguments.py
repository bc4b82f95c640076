"""What an argument says about a domain's deals."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from accord.api.names import DomainLike, load
from accord.arguments.argument import checked
from accord.arguments.formulas import normal_form
from accord.arguments.vocabulary import vocabulary_of
from accord.arguments.worlds import Worlds, flags
from accord.core.capabilities import Listed, ListedByParts, purpose
from accord.core.errors import IncompatibleError
from accord.core.parts import completed


@dataclass(frozen=True)
class Interpretation:
    formula: str
    normal_form: str
    sentence: str
    units: int
    n_worlds: int
    """Before the argument."""
    deals: tuple[Any, ...] = field(repr=False)
    """Those that it leaves."""


def interpret(formula: str, domain: DomainLike = "queue-stack", seed: int = 0) -> Interpretation:
    """An argument's normal form, its sentence, and the deals in which it holds."""
    loaded = load(domain, seed)
    view = completed(loaded.view(0), [ListedByParts])
    if not isinstance(view, ListedByParts):
        raise IncompatibleError(f"Arguing about {loaded.name} needs {purpose(Listed)}.")
    vocabulary, count = vocabulary_of(view), len(view.deals)
    argument = checked(formula, vocabulary)
    worlds = Worlds(view.listed_codes(np.arange(count)), vocabulary).where(argument.formula)
    left = np.flatnonzero(flags(worlds, count)).tolist()
    return Interpretation(
        str(argument),
        str(normal_form(argument.formula)),
        argument.sentence,
        argument.units,
        count,
        tuple(map(view.deals.__getitem__, left)),
    )
