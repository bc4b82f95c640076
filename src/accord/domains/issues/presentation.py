"""How a person is shown an issue domain: its profiles, and what each value is worth."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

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

    def fields(self, view: "IssueView", choice: Choice) -> Sequence[Field]:
        """With what each value is worth to the seat, if its utility is a sum."""
        if not isinstance(utility := view.profile.utility, Linear):
            return super().fields(view, choice)
        fields = []
        for part, table in zip(view.parts, utility.tables(view.space), strict=True):
            labels = None
            if not isinstance(part.values, range) or len(part.values) <= MOST_LISTED_NUMBERS:
                labels = list(map(with_worth, map(in_words, part.values), table))
            fields.append(Field(part.name, labels, int(table.argmax())))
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
