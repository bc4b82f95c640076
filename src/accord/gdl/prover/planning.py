"""The order in which to try a rule's conditions. It changes the speed, never the answers."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from accord.gdl.prover.patterns import Question, question
from accord.gdl.prover.program import Lifetime, Program
from accord.gdl.rules import Literal, Rule, binds, relation, variables

_VALUES_PER_VARIABLE = 4.0
"""A guess, for derived relations, whose answers cannot be counted beforehand."""
_LEAST_DERIVED = 1.2
_OUT_OF_TURN = 20
"""Multiplies the cost of a derived relation that is asked earlier than its author had it."""
_LEAST_IN_A_STATE = 1.5
"""Values per variable. A plan is made once, perhaps on a board that is still empty."""


class Step(NamedTuple):
    literal: Literal
    question: Question


def plan(
    rule: Rule,
    given: Iterable[str],
    program: Program,
    count_answers: Callable[[Question], float],
) -> list[Step]:
    """Tests as soon as they can run, and otherwise the condition with the fewest answers."""
    bound, is_derived = set(given), program.is_derived
    names = {literal: variables(literal.atom) for literal in rule.body}
    occurrences = Counter(variables(rule.head) + [name for own in names.values() for name in own])
    ignored = {name for name, times in occurrences.items() if times == 1} - bound
    needs = {literal: set(own) - ignored for literal, own in names.items()}

    # Authors write for provers that work from left to right. A derived relation can be vast when
    # asked with less than they had bound, so it waits for those variables if it can.
    waits_for: dict[Literal, set[str]] = {}
    earlier: set[str] = set()
    for literal in filter(binds, needs):
        waits_for[literal] = needs[literal] & earlier if _derived(literal, is_derived) else set()
        earlier |= needs[literal]

    costs: dict[tuple[Literal, int], float] = {}

    def cost(literal: Literal) -> float:
        free = len(needs[literal] - bound)
        if _derived(literal, is_derived):
            known = len(needs[literal]) - free
            return max(_VALUES_PER_VARIABLE ** min(free - (known or -1), 100), _LEAST_DERIVED)
        if relation(literal.atom) == "does":
            return 0
        if (literal, free) not in costs:
            costs[literal, free] = count_answers(question(literal.atom, bound, ignored))
        is_state = relation(literal.atom) == "true"
        return max(costs[literal, free], is_state * _LEAST_IN_A_STATE ** min(free, 100))

    def is_static(literal: Literal) -> bool:
        return program.lifetime(relation(literal.atom)) == Lifetime.GAME

    def is_whole(literal: Literal) -> bool:
        """Such as all sums or all lists. No state keeps a relation like that small."""
        return is_static(literal) and _derived(literal, is_derived) and not needs[literal] & bound

    def rank(literal: Literal) -> tuple[bool, float]:
        is_early = not waits_for[literal] <= bound
        return is_whole(literal), cost(literal) * (_OUT_OF_TURN if is_early else 1)

    def choose(binders: list[Literal]) -> Literal:
        """Not every author minds the order, so a derived relation can lose to a narrower one."""
        best = min(binders, key=rank)
        if not _derived(best, is_derived):
            return best
        rivals = [best, *(one for one in binders if _derived(one, is_derived))]
        if relation(best.atom) in program.broad:
            narrow = (one for one in rivals if relation(one.atom) not in program.broad)
            rivals = [one for one in narrow if not is_static(one)] or rivals
        return min(rivals, key=lambda one: (is_whole(one), len(needs[one] - bound)))

    steps: list[Step] = []
    pending = list(needs)
    while pending:
        chosen = [literal for literal in pending if needs[literal] <= bound]
        chosen.sort(key=lambda literal: _derived(literal, is_derived))
        if not chosen:
            binders = [one for one in pending if one in waits_for]
            chosen = [choose(binders)] if len(binders) > 1 else binders
        for literal in chosen:
            steps.append(Step(literal, question(literal.atom, bound, ignored)))
            bound |= needs[literal]
            pending.remove(literal)
    return steps


def _derived(literal: Literal, is_derived: Callable[[str], bool]) -> bool:
    return is_derived(relation(literal.atom))
