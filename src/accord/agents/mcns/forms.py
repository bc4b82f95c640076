"""A seat's view as a game, with the maps between its deals and the game's branches."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from accord.agents.mcns.listed_tree import ListedTree, branch_of, codes_of
from accord.domains.issues.domain import IssueDomain, IssueView
from accord.domains.issues.space import Space
from accord.domains.issues.utility import Profile
from accord.domains.strategic.agreements import Agreement
from accord.domains.strategic.conversion.issues import Conversion, issues_to_gdl
from accord.domains.strategic.views import StrategicView
from accord.gdl.game import Game
from accord.gdl.loading import loads
from accord.gdl.search import Branch, DealTree, Outcome


@dataclass(frozen=True)
class Form:
    tree: DealTree | ListedTree
    to_branch: Callable[[Any], Branch]
    """The moves that a deal fixes."""
    to_deal: Callable[[Outcome], tuple[Any, float] | None]
    """With the seat's utility, or None if the branch is no deal."""
    is_keyed_by_branch: bool = False
    """A user's deals need not be hashable."""


def form_of(view: Any, seed: int) -> Form:
    if isinstance(view, StrategicView):
        return _of_game(view, seed)
    return _of_issues(view, seed) if isinstance(view, IssueView) else _of_list(view, seed)


def _of_list(view: Any, seed: int) -> Form:
    def to_deal(found: Outcome) -> tuple[Any, float]:
        deal = view.decode(codes_of(found.branch))
        return deal, view.utility(deal)

    tree = ListedTree(view, view.reservation, seed)
    return Form(tree, lambda deal: branch_of(view.encode(deal)), to_deal, is_keyed_by_branch=True)


def _of_game(view: StrategicView, seed: int) -> Form:
    tree = view.deal_tree(seed)
    own = tree.roles.index(view.seat)
    return Form(
        tree, lambda deal: deal.moves, lambda found: (Agreement(found.branch), found.goals[own])
    )


def _of_issues(view: IssueView, seed: int) -> Form:
    conversion, game = _converted(view.space, view.profile)

    def to_branch(deal: Any) -> Branch:
        # The codes of a real value between two steps are those of the nearer one.
        return conversion.to_branch(view.decode(view.encode(deal)))

    def to_deal(found: Outcome) -> tuple[Any, float] | None:
        deal = conversion.to_deal(found.branch)
        return None if deal is None else (deal, view.utility(deal))  # Goals are rounded.

    return Form(DealTree(game, seed=seed, roles=[0]), to_branch, to_deal)


@lru_cache(maxsize=4)
def _converted(space: Space, profile: Profile) -> tuple[Conversion, Game]:
    """Whose turn it is to settle an issue changes no deal, so two roles serve for any seats."""
    conversion = issues_to_gdl(IssueDomain(profile.name, space, [profile] * 2), only_seat=0)
    return conversion, loads(conversion.text, "the GDL form of the issues")
