"""A model's help with a message that the rules leave unclear. It only ever picks from a list."""

from collections.abc import Mapping, Sequence

from accord.core.capabilities import Part
from accord.core.presentation import in_words
from accord.core.validation import validate
from accord.language.defaults import READING_MODEL
from accord.language.errors import UnusableReplyError
from accord.language.mind import Mind, MindSettings
from accord.language.model import Prompt, quoted
from accord.language.session import run_sync
from accord.language.spans import Span
from accord.talk.clauses import Clause
from accord.talk.stance import Stance
from accord.talk.terms import Terms

_LEAST_LIKELIHOOD = 0.8
"""Of an answer that is used, where the model can score its options."""
_MOST_OPTIONS = 25
_MOST_CLAUSES = 3
"""Of a message that may be a plain yes or no."""
_ASKING = ("take", "give", "want", "suggest", "would", "also", "modal")
_STANCES: Mapping[str, Stance] = {"accept": "agrees", "reject": "refuses", "quit": "leaves"}


class Consultant:
    """It is asked only about a message with words that the rules do not know."""

    def __init__(self, model: str, parts: Sequence[Part]) -> None:
        name = READING_MODEL if model == "default" else model
        self._mind = Mind(validate(MindSettings, {"model": name, "temperature": 0}, None))
        self._parts = parts

    def stance(self, text: str, clauses: Sequence[Clause]) -> Stance | None:
        """Of a reply to an offer."""
        is_unknown = any(clause.unknown_words for clause in clauses)
        if not is_unknown or len(clauses) > _MOST_CLAUSES or clauses[-1].is_question:
            return None
        if any(clause.offers and clause.has("want", "suggest") for clause in clauses):
            return None  # It asks for something, so it is no plain yes or no.
        options = [self._mind.words(f"listen.{key}") for key in _STANCES]
        choice = self._choose("stance", text, options)
        return None if choice is None else list(_STANCES.values())[choice]

    def terms(self, seat: int, text: str, clauses: Sequence[Clause], settled: Terms) -> Terms:
        """Values for parts that are not `settled`, where the text asks for something."""
        offers = [c for c in clauses if c.offers and c.unknown_words and c.has(*_ASKING)]
        mentioned = {n for clause in offers for token in clause.tokens for n in token.parts}
        # A good that goes unmentioned is implied, but an issue's value may be put in other words.
        unclear = [
            n
            for n, part in enumerate(self._parts if offers else ())
            if n not in settled and len(part.values) <= _MOST_OPTIONS
            if n in mentioned or not part.share
        ]
        terms = {}
        # Asked for a value outright, a small model picks one even for a part that is not spoken of.
        while (choice := self._choose("part", text, self._labels(unclear))) is not None:
            part = self._parts[n := unclear.pop(choice)]
            if (code := self._code(seat, text, part)) is not None:
                terms[n] = part.values[code]
        return terms

    def _labels(self, parts: Sequence[int]) -> list[str]:
        return [self._parts[n].label for n in parts]

    def _code(self, seat: int, text: str, part: Part) -> int | None:
        if not (share := part.share):
            return self._choose("value", text, list(map(in_words, part.values)), part=part.label)
        counts = [in_words(share.of(seat, value)) for value in part.values]
        return self._choose("share", text, counts, part=part.label, total=in_words(share.total))

    def _choose(
        self, question: str, text: str, options: Sequence[str], **fields: str
    ) -> int | None:
        """None if the model picks none of the options, is unsure, or gives no usable reply."""
        words = self._mind.words
        listed = [*options, words("listen.other")]
        distinct = {" ".join(option.casefold().split()) for option in listed} - {""}
        if not 0 < len(options) <= _MOST_OPTIONS or len(distinct) < len(listed):
            return None
        prompt = Prompt("", task=words(f"listen.{question}", message=quoted(text), **fields))
        try:
            choice, reply = run_sync(
                lambda session: self._mind.seated(session, seed=0).choose(prompt, Span(), listed)
            )
        except UnusableReplyError:
            return None
        is_sure = not reply.likelihoods or reply.likelihoods[choice] >= _LEAST_LIKELIHOOD
        return choice if is_sure and choice < len(options) else None
