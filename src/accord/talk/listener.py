"""Follows a conversation from one seat's view, and says what act each message states."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from accord.core.acts import Accept, Act, Propose, Reject, Say, Withdraw
from accord.core.capabilities import Factored
from accord.core.claims import Claim
from accord.core.parts import completed
from accord.talk.clauses import Clause, clauses_of
from accord.talk.consulting import Consultant
from accord.talk.division import divide
from accord.talk.names import Names
from accord.talk.ownership import ownership_question
from accord.talk.priorities import claims_of
from accord.talk.shares import portions_of
from accord.talk.stance import Stance, is_wholehearted, stance_of
from accord.talk.terms import Deals, Terms, applied
from accord.talk.tokens import goods_in, tokens_of
from accord.talk.values import values_of

MOST_CHARACTERS = 10_000
"""A longer message is only said."""
_MOST_UNKNOWN_WORDS = 2


@dataclass(frozen=True)
class Heard:
    """What one message was understood to state. It binds nobody."""

    act: Act
    claims: tuple[Claim, ...] = ()
    missing: tuple[str, ...] = ()
    """The names of the parts that the message's terms leave open, which is why it is a `Say`."""
    question: str = ""
    """What to ask the speaker, where terms were stated that make no deal."""


@dataclass(frozen=True)
class _Memory:
    """What later words can refer to."""

    offer: Terms = field(default_factory=dict)
    proposer: int | None = None
    draft: Terms = field(default_factory=dict)
    """What has been said since that offer, and makes no deal yet."""
    spoken: frozenset[int] = frozenset()
    """The parts whose terms were stated, and not merely implied."""
    topic: int | None = None
    """The good that was named last."""
    latest: Mapping[int, Terms] = field(default_factory=dict)
    """Each seat's own last offer."""

    @property
    def terms(self) -> Terms:
        return self.offer | self.draft


class Listener:
    """It uses only the view's public names, so every seat's listener hears the same."""

    def __init__(self, view: Any, roles: Sequence[str] = (), model: str | None = None) -> None:
        self._deals = Deals(completed(view, [Factored]))
        self._names = Names(self._deals.parts, roles)
        self._consultant = None if model is None else Consultant(model, self._deals.parts)
        self._memory, self._is_pair = _Memory(), len(roles) <= 2

    def observe(self, seat: int, act: Act) -> None:
        """Learn of an act that was really made, so that later words can refer to it."""
        if isinstance(act, Propose):
            terms = self._deals.terms_of(act.deal)
            latest = {**self._memory.latest, seat: terms}
            self._memory = _Memory(terms, seat, spoken=frozenset(terms), latest=latest)

    def hear(self, seat: int, text: str) -> Heard:
        """As `read`, and the message becomes part of the conversation."""
        heard, self._memory = self._read(seat, text)
        return heard

    def read(self, seat: int, text: str) -> Heard:
        """What the text would state if the seat sent it now."""
        return self._read(seat, text)[0]

    def _read(self, seat: int, text: str) -> tuple[Heard, _Memory]:
        memory = self._memory
        if len(text) > MOST_CHARACTERS:
            return Heard(Say(text)), memory
        tokens = tokens_of(text, self._names, seat)
        clauses = clauses_of(tokens)
        claims, stance = claims_of(clauses, self._deals.parts), stance_of(clauses)
        named, implied = self._stated(seat, clauses, stance)
        can_answer = memory.proposer not in (None, seat)
        if can_answer and not (named or stance == "leaves"):
            named = self._recalled(seat, clauses)
        if stance == "agrees" and not (named or is_wholehearted(clauses)):
            stance = None
        elif self._consultant and not (stance or claims):
            # Where the rules found terms, the model may only fill the gaps that they leave.
            settled = memory.terms | implied | named if named else {}
            named |= self._consultant.terms(seat, text, clauses, settled)
            if can_answer and not named:
                stance = self._consultant.stance(text, clauses)
        memory = replace(memory, topic=[memory.topic, *goods_in(tokens)][-1])
        repeats = named.items() <= memory.offer.items() and implied.items() <= memory.offer.items()
        answer: Act | None = None
        if stance == "leaves":
            answer = Withdraw(text=text)
        elif can_answer and stance == "agrees" and repeats:
            answer = Accept(text=text)
        elif can_answer and stance == "refuses" and not named:
            answer = Reject(text=text)
        if answer:
            return Heard(answer, claims), replace(memory, draft={})
        if self._is_pair and (question := ownership_question(clauses, self._deals.parts)):
            return Heard(Say(text), claims, question=question), memory
        if not named or (can_answer and repeats and _is_echo(clauses)):
            return Heard(Say(text), claims), memory
        terms = memory.terms | implied | named
        deal, missing, question = self._deals.settle(terms)
        memory = replace(memory, spoken=memory.spoken.difference(implied).union(named))
        if question:
            memory = replace(memory, draft=self._deals.valid(terms))
            return Heard(Say(text), claims, missing, question), memory
        latest = {**memory.latest, seat: terms}
        memory = replace(memory, offer=terms, proposer=seat, draft={}, latest=latest)
        return Heard(Propose(deal, text=text), claims), memory

    def _recalled(self, seat: int, clauses: Sequence[Clause]) -> Terms:
        """The terms of "my last offer stands" or "meet me halfway", if the seat has made one."""
        own, standing = self._memory.latest.get(seat), self._memory.offer
        if own is None:
            return {}
        for clause in clauses:
            if not clause.puts_forward or clause.unknown_words > _MOST_UNKNOWN_WORDS:
                continue
            if clause.has("again"):
                return dict(own)
            if clause.has("halfway"):
                middle = self._deals.halfway(own, standing)
                meant = {n for token in clause.tokens for n in token.parts}
                return {n: value for n, value in middle.items() if n in meant or not meant}
        return {}

    def _stated(
        self, seat: int, clauses: Sequence[Clause], stance: Stance | None
    ) -> tuple[Terms, Terms]:
        """The terms that the message names, and those that it implies."""
        deals, memory = self._deals, self._memory
        values = values_of([clause for clause in clauses if clause.offers], deals.parts)
        table = deals.table(seat, memory.terms, memory.spoken)
        portions = portions_of(clauses, memory.topic)
        named, implied = divide(portions, clauses, table, stance == "agrees")
        values = applied(values, memory.terms)
        return values | deals.from_counts(seat, named), deals.from_counts(seat, implied)


def _is_echo(clauses: Sequence[Clause]) -> bool:
    """Whether terms are only thrown back, as in "8000? Are you serious?"."""
    stating = (clause for clause in clauses if clause.has("value", "number", "good"))
    asking = ("suggest", "modal", "take", "give", "want", "agree")
    return {clause.is_question and not clause.has(*asking) for clause in stating} == {True}
