"""A model's help with a message that the rules leave unclear. It only ever picks from a list."""

from collections.abc import Mapping, Sequence

from accord.core.capabilities import Part
from accord.core.presentation import in_words
from accord.core.validation import validate
from accord.language.errors import UnusableReplyError
from accord.language.mind import Mind, MindSettings
from accord.language.model import Prompt, gather_all, quoted
from accord.language.session import Session, run_sync
from accord.language.spans import Span
from accord.talk.clauses import Clause
from accord.talk.stance import Stance
from accord.talk.terms import Terms

LEAST_LIKELIHOOD = 0.8
"""Of an answer that is used, where the model can score its options."""
MOST_VALUES = 25
MOST_PARTS = 12
MOST_CLAUSES = 3
"""Of a message that may be a plain yes or no."""

_ASKING = ("take", "give", "want", "suggest", "would", "also")
_STANCES: Mapping[str, Stance | None] = {
    "accept": "agrees",
    "reject": "refuses",
    "quit": "leaves",
    "other": None,
}

_Question = tuple[str, Sequence[str]]


class Consultant:
    """It is asked only about a message with words that the rules do not know."""

    def __init__(self, model: str, parts: Sequence[Part]) -> None:
        self._mind = Mind(validate(MindSettings, {"model": model, "temperature": 0}, None))
        self._parts = parts

    def stance(self, text: str, clauses: Sequence[Clause]) -> Stance | None:
        """Of a reply to an offer."""
        if not 0 < len(clauses) <= MOST_CLAUSES or clauses[-1].is_question:
            return None
        if not any(clause.unknown_words for clause in clauses):
            return None
        words = self._mind.words
        options = [words(f"listen.{key}") for key in _STANCES]
        (choice,) = self._ask([(words("listen.stance", message=quoted(text)), options)])
        return None if choice is None else list(_STANCES.values())[choice]

    def terms(self, seat: int, text: str, clauses: Sequence[Clause], named: Terms) -> Terms:
        """Values for parts that the rules have not `named`, where the text asks for something."""
        offers = [clause for clause in clauses if clause.offers and clause.unknown_words]
        mentioned = {n for clause in offers for token in clause.tokens for n in token.parts}
        asks = any(named or clause.has(*_ASKING) for clause in offers)
        asked = [
            (n, part)
            for n, part in enumerate(self._parts)
            if n not in named and len(part.values) <= MOST_VALUES
            # A good that goes unmentioned is implied. An issue's value may be put in other words.
            if ((asks and n in mentioned) if part.share else (asks or n in mentioned))
        ][:MOST_PARTS]
        choices = self._ask([self._about(seat, text, part) for _, part in asked]) if asked else []
        return {
            n: part.values[choice]
            for (n, part), choice in zip(asked, choices, strict=True)
            if choice is not None and choice < len(part.values)
        }

    def _about(self, seat: int, text: str, part: Part) -> _Question:
        words, share = self._mind.words, part.share
        fields = {"message": quoted(text), "part": part.label.strip()}
        if share:
            question = words("listen.share", total=in_words(share.total), **fields)
            values = [share.of(seat, value) for value in part.values]
        else:
            question, values = words("listen.value", **fields), list(part.values)
        return question, [*map(in_words, values), words("listen.unsaid")]

    def _ask(self, questions: Sequence[_Question]) -> list[int | None]:
        """The option picked for each question, or None where the reply is unsure or unusable."""

        async def ask(session: Session, task: str, options: Sequence[str]) -> int | None:
            distinct = {" ".join(option.casefold().split()) for option in options} - {""}
            if len(distinct) < len(options):
                return None
            model = self._mind.seated(session, seed=0)
            try:
                choice, reply = await model.choose(Prompt("", task=task), Span(), options)
            except UnusableReplyError:
                return None
            is_sure = not reply.likelihoods or reply.likelihoods[choice] >= LEAST_LIKELIHOOD
            return choice if is_sure else None

        return run_sync(lambda session: gather_all(ask(session, *each) for each in questions))
