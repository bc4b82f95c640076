"""A person's seat in one negotiation: what their words would do, and what a deal is worth."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from accord.api.suggestions import Suggestions
from accord.core.acts import Accept, Act, Propose, Reject, Say
from accord.core.briefing import briefing_of, points
from accord.core.capabilities import Briefed, Factored, has_capability
from accord.core.domain import Domain
from accord.core.errors import IllegalActError, InputError
from accord.core.negotiator import Turn
from accord.core.parts import completed
from accord.core.presentation import presentation_of
from accord.core.rules import Rules
from accord.games.episode import Episode
from accord.games.protocol import Protocol
from accord.games.stages import Staged
from accord.talk.listener import Listener

_MUST_MOVE = "You must make a move now: this turn's messages are used up. Words can go with a move."


class Reading(NamedTuple):
    """What a typed text comes to. Nothing has been played."""

    act: Act | None
    """One that the rules admit now, with the text. None if there is a question instead."""
    question: str = ""
    is_partial: bool = False
    """Whether the question asks for the rest of an offer."""


@dataclass(frozen=True)
class Appraisal:
    """A deal as one seat sees it, if it were accepted at some turn."""

    deal: Any
    """In the terms of the seat's own view."""
    text: str
    points: float
    """Before any discount."""
    gain: float | None
    """Over no deal, as it would be stored. None if nobody would be left a turn to accept it."""
    range: tuple[float, float] | None
    """Of the gain, if that is an average over the partner's goals."""
    objection: str | None
    cost: float
    """Of the offers so far."""


class BargainingSeat:
    """It tells only what follows from the seat's own view and the public acts."""

    def __init__(self, episode: Episode, seat: int, model: str | None = None) -> None:
        """In the negotiation that is under way. A `model` helps to understand the words."""
        self._episode, self._game_seat = episode, seat
        protocol, self.seat, self.title = current_rules(episode), seat, ""
        if isinstance(episode.rules, Staged):
            stage = episode.state.current[0]
            self.seat, self.title = stage.seats.index(seat), stage.title
        assert isinstance(protocol, Protocol)
        self.protocol, self._presentation = protocol, presentation_of(protocol.domain)
        self.side = self._presentation.side(self.seat)
        self._view = self.side.domain.view(self.side.seat)
        view, roles = completed(self._view, [Factored]), presentation_of(self.side.domain).roles()
        self._listener = Listener(view, roles, model) if has_capability(view, Factored) else None

    @cached_property
    def briefing(self) -> str:
        return briefing_of(self._view)

    @property
    def deal_format(self) -> str:
        """How to write a deal as JSON, if the view says."""
        return str(self._view.deal_format()) if has_capability(self._view, Briefed) else ""

    def terms(self) -> list[str]:
        """Sentences on how gains are counted."""
        cost = self.protocol.offer_cost
        counted = ", and count the discount for delay" * (self._view.discount < 1)
        gains = f"Gains are over the {points(self._view.reservation)} that you get without a deal"
        costs = [f"Each offer costs every seat {points(cost)}."] if cost else []
        return [f"{gains}{counted}.", *costs]

    @property
    def understands(self) -> bool:
        """Whether words can state a deal here."""
        return self._listener is not None

    def suggest(self) -> dict[str, str]:
        turn = self._turn
        standing = None if turn.offer is None else self._own(turn.offer)
        return self._suggestions.at(turn.time, standing, turn.offers_made + 1 >= turn.rounds)

    def read(self, text: str) -> Reading:
        if not text.strip():
            raise InputError("There is nothing to say: write some words first.")
        if self._listener is None:
            return self._admitted(Say(text))
        if (offer := self._turn.offer) is not None:
            if (own := self._last_offer()) is not None:
                self._listener.observe(self.side.seat, Propose(self._own(own)))
            # Only an offer that was made can be accepted or amended, and not one that was spoken.
            self._listener.observe(int(not self.side.seat), Propose(self._own(offer)))
        heard = self._listener.read(self.side.seat, text)
        if heard.question:
            return Reading(None, heard.question, bool(heard.missing))
        return self._admitted(heard.act)

    def appraise(self, act: Act) -> Appraisal | None:
        """The deal that the act would offer or accept, if any."""
        if isinstance(act, Propose):
            return self.appraise_offer(act.deal)
        return self.appraise_standing() if isinstance(act, Accept) else None

    def appraise_standing(self) -> Appraisal | None:
        turn = self._turn
        return None if turn.offer is None else self._appraised(turn.offer, turn)

    def appraise_offer(self, deal: Any) -> Appraisal:
        """The answer comes once it has been counted among the offers."""
        turn = self._turn
        return self._appraised(deal, turn._replace(offers_made=turn.offers_made + 1))

    @property
    def _turn(self) -> Turn:
        turn: Turn = self._episode.turn(self._game_seat)
        return turn

    @cached_property
    def _suggestions(self) -> Suggestions:
        return Suggestions(self._view)

    def _last_offer(self) -> Any:
        """The seat's own in this negotiation, or None."""
        for event in reversed(self._episode.seen_by(self._game_seat)):
            if event.kind == "stage":
                break
            if event.kind == "propose" and event.actor == self._game_seat:
                return self.protocol.domain.parse_deal(event.payload["deal"])
        return None

    def _own(self, deal: Any) -> Any:
        return self._presentation.side(self.seat, deal).deal

    def _admitted(self, act: Act) -> Reading:
        try:
            return Reading(checked_act(self._episode, self._game_seat, act))
        except InputError as error:
            if isinstance(act, Reject):
                return Reading(None, "To turn it down, say what you offer instead, or walk away.")
            if isinstance(act, Say):
                return Reading(None, _MUST_MOVE)
            return Reading(None, str(error))

    def _appraised(self, deal: Any, turn: Turn) -> Appraisal:
        domain, seat = self.protocol.domain, self.seat
        return Appraisal(
            self._own(deal),
            self._presentation.describe(deal, seat),
            self._view.reservation + gain(domain, seat, deal, 0.0),
            gain(domain, seat, deal, turn.time) if turn.offers_made < turn.rounds else None,
            gain_range(domain, seat, deal),
            domain.objection(seat, deal),
            self.protocol.offer_cost * turn.offers_made,
        )


def current_rules(episode: Episode) -> Rules[Any]:
    """Those of the stage under way, in a game of stages."""
    rules: Rules[Any] = episode.rules
    return episode.state.current[1] if isinstance(rules, Staged) else rules


def checked_act(episode: Episode, seat: int, act: Act) -> Act:
    """As `Episode.check`, with a refusal in a person's words."""
    try:
        return episode.check(seat, act)
    except IllegalActError as error:
        _, is_no_deal, fault = str(error).rpartition(" is not a deal: ")
        raise InputError(f"That is no deal: {fault}" if is_no_deal else fault) from None


def gain(domain: Domain[Any], seat: int, deal: Any, time: float) -> float:
    """If the game ended in that deal at that time, by the seat's view. The truth may differ."""
    side = presentation_of(domain).side(seat, deal)
    if side.deal is None:
        return 0.0
    view = side.domain.view(side.seat)
    return float((view.utility(side.deal) - view.reservation) * domain.discount(seat) ** time)


def gain_range(domain: Domain[Any], seat: int, deal: Any) -> tuple[float, float] | None:
    side = presentation_of(domain).side(seat, deal)
    return presentation_of(side.domain).gain_range(side.domain.view(side.seat), side.deal)
