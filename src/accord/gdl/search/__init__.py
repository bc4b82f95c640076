"""Search that knows nothing of the domain. It sees a game through `Game` alone."""

from accord.gdl.game import Branch
from accord.gdl.search.deal_tree import DealTree
from accord.gdl.search.enumeration import Branches, Exploration, branches, explore
from accord.gdl.search.frontiers import Frontier, count_if_few, frontier
from accord.gdl.search.outcomes import Outcome, Outcomes
from accord.gdl.search.values import Method, Rule, Value, solve, solve_many

__all__ = [
    "Branch",
    "Branches",
    "DealTree",
    "Exploration",
    "Frontier",
    "Method",
    "Outcome",
    "Outcomes",
    "Rule",
    "Value",
    "branches",
    "count_if_few",
    "explore",
    "frontier",
    "solve",
    "solve_many",
]
