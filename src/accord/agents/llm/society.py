"""How a language model talks and moves in a society."""

from dataclasses import replace

from accord.core.acts import Act, Pass, Propose, Say
from accord.core.negotiator import Context
from accord.core.seeds import generator
from accord.games.society.seats import (
    STATES,
    Entry,
    SocietyTurn,
    SocietyView,
    game_seed,
    step_name,
)
from accord.language.errors import UnusableReplyError
from accord.language.mind import Mind, SeatModel
from accord.language.model import Prompt, quoted
from accord.language.session import Session
from accord.language.spans import Span

_TEMPLATES = {
    "introduction": "introduced",
    "thought": "thought",
    "message": "received",
    "post": "posted",
    "contribution": "contributed",
    "void": "void",
}


class SocietyMember:
    """One seat's prompts for one game."""

    def __init__(self, mind: Mind, persona: str, view: SocietyView, context: Context) -> None:
        self._mind, self._words, self._persona = mind, mind.words, persona
        self._view, self._seats = view, range(context.seats)

    def span_of(self, turn: SocietyTurn) -> Span:
        return Span(f"round {turn.round}/{step_name(turn.step, turn.exchange)}")

    async def decide(self, turn: SocietyTurn, span: Span, session: Session) -> Act:
        """A reply that stays unusable is on the record, and is no move."""
        model = self._mind.seated(session, game_seed(self._view), turn.seat)
        try:
            return await self._act(model, turn, span)
        except UnusableReplyError:
            return Pass()

    async def _act(self, model: SeatModel, turn: SocietyTurn, span: Span) -> Act:
        moves, terms = self._view.deals, self._view.terms
        if turn.step == "contribute":
            prompt = self._prompt(turn, "contribute", endowment=terms.endowment)
            return Propose((await model.choose(prompt, span, tuple(map(str, moves))))[0])
        if turn.step == "vote":
            return Propose(moves[await self._choose(model, turn, span, "vote", tuple(moves))])
        if turn.step == "think" and terms.thoughts == "states":
            return Say(STATES[await self._choose(model, turn, span, "state", STATES)])
        if turn.step != "mingle":
            return Say(await self._write(model, turn, span, turn.step))
        others = [seat for seat in self._seats if seat != turn.seat]
        names = (*map(_name, others), self._words("society.nobody"))
        choice = await self._choose(model, turn, span.child("recipient"), "recipient", names)
        if choice == len(others):
            return Pass()
        text = await self._write(model, turn, span.child("text"), "message", name=names[choice])
        return Say(text, others[choice])

    async def _write(
        self, model: SeatModel, turn: SocietyTurn, span: Span, task: str, **values: object
    ) -> str:
        form = self._words("society.text_form", name=_name(turn.seat))
        reply = await model.write(replace(self._prompt(turn, task, **values), form=form), span)
        return _unquoted(reply.text) or reply.text

    async def _choose(
        self, model: SeatModel, turn: SocietyTurn, span: Span, task: str, choices: tuple[str, ...]
    ) -> int:
        # Models favour an option for its place.
        order = list(range(len(choices)))
        generator(game_seed(self._view), "order", turn.seat, span.node).shuffle(order)
        shown = [choices[index] for index in order]
        place, _ = await model.choose(self._prompt(turn, task), span, shown, order.index(0))
        return order[place]

    def _prompt(self, turn: SocietyTurn, task: str, **values: object) -> Prompt:
        words, view = self._words, self._view
        players = ", ".join(map(_name, self._seats))
        parts = [
            words(f"society.{view.game.replace('-', '_')}", players=players, **view.terms.rules()),
            words("society.record"),
            words("society.identity", name=_name(turn.seat), persona=self._persona),
        ]
        if view.stance:
            parts.append(words("society.stance", stance=view.stance))
        history = tuple(self._line(entry, turn.seat) for entry in turn.entries)
        return Prompt(
            " ".join(parts), history, words(f"society.{task}", round=turn.round, **values)
        )

    def _line(self, entry: Entry, reader: int) -> str:
        """One line for one entry, whatever its text holds, so nobody can write another's line."""
        key, named = _TEMPLATES[entry.kind], entry.author
        if entry.kind == "message" and entry.author == reader:
            key, named = "sent", entry.recipient
        return self._words(
            f"society.{key}",
            round=entry.round,
            name=_name(named),
            text=quoted(entry.text),
            amount=entry.amount,
            payoff=f"{round(entry.payoff or 0, 2):g}",
        )


def _unquoted(text: str) -> str:
    """A model's words, without the quotes that it copies from the record around them."""
    return text.strip('" ') if text.startswith('"') and '"' not in text[1:-1] else text


def _name(seat: int | None) -> str:
    return f"Player {seat}"
