"""How a person is shown an issue domain: its profiles, and what each value is worth."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from accord.core.capabilities import Part
from accord.core.presentation import MOST_LISTED_NUMBERS, Field, Presentation, in_words, with_worth
from accord.core.rules import Choice
from accord.domains.issues.utility import Linear

if TYPE_CHECKING:
    from accord.domains.issues.domain import IssueDomain, IssueView  # noqa: F401 - in a string


class IssuePresentation(Presentation["IssueDomain"]):
    def roles(self) -> Sequence[str]:
        profiles, roles = enumerate(self.subject.profiles), self.subject.wording.roles
        return [roles.get(seat, profile.name) for seat, profile in profiles]

    def rules(self) -> str:
        return self.subject.wording.story

    def describe(self, deal: Any, seat: int | None = None) -> str:
        """In the briefing's names. Where an issue is shared out, it says who gets how much."""
        parts = self.subject.view(0).parts
        if not any(part.share or part.called for part in parts):
            return super().describe(deal)
        settled = list(zip(parts, self.subject.parse_deal(deal).values(), strict=True))
        rest = [f"{part.label}: {in_words(value)}" for part, value in settled if not part.share]
        if len(rest) == len(parts):
            return ", ".join(rest)

        def lot(owner: int) -> str:
            counts = ((part, part.share.of(owner, value)) for part, value in settled if part.share)
            return ", ".join(_portion(part, n) for part, n in counts if n) or "none"

        words = "seat 0 gets {}; seat 1 gets {}" if seat is None else "you get {}; they get {}"
        return "; ".join((words.format(lot(seat or 0), lot(1 - (seat or 0))), *rest))

    def fields(self, view: "IssueView", choice: Choice) -> Sequence[Field]:
        """With what each value is worth to the seat, if its utility is a sum."""
        if not isinstance(utility := view.profile.utility, Linear):
            return super().fields(view, choice)
        fields = []
        for part, table in zip(view.parts, utility.tables(view.space), strict=True):
            labels = None
            if not isinstance(part.values, range) or len(part.values) <= MOST_LISTED_NUMBERS:
                values = (_value_in_words(part, value, view.seat) for value in part.values)
                labels = list(map(with_worth, values, table))
            fields.append(Field(part.label, labels, int(table.argmax())))
        return fields

    def truth(self, seat: int) -> Mapping[str, Any]:
        domain, truth = self.subject, dict[str, Any]()
        profile, space = domain.profiles[seat], domain.space
        for name, possible in domain.possible[seat].items() if domain.possible else ():
            if possible == profile:
                truth["goal"] = name
        if isinstance(profile.utility, Linear):
            tables = list(zip(space.parts, profile.utility.tables(space), strict=True))
            whole = sum(np.ptp(table) for _, table in tables) or 1
            truth["weights"] = {part.name: np.ptp(table) / whole for part, table in tables}
            truth["favourite"] = {part.name: part.values[int(t.argmax())] for part, t in tables}
        return truth


def _portion(part: Part, count: Any) -> str:
    is_one_of_several = count == 1 and part.label.endswith("s")
    return f"{in_words(count)} {'of the ' * is_one_of_several}{part.counted}"


def _value_in_words(part: Part, value: Any, seat: int) -> str:
    if part.share is None:
        return in_words(value)
    own, other = (in_words(part.share.of(each, value)) for each in (seat, 1 - seat))
    return f"you {own}, they {other}"
