"""The order in which to try a rule's conditions. It changes the speed, never the answers."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from accord.gdl.prover.patterns import Question, question
from accord.gdl.rules import Literal, Rule, binds, relation, variables

_VALUES_PER_VARIABLE = 4.0
"""A guess, for derived relations, whose answers cannot be counted beforehand."""
_LEAST_DERIVED = 1.2
_LEAST_IN_A_STATE = 1.5
"""Values per variable. A plan is made once, perhaps on a board that is still empty."""


class Step(NamedTuple):
    literal: Literal
    question: Question


def plan(
    rule: Rule,
    given: Iterable[str],
    is_derived: Callable[[str], bool],
    count_answers: Callable[[Question], float],
) -> list[Step]:
    """Tests as soon as they can run, and otherwise the condition with the fewest answers."""
    bound = set(given)
    names = {literal: variables(literal.atom) for literal in rule.body}
    occurrences = Counter(variables(rule.head) + [name for own in names.values() for name in own])
    ignored = {name for name, times in occurrences.items() if times == 1} - bound
    needs = {literal: set(own) - ignored for literal, own in names.items()}

    # Authors write for provers that work from left to right. A derived relation can be vast when
    # asked with less than they had bound, so it waits for those variables.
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

    steps: list[Step] = []
    pending = list(needs)
    while pending:
        chosen = [literal for literal in pending if needs[literal] <= bound]
        chosen.sort(key=lambda literal: _derived(literal, is_derived))
        if not chosen:
            ready = [one for one in pending if one in waits_for and waits_for[one] <= bound]
            chosen = [min(ready, key=cost)] if len(ready) > 1 else ready
        for literal in chosen:
            steps.append(Step(literal, question(literal.atom, bound, ignored)))
            bound |= needs[literal]
            pending.remove(literal)
    return steps


def _derived(literal: Literal, is_derived: Callable[[str], bool]) -> bool:
    return is_derived(relation(literal.atom))
