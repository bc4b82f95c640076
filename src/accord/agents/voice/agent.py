"""A negotiator that listens and speaks for another, its mind, which alone decides."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Annotated, Any

from numpy.typing import ArrayLike
from pydantic import AfterValidator, Field

from accord.agents.voice.conversation import Conversation
from accord.agents.voice.priorities import Candour, claims_to_tell
from accord.agents.voice.reasons import Reasons
from accord.core.acts import Accept, Act, Propose, Say, Withdraw
from accord.core.capabilities import ListedByParts, Searchable
from accord.core.claims import USUAL_TRUST, Claim
from accord.core.domain import View
from accord.core.negotiator import Context, Negotiator, Turn
from accord.core.parts import completed
from accord.core.seeds import generator
from accord.core.validation import AnyCase, Settings
from accord.language.backends.registry import checked_name
from accord.language.mind import Mind, MindSettings
from accord.language.session import Session, run_sync
from accord.language.spans import Span
from accord.talk.listener import Listener
from accord.talk.rewording import reworded
from accord.talk.speaker import SPOKEN_ACTS, Speaker, Words
from accord.talk.topics import topic_of

ClaimReader = Callable[[int, str], Mapping[Claim, float]]
"""From a seat's next message to its claims, each with the chance that it was read rightly."""


class VoiceSettings(Settings):
    voice: Annotated[Candour, AnyCase] = "candid"
    voice_trust: float = Field(USUAL_TRUST, ge=0, le=1)
    voice_model: Annotated[str, AfterValidator(checked_name)] | None = None


class Voice(Negotiator):
    """A partner's words reach the mind only as claims. Outside a negotiation it is silent."""

    def __init__(
        self,
        mind: Negotiator,
        settings: VoiceSettings,
        reader_for: Callable[[Any], ClaimReader] | None = None,
    ) -> None:
        """`reader_for` a view takes the listener's place in finding claims."""
        self.__wrapped__, self._settings, self._reader_for = mind, settings, reader_for
        model = settings.voice_model
        self._writer = Mind(MindSettings.model_validate({"model": model})) if model else None
        self.needs, self.protocol, self.most_seats = mind.needs, mind.protocol, mind.most_seats
        self.uses_model = mind.uses_model or bool(model)
        self.warm_up_games = mind.warm_up_games

    def start(self, view: View[Any], context: Context) -> None:
        self._conversation: Conversation | None = None
        if not isinstance(view, View):
            self.__wrapped__.start(view, context)
            return
        super().start(completed(view, [(ListedByParts, Searchable)]), context)
        settings, rng = self._settings, generator(context.seed, "voice")
        self._listener = Listener(self.view)
        self._reader = self._reader_for(self.view) if self._reader_for else None
        self._speaker = Speaker(self.view, rng)
        self._reasons = Reasons(self.__wrapped__, self.view, context.seats)
        claims = claims_to_tell(self.view, settings.voice, rng)
        self._conversation = Conversation(
            self._speaker, self._reasons, claims, settings.voice_trust, context.seats
        )
        self._is_swayed, self._messages = False, 0
        self.__wrapped__.start(view, replace(context, emit=self._overhear))

    def observe(self, seat: int, act: Act) -> None:
        if self._conversation is None:
            self.__wrapped__.observe(seat, act)
            return
        text = None if seat == self.view.seat else act.text
        if not (text and isinstance(act, Say)):
            self.__wrapped__.observe(seat, replace(act, text=None) if text else act)
        if text:
            self._listen(seat, text, isinstance(act, Say), self._conversation)
        self._listener.observe(seat, act)
        self._speaker.observe(seat, act)
        if isinstance(act, Propose):
            self._reasons.note_offer(seat, act.deal)

    def hear(self, seat: int, claims: Sequence[Claim], trust: float) -> None:
        self._is_swayed = type(self.__wrapped__).hear is not Negotiator.hear
        self.__wrapped__.hear(seat, claims, trust)

    def act(self, turn: Turn) -> Act:
        if self._writer:
            return run_sync(partial(self.act_async, turn))
        act, draft = self._drafted(self.__wrapped__.act(turn), turn)
        return replace(act, text=draft.text) if draft else act

    async def act_async(self, turn: Turn, session: Session) -> Act:
        act, draft = self._drafted(await self.__wrapped__.act_async(turn, session), turn)
        return replace(act, text=await self._worded(draft, session)) if draft else act

    def estimate_utilities(self, seat: int, deals: Sequence[Any]) -> ArrayLike | None:
        return self.__wrapped__.estimate_utilities(seat, deals)

    def _listen(self, seat: int, text: str, is_message: bool, conversation: Conversation) -> None:
        heard, topic = self._listener.read(seat, text), topic_of(text)
        chances = self._reader(seat, text) if self._reader else dict.fromkeys(heard.claims, 1.0)
        for chance in dict.fromkeys(chances.values()):
            claims = [claim for claim in chances if chances[claim] == chance]
            trust = chance * self._settings.voice_trust
            stated = list(map(asdict, claims))
            self.context.emit("heard", {"partner": seat, "claims": stated, "trust": trust})
            if self._settings.voice_trust:
                self.hear(seat, claims, trust)
        if not (is_message and self.context.may_answer()):
            conversation.note(None if is_message else topic, heard)
            return
        draft = conversation.answer(topic, heard)
        self.context.answer(run_sync(partial(self._worded, draft)) if self._writer else draft.text)

    def _drafted(self, act: Act, turn: Turn) -> tuple[Act, Words | None]:
        """There is no draft for an act that has the mind's own words."""
        if self._conversation is None or type(act) not in SPOKEN_ACTS:
            return act, None
        if isinstance(act, Propose):
            self.context.check_offer(act.deal)
        if self._is_swayed and self._is_loss(act, turn):
            self.context.emit("veto", {"act": type(act).__name__.lower()})
            act = Withdraw()
        return act, self._conversation.with_act(act, turn) if act.text is None else None

    def _is_loss(self, act: Act, turn: Turn) -> bool:
        if not isinstance(act, Propose | Accept):
            return False
        deal = turn.offer if act.deal is None else act.deal
        return deal is not None and bool(self.view.utility(deal) < self.view.reservation)

    async def _worded(self, draft: Words, session: Session) -> str:
        if self._writer is None:
            return draft.text
        self._messages += 1
        span = Span(f"message {self._messages}")
        model = self._writer.seated(session, self.context.seed, self.view.seat)
        try:
            return await reworded(draft, self._speaker, model, self._writer.words, span)
        finally:
            for kind, payload in span:
                self.context.emit(kind, payload)

    def _overhear(self, kind: str, payload: Mapping[str, Any]) -> None:
        self.context.emit(kind, payload)
        if kind == "beliefs":
            self._reasons.beliefs = payload
