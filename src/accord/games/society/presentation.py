"""How a person is shown a society: each seat's moves, and the public board."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from accord.core.events import Event
from accord.core.presentation import Field, Moment, Panel, Presentation, in_words
from accord.core.rules import Choice
from accord.games.society.seats import SocietyTurn, SocietyView

if TYPE_CHECKING:
    from accord.games.society.rules import Society  # noqa: F401 - named in a string

_SENTENCES = {
    "step": "Round {round}: {step}",
    "stance": "leans to {text}",
    "introduction": "introduces itself: {text}",
    "thought": "thinks: {text}",
    "post": "posts: {text}",
    "message": "writes to seat {recipient}: {text}",
    "contribution": "contributes {amount} and earns {payoff:g}",
    "vote": "votes {text}",
    "void": "A move is missing, so the round is void",
}
_ASKED = {
    "introduce": "introduce yourself to everyone",
    "think": "note a thought, which nobody else sees",
    "mingle": "write to one other seat in private",
    "post": "post to the public board",
    "contribute": "choose how many coins to put in the pot",
    "vote": "cast your vote",
}


class _SocietyPresentation(Presentation["Society"]):
    def situation(self, turn: SocietyTurn) -> str:
        when = f"Round {turn.round} of {turn.rounds}" if turn.round else "Before the first round"
        return f"{when}: {_ASKED[turn.step]}."

    def sentence(self, event: Event) -> str | None:
        if event.kind != "end":
            return _SENTENCES.get(event.kind, "").format(**event.payload)
        payoffs = ", ".join(f"{each:g}" for each in event.payload["payoffs"] or ()) or "none"
        winner = event.payload.get("winner")
        return f"The end. Payoffs: {payoffs}" + (f". Winner: {winner}" if winner else "")

    def panels(self, moment: Moment) -> Sequence[Panel]:
        moves: dict[str, dict[int | None, Any]] = {}
        for event in moment.events:
            if event.kind == "vote":
                moves.setdefault("vote", {})[event.actor] = event.payload["text"]
            elif event.kind == "contribution":
                column = moves.setdefault(f"round {event.payload['round']}", {})
                column[event.actor] = event.payload["amount"]
        agents = moment.events[0].payload["agents"]
        rows = (
            [f"{seat}, {agent}" if agent else str(seat), *(by.get(seat) for by in moves.values())]
            for seat, agent in enumerate(agents)
        )
        posts = [each for each in moment.events if each.kind in ("post", "introduction")]
        board = [f"Seat {each.actor}: {each.payload['text']}" for each in posts[-len(agents) :]]
        return [
            Panel.table("The table", ["seat", *moves], rows),
            Panel.text("Latest on the public board", *board or ["Nothing yet."]),
        ]

    def fields(self, view: SocietyView, choice: Choice) -> Sequence[Field]:
        if choice.name == "write":
            return [Field("to", [f"seat {seat}" for seat in choice.parts[0].values])]
        return super().fields(view, choice)

    def usual_agents(self) -> Sequence[str]:
        return [*["conditional-cooperator"] * (self.subject.seats - 1), "free-rider"]


class PublicGoodsPresentation(_SocietyPresentation):
    title = "Public goods"

    def rules(self) -> str:
        terms = self.subject.terms
        return (
            f"In each round you get {terms.endowment} coins, talk, and put some in a pot. It is "
            f"multiplied by {in_words(terms.multiplier)} and shared equally. You keep the rest."
        )


class VotingPresentation(_SocietyPresentation):
    title = "Voting"

    def rules(self) -> str:
        return "You talk for some rounds, and then vote A or B. Each in the majority earns 1."

    def summary(self, view: SocietyView) -> str:
        return f"leaning to {view.stance}"
