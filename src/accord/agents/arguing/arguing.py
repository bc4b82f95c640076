"""Algorithm 1 of Först, Rettinger and Nickles, with arguments that may be false or disbelieved."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import Field

from accord.agents.arguing.proposing import Proposing
from accord.analysis.bargaining import TOLERANCE
from accord.arguments.formulas import And, Formula, Not, joined
from accord.arguments.vocabulary import Term, vocabulary_of
from accord.arguments.worlds import Worlds, flags
from accord.core.acts import Accept, Act, Inform, Propose
from accord.core.capabilities import CommonParts, ListedByParts
from accord.core.domain import View
from accord.core.negotiator import Context
from accord.core.validation import AnyCase


class Arguing(Proposing):
    """Concedes as `proposing` does, says why it turns offers down, and heeds arguments."""

    needs = ((ListedByParts, CommonParts),)

    def __init__(
        self,
        bar: Annotated[
            Literal["default", "offer"],
            AnyCase,
            Field(
                description="What a term must be able to beat: the default deal or the best offer"
            ),
        ] = "default",
        lying: Annotated[
            float, Field(ge=0, le=1, description="The share of its range that it claims to refuse")
        ] = 0.0,
        wary: Annotated[
            bool, Field(description="Disbelieve a partner whose offer contradicts its arguments")
        ] = False,
    ) -> None:
        self._follows_offers, self._lying, self._is_wary = bar == "offer", lying, wary
        self._trusts = True
        """Once lost, it stays lost in later games."""

    def start(self, view: View[Any], context: Context) -> None:
        super().start(view, context)
        self._worlds = Worlds(self._listing.listed_codes(self._order), vocabulary_of(view))
        self._has_limits = hasattr(view, "impossible")
        self._said: set[Term] = set()
        best = -self._losses[0]
        pretended = view.reservation + self._lying * (best - view.reservation)
        self._bar = max(view.reservation + 2 * TOLERANCE, pretended)
        self._believed = self._worlds.every

    def observe(self, seat: int, act: Act) -> None:
        super().observe(seat, act)
        if seat == self.view.seat or not self._trusts:
            return
        if isinstance(act, Inform):
            self._believed &= self._worlds.where(act.argument.formula)
            self._keep(flags(self._believed, self._n_rational))
        elif self._is_wary and isinstance(act, Propose | Accept):
            denied = self._worlds.of_deal(self.view.encode(act.deal)) & ~self._believed
            # A real value between two steps has the codes of a deal that it is not.
            if denied and self._deals[self._indices[denied.bit_length() - 1]] == act.deal:
                self._trusts, self._rank = False, 0
                self._keep(flags(self._worlds.every, self._n_rational))
                self.context.emit("distrust", {"partner": seat, "deal": act.deal})

    def _argue(self, offer: Any) -> Inform | None:
        """A justification that it has not given yet, and failing that a critique."""
        codes = self.view.encode(offer)
        impossible = self.view.impossible(offer) if self._has_limits else ()
        if denial := self._deny(impossible):
            return Inform(denial, "justification")
        bar = max(self._bar, self._best_worth) if self._follows_offers else self._bar
        if self._latest_worth >= bar - TOLERANCE:
            return None  # It may be an unlisted deal, whose terms are in no world.
        n_wanted = self._n_worth(bar)
        unwanted = (term for term in enumerate(codes) if self._worlds.first_with(term) >= n_wanted)
        denial = self._deny(unwanted)
        return Inform(denial, "critique") if denial else None

    def _deny(self, terms: Iterable[Term]) -> Formula | None:
        fresh = [term for term in terms if term not in self._said]
        if not fresh:
            return None
        self._said.update(fresh)
        return joined(And, [Not(self._worlds.vocabulary.atom(term)) for term in fresh])
