"""The deals that a search has found, with how much the partners should like each."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from accord.agents.mcns.forms import Form
from accord.core.capabilities import Transparent
from accord.gdl.search import Branch, Outcome


@dataclass(slots=True)
class FoundDeal:
    deal: Any
    branch: Branch
    own: float
    appeal: float = 0.0
    """To the partner that likes it least: its gain if that is known, and otherwise a guess."""
    times_offered: int = 0


class Pool:
    """Only deals that gain this seat something, and that cost no partner anything known."""

    def __init__(self, view: Any, form: Form, partners: list[int]) -> None:
        self._view, self._form, self._partners = view, form, partners
        self.is_open = isinstance(view, Transparent)
        self._candidates: dict[Any, FoundDeal] = {}
        self._seen: set[Branch] = set()
        self._wanted: dict[int, dict[Branch, None]] = defaultdict(dict)
        """Each partner's different offers, oldest first."""
        self.ranked: list[FoundDeal] = []
        """By falling appeal, and then by falling utility."""

    @property
    def latest_wanted(self) -> list[Branch]:
        return [next(reversed(offers)) for offers in self._wanted.values()]

    def hear(self, seat: int, deal: Any) -> None:
        branch = self._form.to_branch(deal)
        self._wanted[seat][branch] = None
        if self._key(deal, branch) not in self._candidates:
            self._consider(FoundDeal(deal, branch, self._view.utility(deal)))

    def add(self, outcomes: Iterable[Outcome]) -> None:
        for outcome in outcomes:
            if outcome.branch not in self._seen:
                self._seen.add(outcome.branch)
                if found := self._form.to_deal(outcome):
                    self._consider(FoundDeal(found[0], outcome.branch, found[1]))

    def rank(self) -> None:
        ranked = list(self._candidates.values())
        if not self.is_open:
            self._guess_appeal(ranked)
        elif any(candidate.appeal > 0 for candidate in ranked):
            ranked = [candidate for candidate in ranked if candidate.appeal > 0]
        self.ranked = sorted(ranked, key=lambda each: (-each.appeal, -each.own, len(each.branch)))

    def _consider(self, candidate: FoundDeal) -> None:
        view, deal = self._view, candidate.deal
        if candidate.own <= view.reservation:
            return
        if self.is_open:
            gains = (
                view.utility_of(seat, deal) - view.reservation_of(seat) for seat in self._partners
            )
            candidate.appeal = min(gains)
        if candidate.appeal >= 0:
            self._candidates.setdefault(self._key(deal, candidate.branch), candidate)

    def _key(self, deal: Any, branch: Branch) -> Any:
        return branch if self._form.is_keyed_by_branch else deal

    def _guess_appeal(self, candidates: list[FoundDeal]) -> None:
        """The share of its joint moves that a partner's offers have at the same step."""
        tallies = []
        for offers in self._wanted.values():
            counts = Counter(step for branch in offers for step in enumerate(branch))
            tallies.append({step: count / len(offers) for step, count in counts.items()})
        for candidate in candidates if tallies else ():
            steps = list(enumerate(candidate.branch))
            shared = min(sum(tally.get(step, 0.0) for step in steps) for tally in tallies)
            candidate.appeal = shared / max(len(steps), 1)
