"""Follows a conversation from one seat's view, and says what act each message states."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from accord.core.acts import Accept, Act, Propose, Reject, Say, Withdraw
from accord.core.capabilities import Factored
from accord.core.claims import Claim
from accord.core.parts import completed
from accord.talk.clauses import Clause, clauses_of
from accord.talk.division import divide
from accord.talk.names import Names
from accord.talk.priorities import claims_of
from accord.talk.shares import portions_of
from accord.talk.stance import Stance, is_reserved, stance_of
from accord.talk.terms import Deals, Terms
from accord.talk.tokens import tokens_of
from accord.talk.values import values_of

MOST_CHARACTERS = 4_000


@dataclass(frozen=True)
class Heard:
    """What one message was understood to state. It binds nobody."""

    act: Act
    claims: tuple[Claim, ...] = ()
    missing: tuple[str, ...] = ()
    """The names of the parts that the message's terms leave open, which is why it is a `Say`."""
    question: str = ""
    """What to ask the speaker, where terms were stated that make no deal."""


class Listener:
    """It uses only the view's public names, so every seat's listener hears the same."""

    def __init__(self, view: Any, roles: Sequence[str] = (), model: str | None = None) -> None:
        self._deals = Deals(completed(view, [Factored]))
        self._names = Names(self._deals.parts, roles)
        self._terms: Terms = {}
        """Those on the table: a whole offer, or what has been said towards one."""
        self._proposer: int | None = None
        """Of the standing offer."""

    def observe(self, seat: int, act: Act) -> None:
        """Learn of an act that was really made, so that later words can refer to it."""
        if isinstance(act, Propose):
            self._terms, self._proposer = self._deals.terms_of(act.deal), seat

    def hear(self, seat: int, text: str) -> Heard:
        """As `read`, and the message becomes part of the conversation."""
        heard, terms = self._read(seat, text)
        if isinstance(heard.act, Propose):
            self.observe(seat, heard.act)
        elif self._proposer is None:
            self._terms = {part: value for part, value in terms.items() if value is not None}
        return heard

    def read(self, seat: int, text: str) -> Heard:
        """What the text would state if the seat sent it now."""
        return self._read(seat, text)[0]

    def _read(self, seat: int, text: str) -> tuple[Heard, Terms]:
        clauses = clauses_of(tokens_of(text[-MOST_CHARACTERS:], self._names, seat))
        claims, stance = claims_of(clauses, self._deals.parts), stance_of(clauses)
        if stance == "leaves":
            return Heard(Withdraw(text=text), claims), {}
        stated = self._stated(seat, clauses, stance)
        terms = {**self._terms, **stated}
        can_answer = self._proposer not in (None, seat)
        agrees = stance == "agrees" and bool(stated or not is_reserved(clauses))
        if can_answer and terms == self._terms and agrees:
            return Heard(Accept(text=text), claims), terms
        if not stated:
            refuses = stance == "refuses"
            act: Act = Reject(text=text) if refuses and can_answer else Say(text)
            return Heard(act, claims), {} if refuses else terms
        deal, missing, question = self._deals.settle(terms)
        act = Say(text) if question else Propose(deal, text=text)
        return Heard(act, claims, missing, question), terms

    def _stated(self, seat: int, clauses: Sequence[Clause], stance: Stance | None) -> Terms:
        meant = [clause for clause in clauses if clause.puts_forward]
        offered = [
            c
            for c in meant
            if not c.has("high", "low", "like") or c.has("want", "take", "give", "suggest")
        ]
        terms = values_of(offered, self._deals.parts)
        table = self._deals.table(seat, self._terms)
        if table.totals:
            amends = any(clause.has("also") for clause in meant)
            counts = divide(portions_of(clauses), table, amends, stance == "agrees")
            terms |= self._deals.from_counts(seat, counts)
        return terms
