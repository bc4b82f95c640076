"""The questions that a language model is asked about a sentence. Each has fixed options."""

from collections.abc import Iterable, Sequence

from accord.dialogue.beliefs.candidates import Candidate
from accord.language.mind import Mind
from accord.language.model import Prompt
from accord.language.session import Session
from accord.language.spans import Span

CONFIDENCE = 0.6
"""The least likelihood of a reply that is acted on."""

_MOST_CANDIDATES = 26
_TOPICS = (
    "emotion", "liking", "dislike", "weather", "pastime", "knowledge", "seeing", "sleep",
    "going somewhere", "moving something",
)  # fmt: skip


class Judge:
    def __init__(self, mind: Mind, session: Session) -> None:
        self._model, self._words = mind.seated(session, 0), mind.words

    async def topics(self, text: str) -> dict[str, float]:
        return await self._ask("topic", _TOPICS, text, costliest=-1)

    async def is_felt(self, text: str) -> bool:
        return (await self._ask("felt", ("feeling", "action"), text))["feeling"] >= CONFIDENCE

    async def may_be_secret(self, text: str) -> bool:
        return (await self._ask("secrecy", ("no", "yes"), text))["no"] < CONFIDENCE

    async def implies(self, text: str, claim: str) -> bool:
        return (await self._ask("implies", ("yes", "no"), text, claim))["yes"] >= CONFIDENCE

    async def closest(self, text: str, candidates: Iterable[Candidate]) -> Candidate | None:
        """The likeliest of those of one sense, if together they are likely enough."""
        options = [*{_sentence(each.claim).casefold(): each for each in candidates}.values()]
        if not 1 < len(options) <= _MOST_CANDIDATES:
            return options[0] if len(options) == 1 else None
        likelihoods = await self._ask("closest", [_sentence(each.claim) for each in options], text)
        scored = [*zip(likelihoods.values(), options, strict=True)]
        for _, best in sorted(scored, reverse=True):
            if sum(own for own, each in scored if each.sense == best.sense) >= CONFIDENCE:
                return best
        return None

    async def _ask(
        self, question: str, options: Sequence[str], text: str, claim: str = "", costliest: int = 0
    ) -> dict[str, float]:
        """Each option's likelihood. A model that gives none is taken to be sure of its choice."""
        task = self._words(f"beliefs.{question}", text=_sentence(text), claim=_sentence(claim))
        choice, reply = await self._model.choose(Prompt("", task=task), Span(), options, costliest)
        certain = [float(index == choice) for index in range(len(options))]
        return dict(zip(options, reply.likelihoods or certain, strict=True))


def _sentence(words: str) -> str:
    ending = "" if words.endswith((".", "!", '"')) else "."
    return f"{words[:1].upper()}{words[1:]}{ending}".replace("_", " ")
