"""The loop that drives negotiators through a protocol and records what happens."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from accord.core.acts import Act, Propose
from accord.core.capabilities import purpose
from accord.core.domain import Domain, View
from accord.core.errors import IncompatibleError, InputError
from accord.core.events import EventLog
from accord.core.finite import check_view_numbers
from accord.core.isolation import Copier, Isolated, can_change
from accord.core.negotiator import Context, Negotiator, Turn
from accord.core.origins import is_built_in
from accord.core.protocol import Ending, Protocol
from accord.core.seeds import derive_seed

_PROTOCOL_KINDS = frozenset(
    ("start", "propose", "accept", "reject", "inform", "say", "withdraw", "failure", "end")
)

_Actor = Callable[[Turn], Act]
_Listener = tuple[int, Callable[[int, Act], None]]


@dataclass(frozen=True)
class Player:
    """A negotiator, with the name under which it is reported."""

    name: str
    negotiator: Negotiator


class Game:
    """One negotiation. Building it makes every check that can precede the first move."""

    def __init__(
        self,
        domain: Domain[Any],
        players: Sequence[Player],
        protocol: Protocol,
        seed: int,
        log: EventLog,
    ) -> None:
        if len(players) != domain.seats:
            raise InputError(
                f"{domain.name} has {domain.seats} seats: give as many agents, not {len(players)}."
                + (" Or choose which profiles take a seat." if hasattr(domain, "profiles") else "")
            )
        if len({id(player.negotiator) for player in players}) < len(players):
            raise InputError("One negotiator cannot take two seats. Make one for each seat.")
        self.domain, self.players, self.protocol, self.log = domain, players, protocol, log
        self.offers: list[Any] = []
        self._first_turn = protocol.open(domain)
        self._latest = log.record(
            "start",
            {
                "domain": domain.name,
                "agents": [player.name for player in players],
                "protocol": protocol.name,
                "rounds": self._first_turn.rounds,
                "offer_cost": protocol.offer_cost,
            },
        )
        self._is_over = False
        self._seated = [
            each.negotiator if is_built_in(each.negotiator) else Isolated(each.negotiator)
            for each in players
        ]
        for seat, player in enumerate(players):
            view = domain.view(seat)
            check_needs(player, view, domain.name, domain.seats)
            if not is_built_in(view):
                check_view_numbers(view, seat, domain.name)
            context = Context(
                derive_seed(seed, "seat", seat),
                protocol.offer_cost,
                partial(self._emit, seat),
                self._first_turn.rounds,
                domain.seats,
                partial(self._check_offer, seat),
            )
            try:
                self._seated[seat].start(view, context)
            except InputError:
                raise  # A refusal, which says what to change.
            except Exception as error:
                self._record_failure(seat, error)
                raise

    def play(self) -> Ending:
        # A game can have thousands of turns of a few microseconds, so look everything up once.
        domain, record, offers = self.domain, self.log.record_act, self.offers
        admit, advance = self.protocol.admit, self.protocol.advance
        audience_of = self.protocol.audience
        # Most deals cannot change, so none is copied until one can.
        actors, listeners = self._calls([player.negotiator for player in self.players])
        is_watching = any(isinstance(seated, Isolated) for seated in self._seated)
        state: Turn | Ending = self._first_turn
        while isinstance(state, Turn):
            actor = at_work = state.seat
            try:
                act = admit(domain, state, actors[actor](state))
                if is_watching and type(act) is Propose and can_change(act.deal):
                    act, is_watching = Copier().act(act), False
                    actors, listeners = self._calls(self._seated)
                audience = audience_of(state)
                self._latest = record(act, actor, self._latest, audience)
                for at_work, observe in listeners:
                    if audience is None or at_work in audience:
                        observe(actor, act)
            except Exception as error:
                self._record_failure(at_work, error)
                raise
            if type(act) is Propose:
                offers.append(act.deal)
            state = advance(domain, state, act)
        self.log.record("end", {"outcome": state.outcome, "deal": state.deal}, parent=self._latest)
        self._is_over = True
        return state

    def _calls(self, negotiators: Sequence[Negotiator]) -> tuple[list[_Actor], list[_Listener]]:
        """Each seat's `act`, and the `observe` of each seat that has its own."""
        return [negotiator.act for negotiator in negotiators], [
            (seat, negotiators[seat].observe)
            for seat, player in enumerate(self.players)
            if getattr(player.negotiator.observe, "__func__", None) is not Negotiator.observe
        ]

    def _record_failure(self, seat: int, error: Exception) -> None:
        failure = {"error": type(error).__name__, "message": str(error)}
        self.log.record("failure", failure, actor=seat, parent=self._latest)
        error.add_note(
            f"Seat {seat} ({self.players[seat].name}) failed after {len(self.offers)} offers."
        )

    def _check_offer(self, seat: int, deal: Any) -> None:
        self.protocol.admit(self.domain, self._first_turn._replace(seat=seat), Propose(deal))

    def _emit(self, seat: int, kind: str, payload: Mapping[str, Any]) -> None:
        if not kind or kind in _PROTOCOL_KINDS:
            raise ValueError(f"Only the protocol records {kind!r} events. Choose another kind.")
        if self._is_over:
            raise ValueError("This context's game is over. Use the one that `start` gave last.")
        self.log.record(kind, payload, actor=seat, audience=(seat,), parent=self._latest)


def check_needs(player: Player, view: View[Any], domain_name: str, seats: int) -> None:
    if need := unmet_need(player.negotiator, view, seats):
        raise IncompatibleError(
            f"{player.name} cannot play {domain_name}: {need}. Choose another negotiator or domain."
        )


def unmet_need(
    negotiator: Negotiator | type[Negotiator], view: View[Any], seats: int
) -> str | None:
    if negotiator.most_seats is not None and seats > negotiator.most_seats:
        return f"it reasons about at most {negotiator.most_seats} seats, and there are {seats}"
    missing = [need for need in negotiator.needs if not isinstance(view, need)]
    return f"it needs {' and '.join(map(purpose, missing))}" if missing else None
