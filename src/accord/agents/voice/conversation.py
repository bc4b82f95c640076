"""What a voice chooses to say in one game: with each act, and in answer to a message."""

from collections.abc import Sequence
from itertools import chain

from accord.agents.voice.priorities import extremes
from accord.agents.voice.reasons import Reasons
from accord.core.acts import Act, Propose, Say
from accord.core.claims import Claim
from accord.core.negotiator import Turn
from accord.talk.listener import Heard
from accord.talk.speaker import Remark, Speaker, Words
from accord.talk.topics import Topic

_MOST_PARTS_NAMED = 3


class Conversation:
    """It holds no utility. Of the seat's interests it knows only `claims`, which it may tell."""

    def __init__(
        self, speaker: Speaker, reasons: Reasons, claims: Sequence[Claim], trust: float, seats: int
    ) -> None:
        self._speaker, self._reasons, self._trust, self._seats = speaker, reasons, trust, seats
        self._claims, self._untold = claims, list(claims)
        self._asked: Topic | None = None
        """What came with a partner's act, and is answered with the next of its own."""
        self._explanation: list[Remark] = []
        """Of its latest offer."""
        self._said: set[tuple[str, ...]] = set()
        self._has_heard_claims = False

    def note(self, topic: Topic | None, heard: Heard) -> None:
        """Of words that cannot be answered at once, such as those of a partner's offer."""
        self._asked = topic or self._asked
        self._has_heard_claims |= bool(heard.claims)

    def with_act(self, act: Act, turn: Turn) -> Words:
        topic, self._asked = self._asked, None
        if not isinstance(act, Propose):
            return self._speaker.message(act, ())
        # "How about two hats?" is no question to answer.
        remarks = [] if topic in (None, "unclear", "thanks") else self._about(topic)
        if topic != "priorities":
            remarks += self._telling(self._untold)
        if self._reasons.doubts(self._trust):
            remarks += self._once("remarks.doubt")
        if not (is_repeat := self._reasons.is_repeat(act.deal)):
            remarks += self._explained(act)
        if is_late := turn.offers_made and turn.offers_made + self._seats + 1 >= turn.rounds:
            remarks += self._once("remarks.late")
        may_ask = self._speaker.can_rank and not (self._has_heard_claims or is_late)
        closing = list(chain(*self._once("remarks.ask"))) if may_ask else []
        return self._speaker.message(act, remarks, closing, is_repeat)

    def answer(self, topic: Topic | None, heard: Heard) -> Words:
        """To a `Say`, which the listener took as `heard`."""
        speaker, claims, remarks = self._speaker, heard.claims, list[Remark]()
        self._has_heard_claims |= bool(claims)
        states_act = not isinstance(heard.act, Say) or bool(heard.question)
        if topic and not (topic in ("unclear", "thanks") and (claims or states_act)):
            remarks += self._about(topic)
        if claims:
            named = [claim.part for claim in claims[:_MOST_PARTS_NAMED]]
            remarks.insert(int(topic == "greeting"), speaker.remark("answers.noted", named))
        elif states_act and topic in (None, "unclear", "greeting", "thanks"):
            remarks.append(speaker.remark("answers.unbound"))
        words = speaker.message(None, remarks)
        return words if words.text else speaker.remark("answers.waiting")[0]

    def _about(self, topic: Topic) -> list[Remark]:
        remark = self._speaker.remark
        if topic == "priorities":
            return self._telling(self._claims) or [remark("answers.private")]
        if topic == "reasons":
            reasons = [*self._telling(self._claims[:1]), *self._explanation]
            return reasons or [remark("answers.no_reason")]
        if topic == "guess":
            first = self._reasons.partners_first()
            return [remark("answers.guess", [first]) if first else remark("answers.no_guess")]
        return [remark(f"answers.{topic}")]

    def _telling(self, claims: Sequence[Claim]) -> list[Remark]:
        """Those that do not fit one message wait for a later offer."""
        claims = extremes(claims)
        self._untold = [claim for claim in self._untold if claim not in claims]
        return self._speaker.claiming(claims)

    def _explained(self, act: Propose) -> list[Remark]:
        conceded, retracted = self._reasons.moves(act.deal)
        steps = {"remarks.conceded": conceded, "remarks.retracted": conceded and retracted}
        moved = [
            self._speaker.remark(key, on[:_MOST_PARTS_NAMED]) for key, on in steps.items() if on
        ]
        suited = self._reasons.suited(act.deal)
        if not suited:
            self._explanation = moved
            return moved
        self._explanation = [*moved, self._speaker.remark("remarks.suited", [suited])]
        return moved + self._once("remarks.suited", suited)

    def _once(self, key: str, *parts: str) -> list[Remark]:
        if (key, *parts) in self._said:
            return []
        self._said.add((key, *parts))
        return [self._speaker.remark(key, parts)]
