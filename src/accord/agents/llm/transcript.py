"""A negotiation as lines of a prompt, with and without what only this seat knows."""

from typing import Any

from accord.agents.llm.written_offers import as_json
from accord.core.acts import Accept, Act, Inform, Propose
from accord.core.briefing import points
from accord.core.presentation import in_words
from accord.language.model import quoted
from accord.language.templates import Templates
from accord.talk.terms import Deals

MOST_QUOTED = 2000
"""Characters of one message, so that a long one cannot push the offers out of the window."""


class Transcript:
    """Each entry is one line, and words are quoted, so that no text can pass for an act."""

    def __init__(self, view: Any, words: Templates) -> None:
        self._view, self._words, self._deals = view, words, Deals(view)
        self.private: list[str] = []
        """With what each deal is worth to the seat, and with its notes."""
        self.public: list[str] = []
        self.notes: list[str] = []

    def record(self, seat: int, act: Act) -> None:
        whose = "own" if seat == self._view.seat else "other"
        if isinstance(act, Propose):
            self.private.append(self.valued(f"{whose}_offer", act.deal, seat=seat))
            terms = self.terms(act.deal)
            self.public.append(self._words(f"speech.{whose}_offer", seat=seat, deal=terms))
        elif isinstance(act, Accept):
            self._add("accepted", seat=seat)
        elif isinstance(act, Inform):
            self._add("informed", seat=seat, text=quoted(act.argument.sentence))
        if act.text:
            key = "said" if whose == "own" else "informed"
            self._add(key, seat=seat, text=quoted(act.text[:MOST_QUOTED]))

    def note(self, text: str) -> None:
        self.notes.append(text)
        self.private.append(self._words("negotiation.noted", text=quoted(text)))

    def valued(self, key: str, deal: Any, **values: object) -> str:
        """A template of [negotiation], filled in with a deal and its worth."""
        worth = points(self._view.utility(deal))
        return self._words(f"negotiation.{key}", deal=self.terms(deal), utility=worth, **values)

    def terms(self, deal: Any) -> str:
        """Shares are spelt out for both sides, since a bare number may count either's."""
        view = self._view
        if not any(part.share or part.called for part in self._deals.parts):
            said = view.describe(deal) if hasattr(view, "describe") else as_json(deal)
            return " ".join(said.split())
        own, other, settled = [], [], []
        for part, value in zip(view.parts, self._deals.terms_of(deal).values(), strict=True):
            if part.share is None:
                settled.append(f"{part.label}: {in_words(value)}")
            elif part.share.total:
                count = part.share.of(view.seat, value)
                own.append(f"{in_words(count)} {part.counted}")
                other.append(f"{in_words(part.share.total - count)} {part.counted}")
        shares = self._words("negotiation.shares", own=", ".join(own), other=", ".join(other))
        return " ".join("; ".join([shares] * bool(own) + settled).split())

    def _add(self, key: str, **values: object) -> None:
        line = self._words(f"negotiation.{key}", **values)
        self.private.append(line)
        self.public.append(line)
