"""How a language model takes its turn in a negotiation: a note, a move, and some words."""

from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Field

from accord.agents.llm.counsel import Counsel
from accord.agents.llm.shortlist import Shortlist
from accord.agents.llm.speech import Speech
from accord.agents.llm.transcript import Transcript
from accord.agents.llm.written_offers import as_json, deals_in
from accord.core.acts import Accept, Act, Propose, Withdraw
from accord.core.briefing import briefing_of, paragraphs, points
from accord.core.errors import IllegalActError, InputError
from accord.core.negotiator import Context, Turn
from accord.core.seating import Agent
from accord.core.validation import AnyCase
from accord.language.errors import UnusableReplyError
from accord.language.mind import Mind, PersonaSettings, SeatModel
from accord.language.model import Prompt
from accord.language.session import Session
from accord.language.spans import Span


class BargainingSettings(PersonaSettings):
    offers: Annotated[Literal["menu", "written"], AnyCase] = Field(
        "menu", description="menu to choose among deals, or written for the model's own JSON"
    )
    menu: int = Field(4, ge=1, le=20, description="The most deals that it is shown at each turn")
    talk: bool = Field(True, description="Whether it sends words with its acts")
    notes: bool = Field(True, description="Whether it writes itself a private note at each turn")
    guard: bool = Field(
        True, description="Whether its words must keep its secrets, and agree with its act"
    )
    spite: bool = Field(
        False, description="Whether it may walk away from an offer that is better than no deal"
    )
    adviser: str | None = Field(
        None, description="A negotiator whose advice it is shown. Write ; for that spec's commas"
    )


class Bargainer:
    """One seat's prompts for one game. The model is told what each deal is worth to it."""

    def __init__(
        self,
        mind: Mind,
        settings: BargainingSettings,
        adviser: Agent | None,
        view: Any,
        context: Context,
    ) -> None:
        self._mind, self._words, self._settings = mind, mind.words, settings
        self._view, self._context = view, context
        self._turns = self._answers = 0
        persona = self._words.persona(settings.persona)
        self._instructions = self._briefed(persona)
        self._transcript = Transcript(view, self._words)
        self._counsel = Counsel(adviser, view, context)
        self._shortlist = Shortlist(view, context.rng, lambda deal: not self._refusal(deal))
        self._speech: Speech | None = None
        if settings.talk:
            self._speech = Speech(view, context.seed, self._words, self._transcript, persona)

    def observe(self, seat: int, act: Act) -> None:
        self._transcript.record(seat, act)
        self._counsel.observe(seat, act)
        if self._speech:
            self._speech.observe(seat, act)
        if isinstance(act, Propose) and seat != self._view.seat:
            self._shortlist.consider(act.deal)

    def span_of(self, turn: Turn) -> Span:
        self._turns += 1
        return Span(f"turn {self._turns}")

    def span_of_answer(self) -> Span:
        self._answers += 1
        return Span(f"answer {self._answers}")

    async def decide(self, turn: Turn, span: Span, session: Session) -> Act:
        act = await self._move(turn, span, session)
        return replace(act, text=await self.words_for(act, span.child("words"), session))

    async def words_for(self, act: Act | None, span: Span, session: Session) -> str | None:
        """Without an act, they answer what a partner has just said."""
        if not self._speech:
            return None
        unguarded = None if self._settings.guard else self._prompt("")
        return await self._speech.text(self._seated(session), act, span, unguarded)

    async def _move(self, turn: Turn, span: Span, session: Session) -> Act:
        advised = self._counsel.recommendation(turn)
        offers = self._offers(turn, advised)
        acts = self._acts(turn, offers)
        texts = list(acts)
        if len(texts) == 1 and (only := acts[texts[0]]):
            return only
        left = turn.rounds - turn.offers_made
        task = self._words("negotiation.turn" if left > 1 else "negotiation.last_turn", left=left)
        advice = self._advice(turn, advised)
        if self._settings.notes:
            await self._write_note(self._seated(session), left, advice, span.child("note"))
        best = texts[0]
        self._context.rng.shuffle(texts)  # Models favour an option for its place.
        model, prompt = self._seated(session, insists=True), self._prompt(advice, task)
        choice, _ = await model.choose(prompt, span.child("move"), texts, texts.index(best))
        deals = list(offers.values())
        return acts[texts[choice]] or await self._written(model, prompt, span.child("offer"), deals)

    def _offers(self, turn: Turn, advised: Act | None) -> dict[str, Any]:
        """Deals by their wording, the best first. The offer that reaches the limit is dead."""
        shortlist = self._shortlist
        if turn.offers_made + 1 >= turn.rounds:
            return {}
        is_advised = isinstance(advised, Propose) and shortlist.consider(advised.deal)
        if not shortlist.deals:
            return {}
        appeal, is_advisers = self._counsel.appeal(shortlist.deals)
        places = shortlist.efficient(self._settings.menu, appeal, turn.offer)
        offers: dict[str, Any] = {}
        for place in places + [len(shortlist.deals) - 1] * is_advised:
            line = self._transcript.valued("propose", deal := shortlist.deals[place])
            if is_advisers and appeal is not None:
                line = self._words(
                    "negotiation.rated", offer=line, rating=round(100 * appeal[place])
                )
            offers.setdefault(line, deal)
        return offers

    def _acts(self, turn: Turn, offers: dict[str, Any]) -> dict[str, Act | None]:
        """By their wording. None stands for an offer that is still to be written."""
        acts: dict[str, Act | None] = {}
        if self._settings.offers == "menu":
            acts |= {text: Propose(deal) for text, deal in offers.items()}
        elif offers:
            acts[self._words("negotiation.propose_own")] = None
        if turn.offer is not None and not self._refusal(turn.offer):
            acts[self._transcript.valued("accept", turn.offer)] = Accept()
        return acts | ({self._walking_away(): Withdraw()} if self._may_leave(turn) else {})

    def _may_leave(self, turn: Turn) -> bool:
        """Small models would otherwise walk away from good offers."""
        if self._settings.spite or turn.offer is None or self._refusal(turn.offer):
            return True
        return bool(self._view.utility(turn.offer) <= self._view.reservation)

    def _advice(self, turn: Turn, advised: Act | None) -> str:
        """Only what the model may follow."""
        if isinstance(advised, Withdraw):
            advice = self._words("negotiation.advice", act=self._walking_away())
            return advice if self._may_leave(turn) else ""
        is_offer = isinstance(advised, Propose)
        deal = advised.deal if isinstance(advised, Propose) else turn.offer
        is_dead = is_offer and turn.offers_made + 1 >= turn.rounds
        if advised is None or deal is None or is_dead or self._refusal(deal):
            return ""
        act = self._transcript.valued("propose" if is_offer else "accept", deal)
        return self._words("negotiation.advice", act=act)

    async def _write_note(self, model: SeatModel, left: int, advice: str, span: Span) -> None:
        prompt = self._prompt(advice, self._words("negotiation.note", left=left))
        with suppress(UnusableReplyError):  # It is counted, and a move does not need it.
            reply = await model.write(
                replace(prompt, form=self._words("structure.advice_form")), span
            )
            self._transcript.note(reply.text)
            span.note("note", text=reply.text)

    async def _written(
        self, model: SeatModel, prompt: Prompt, span: Span, shown: list[Any]
    ) -> Propose:
        view, words = self._view, self._words
        examples = (
            words("negotiation.example", deal=as_json(deal), utility=points(view.utility(deal)))
            for deal in shown
        )
        form = view.deal_format() if hasattr(view, "deal_format") else ""
        task = words("negotiation.write", format=form, examples="\n".join(examples))
        prompt = replace(prompt, task="", listing=task, form=words("negotiation.write_form"))
        reply = await model.write(prompt, span, self._objection, as_json(shown[0]))
        return Propose(self._context.check_offer(deals_in(reply.text)[0]))

    def _objection(self, text: str) -> str | None:
        deals = deals_in(text)
        if not deals:
            return self._words("negotiation.not_json")
        # It may repeat the offer that it got, before its own.
        others = [deal for deal in deals if deal != deals[0] and self._is_legal(deal)]
        return self._refusal(deals[0]) or (self._words("negotiation.several") if others else None)

    def _is_legal(self, deal: Any) -> bool:
        with suppress(IllegalActError):
            self._context.check_offer(deal)
            return True
        return False

    def _refusal(self, deal: Any) -> str | None:
        """Why it may neither offer nor accept the deal. Every such act passes through here."""
        try:
            worth = self._view.utility(self._context.check_offer(deal))
        except (IllegalActError, InputError) as error:
            return str(error)
        return None if worth >= self._view.reservation else self._words("negotiation.too_low")

    def _walking_away(self) -> str:
        return self._words("negotiation.withdraw", utility=points(self._view.reservation))

    def _seated(self, session: Session, insists: bool = False) -> SeatModel:
        return self._mind.seated(session, self._context.seed, self._view.seat, insists)

    def _prompt(self, *task: str) -> Prompt:
        return Prompt(self._instructions, tuple(self._transcript.private), paragraphs(*task))

    def _briefed(self, persona: str) -> str:
        view, context, words = self._view, self._context, self._words
        parts = [
            words(
                "negotiation.instructions",
                seat=view.seat,
                seats=context.seats,
                briefing=briefing_of(view),
                reservation=points(view.reservation),
                rounds=context.rounds,
            )
        ]
        if context.clock:
            parts.append(words("negotiation.time_limit", seconds=points(context.clock.limit)))
        if context.offer_cost:
            parts.append(words("negotiation.offer_cost", cost=points(context.offer_cost)))
        if view.discount < 1:
            parts.append(words("negotiation.discount", discount=points(view.discount)))
        return " ".join([*parts, words("negotiation.quotes"), persona])
