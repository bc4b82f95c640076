"""Terms that rules build, kept once each and within limits."""

from collections.abc import Callable

from accord.gdl.game import RulesError
from accord.gdl.rules import Term, kif

MAX_TERM_DEPTH = 200
MAX_TERM_SYMBOLS = 2_000


class Terms(dict[Term, Term]):
    """Maps a term to its one kept copy. A new term is measured on the way in."""

    def __init__(self, source: str, charge: Callable[[int], None]) -> None:
        super().__init__()
        self._source, self._charge = source, charge

    def __missing__(self, term: Term) -> Term:
        level, depth, symbols = [term], 0, 0
        while level:
            level = [part for whole in level if type(whole) is tuple for part in whole]
            symbols += len(level)
            depth += bool(level)
            if depth > MAX_TERM_DEPTH or symbols > MAX_TERM_SYMBOLS:
                raise RulesError(
                    f"{self._source}: the term ({kif(term[0])} ...) grows without bound, past the "
                    f"limit of {MAX_TERM_DEPTH} levels or {MAX_TERM_SYMBOLS:,} symbols. "
                    "Count with a finite table of facts, such as (succ 1 2)."
                )
        self._charge(symbols)  # Or large terms would take minutes to reach the limit of steps.
        self[term] = term
        return term
