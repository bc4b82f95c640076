"""How a person is shown the protocols, and the games of several negotiations."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from accord.core.events import Event
from accord.core.negotiator import Turn
from accord.core.presentation import Field, Moment, Panel, Presentation, Side, presentation_of
from accord.core.rules import Choice

if TYPE_CHECKING:
    from accord.games.matches import GdlMatch  # noqa: F401 - these are named in strings
    from accord.games.one_shot import Bid, Contest, OneShot  # noqa: F401
    from accord.games.protocol import Protocol  # noqa: F401
    from accord.games.queue_stack import QueueStackGame  # noqa: F401


class ProtocolPresentation(Presentation["Protocol"]):
    def situation(self, turn: Turn) -> str:
        if (left := turn.rounds - turn.offers_made) > 1:
            return f"{left:,} offers left. The last goes unanswered."
        return "Another offer would end the game without a deal."

    def fields(self, view: Any, choice: Choice) -> Sequence[Field]:
        if choice.name != "say":
            return super().fields(view, choice)
        labels = ["everyone" if to is None else f"seat {to}" for to in choice.parts[0].values]
        return [Field("to", labels, widget="list" if self.subject.seats > 2 else "none")]


class OneShotPresentation(Presentation["OneShot"]):
    title = "One sealed offer"

    def rules(self) -> str:
        return (
            "Each proposer makes the responder one sealed offer. "
            "The responder takes the one that gains it most, or none."
        )

    def situation(self, turn: Turn) -> str:
        return "This is your only offer."

    def usual_agents(self) -> Sequence[str]:
        pairs = self.subject.domain.pairs
        return [spec for pair in pairs for spec in presentation_of(pair).usual_agents()[:1]]


class ContestPresentation(Presentation["Contest"]):
    """A proposer is shown the domain that it shares with the responder, as seat 0 there."""

    def side(self, seat: int, deal: "Bid | None" = None) -> Side:
        if seat == self.subject.responder:
            return super().side(seat, deal)
        own = deal.deal if deal and deal.seat == seat else None
        return Side(self.subject.pairs[seat], 0, own, (seat, self.subject.responder))

    def describe(self, deal: "Bid", seat: int | None = None) -> str:
        if seat != deal.seat:
            return super().describe(deal)
        return presentation_of(self.subject.pairs[seat]).describe(deal.deal, 0)

    def panels(self, moment: Moment) -> Sequence[Panel]:
        """Of one pair: the seat's own, or else that of the bid in question."""
        seat, responder = moment.seat, self.subject.responder
        proposer = moment.deal.seat if moment.deal else 0
        proposer = proposer if seat is None or seat == responder else seat
        pair, _, deal, seats = self.side(proposer, moment.deal)
        views = {own: pair.view(own) for own, each in enumerate(seats) if each in moment.views}
        own = None if seat is None else int(seat == responder)
        return [
            replace(panel, title=f"{panel.title}: proposer {proposer} as seat 0, and the responder")
            for panel in presentation_of(pair).panels(Moment(own, views, (), deal))
        ]


class QueueStackGamePresentation(Presentation["QueueStackGame"]):
    title = "Queue-Stack"

    def rules(self) -> str:
        return "There is a negotiation in each round. Your payoff is the products that you sell."

    def sentence(self, event: Event) -> str | None:
        return f"has sold {event.payload['sold']} so far" if event.kind == "sales" else None

    def panels(self, moment: Moment) -> Sequence[Panel]:
        seats = (0, 1) if moment.seat is None else (moment.seat,)
        sales = [each for each in moment.events if each.kind == "sales"]
        rows = [
            [f"Seat {seat}", *(each.payload.get("sold") for each in sales if each.actor == seat)]
            for seat in seats
        ]
        headers = ["after round", *map(str, range(1, len(rows[0])))]
        return [Panel.table("Products sold", headers, rows)] if sales else ()

    def usual_agents(self) -> Sequence[str]:
        return ("arguing", "arguing")


class MatchPresentation(Presentation["GdlMatch"]):
    title = "A GDL match"

    def rules(self) -> str:
        return "You only negotiate. The moves that no deal fixes are made for you."

    def roles(self) -> Sequence[str]:
        return self.subject._game.roles

    def sentence(self, event: Event) -> str | None:
        if event.kind != "move" or event.actor is not None:
            return None
        made = zip(self.roles(), event.payload["moves"], strict=True)
        moves = ", ".join(f"{role} plays {move}" for role, move in made)
        return f"{'As agreed' if event.payload['agreed'] else 'Unbound'}, {moves}"

    def panels(self, moment: Moment) -> Sequence[Panel]:
        made = [e.payload for e in moment.events if e.kind == "move" and e.actor is None]
        rows = [
            (number, *each["moves"], "as agreed" * each["agreed"])
            for number, each in enumerate(made, 1)
        ]
        return [Panel.table("Moves made", ["move", *self.roles(), ""], rows)] if rows else ()

    def usual_agents(self) -> Sequence[str]:
        return ["mcns"] * self.subject.seats
