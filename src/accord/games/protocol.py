"""The rules of negotiating over a domain."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, ClassVar, Self

from pydantic import Field

from accord.core.acts import Accept, Act, Propose, Say, Withdraw
from accord.core.capabilities import Factored, Listed, Part, Searchable
from accord.core.domain import Domain, View
from accord.core.errors import IllegalActError, InputError, quote
from accord.core.events import to_json
from accord.core.negotiator import Context, Emit, Turn
from accord.core.presentation import Presentation
from accord.core.registry import Registry
from accord.core.rules import Choice, Events, GameResult, Move, Rules
from accord.core.seating import Agent, check_protocol
from accord.core.seeds import generator
from accord.core.validation import Settings, validate
from accord.games.mediation import settle
from accord.games.presentation import ProtocolPresentation
from accord.games.result import Outcome, Result

DEFAULT_PROTOCOL = "alternating-offers"


@dataclass(frozen=True, slots=True)
class Ending:
    """The state of a negotiation that is over."""

    outcome: Outcome
    time: float
    """From 0 to 1, as in a turn."""
    deal: Any = None
    offers: int = 0
    """How many were made, each of which costs every seat."""


class _Limits(Settings):
    rounds: int = Field(ge=1)
    offer_cost: float = Field(ge=0)


class Protocol(Rules[Any]):
    """Rules whose last state is an Ending. Before that it is a Turn, unless a subclass has more.

    A subclass writes `admit` and `step`. Its constructor takes only its own parameters.
    """

    domain: Domain[Any]
    rounds: int
    offer_cost: float
    opener: int
    presentation: ClassVar[type[Presentation[Any]]] = ProtocolPresentation

    def over(
        self,
        domain: Domain[Any],
        rounds: int | None = None,
        offer_cost: float | None = None,
        opener: int = 0,
    ) -> Self:
        """These rules for one domain. Raises IncompatibleError if it cannot be played this way."""
        bound = copy(self)
        bound.domain, bound.seats, bound.opener = domain, domain.seats, opener
        bound.check_domain()
        given = {
            "rounds": bound.default_rounds() if rounds is None else rounds,
            "offer_cost": domain.default_offer_cost if offer_cost is None else offer_cost,
        }
        limits = validate(_Limits, given, self.name)
        bound.rounds, bound.offer_cost = limits.rounds, limits.offer_cost
        return bound

    def check_domain(self) -> None:
        """Raise IncompatibleError if the domain cannot be played this way."""

    def default_rounds(self) -> int:
        return self.domain.default_rounds

    def initial(self, seed: int) -> Any:
        return Turn(self.opener, None, 0, self.rounds)

    def to_act(self, state: Any) -> tuple[int, ...]:
        return () if type(state) is Ending else (state.seat,)

    def observe(self, state: Any, seat: int) -> Any:
        """A seat that is not to act is not told how much the other has said in private."""
        return state if type(state) is Ending or seat == state.seat else state._replace(said=0)

    def payoffs(self, state: Ending) -> Sequence[float]:
        """Each seat's gain over no deal, less the cost of the offers."""
        cost = self.offer_cost * state.offers
        return [gain - cost for gain in settle(self.domain, state.deal, state.time).gains]

    def choices(self, state: Any, seat: int) -> Sequence[Choice]:
        turn = self.observe(state, seat)
        hearers = Part("to", [None, *(n for n in range(self.seats) if n != seat)], False)
        return [
            *offers_in(self.view(state, seat)),
            Choice("accept", Accept, is_open=turn.offers_made > 0),
            Choice("withdraw", Withdraw),
            Choice("say", say_to, [hearers], turn.said < self.seats, is_speech=True),
        ]

    def view(self, state: Any, seat: int) -> View[Any]:
        return self.domain.view(seat)

    def context(self, state: Any, seat: int, seed: int, emit: Emit) -> Context:
        check = partial(self._check_offer, seat)
        return Context(seed, self.offer_cost, emit, self.rounds, self.seats, check)

    def with_seats(self, count: int) -> Self:
        if count != self.seats:
            raise InputError(
                f"{self.domain.name} has {self.seats} seats: give as many agents, not {count}."
                + " Or choose which profiles take a seat." * hasattr(self.domain, "profiles")
            )
        return self

    def start_payload(self, agents: Sequence[str]) -> dict[str, Any]:
        return {
            "domain": self.domain.name,
            "agents": agents,
            "protocol": self.name,
            "rounds": self.rounds,
            "offer_cost": self.offer_cost,
        }

    def closing(self, state: Ending) -> Events:
        return ()

    def end_payload(self, state: Ending) -> dict[str, Any]:
        return {"outcome": state.outcome, "deal": state.deal}

    def result(self, state: Ending, played: GameResult) -> Result:
        settlement = settle(self.domain, state.deal, state.time)
        return Result(
            domain=self.domain,
            agents=played.agents,
            seed=played.seed,
            outcome=state.outcome,
            offers=tuple(played.log.offers()),
            deal=state.deal,
            time=state.time,
            utilities=settlement.utilities,
            gains=settlement.gains,
            cost=self.offer_cost * state.offers,
            protocol=self.name,
            log=played.log,
        )

    def admit_offer(self, seat: int, act: Propose) -> Propose:
        """With the deal in the domain's own type, unless the seat may not offer it."""
        try:  # As `parsed`, without the call, since this runs for every offer.
            deal = self.domain.parse_deal(act.deal)
        except InputError as error:
            raise IllegalActError(str(error)) from None
        if reason := self.domain.objection(seat, deal):
            raise IllegalActError(f"Seat {seat} may not propose {quote(deal)}: {reason}.")
        return act if deal is act.deal and type(act) is Propose else Propose(deal)

    def admit_message(self, turn: Turn, act: Say) -> Say:
        """Talk does not use up a turn, so there is a limit to it."""
        if turn.said >= self.seats:
            raise IllegalActError(f"A turn has at most {self.seats} messages. Make a move.")
        return checked_message(act, turn.seat, self.seats)

    def parsed(self, deal: Any) -> Any:
        try:
            return self.domain.parse_deal(deal)
        except InputError as error:
            raise IllegalActError(str(error)) from None

    def check_acceptable(self, seat: int, deal: Any) -> None:
        if reason := self.domain.objection(seat, deal):
            raise IllegalActError(f"Seat {seat} may not accept {quote(deal)}: {reason}.")

    def _check_offer(self, seat: int, deal: Any) -> Any:
        return self.admit_offer(seat, Propose(deal)).deal


PROTOCOLS: Registry[Protocol] = Registry(
    "protocol",
    Protocol,
    {
        DEFAULT_PROTOCOL: "accord.games.alternating:AlternatingOffers",
        "argumentation": "accord.games.argumentation:Argumentation",
    },
)


def protocol_for(agents: Sequence[Agent], asked: str | Protocol | None = None) -> Protocol:
    """The one that was asked for, or else the one that an agent needs, or alternating offers."""
    if asked is None:
        asked = next((agent.protocol for agent in agents if agent.protocol), DEFAULT_PROTOCOL)
    if not isinstance(asked, str | Protocol):
        raise InputError(f"{quote(asked)} is not a spec string or an instance of accord.Protocol.")
    if isinstance(asked, str):
        asked = _built_in(asked) if asked in PROTOCOLS.built_in else PROTOCOLS.build(asked)
    for agent in agents:
        check_protocol(agent, asked.name)
    return asked


_built_in = cache(PROTOCOLS.build)
"""Checking a spec would take a tenth of a short game. No game changes its protocol."""


def checked_message(act: Say, seat: int, seats: int) -> Say:
    if not isinstance(act.text, str) or not act.text:
        raise IllegalActError("There is nothing to say: give Say some text.")
    if act.to is not None and (act.to == seat or act.to not in range(seats)):
        raise IllegalActError(f"Seat {seat} cannot write to seat {quote(act.to)}.")
    return Say(act.text, None if act.to is None else int(act.to))


def message_of(seat: int, act: Say) -> Move:
    return Move(seat, act, None if act.to is None else (seat, act.to))


def say_to(to: int | None, text: str = "") -> Say:
    return Say(text, to)


@dataclass(frozen=True)
class _OfferByParts(Choice):
    """Its `make` takes the codes, as a view's `decode` does."""

    def act(self, codes: Sequence[int], **words: str) -> Act:
        return self.make(codes, **words)


def offers_in(view: Any) -> list[Choice]:
    """The choice of an offer: by its parts where they combine freely, or else from a list."""

    def offer(codes: Sequence[int], **words: str) -> Propose:
        try:
            # As plain values, since a decoded deal is trusted to break no hard constraint.
            return Propose(to_json(view.decode(codes)), **words)
        except InputError as error:
            raise IllegalActError(str(error)) from None

    if isinstance(view, Factored) and getattr(view, "parts_combine", True):
        return [_OfferByParts("propose", offer, view.parts)]
    if isinstance(view, Listed):
        deals = view.deals
    elif isinstance(view, Searchable):
        deals = list(map(view.decode, view.search(generator(0, "choices"))[0].tolist()))
    else:
        return []
    return [Choice("propose", Propose, [Part("deal", deals, False)])]
