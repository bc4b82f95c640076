"""A description sorted for the prover: stored facts apart from rules, and what each depends on."""

from dataclasses import replace
from enum import IntEnum

from accord.gdl.dependencies import Dependencies
from accord.gdl.rules import Description, Literal, Rule, Term, arguments, relation, renamed
from accord.gdl.strata import split_cycles


class Lifetime(IntEnum):
    """How long what is proved about a relation stays true."""

    GAME = 0
    STATE = 1
    MOVE = 2


class Program:
    def __init__(self, description: Description) -> None:
        self.rules: dict[str, list[Rule]] = {}
        self.facts: dict[str, list[Term]] = {}
        for rule in split_cycles(description.rules):
            if rule.body:
                self.rules.setdefault(relation(rule.head), []).append(rule)
            else:
                self.facts.setdefault(relation(rule.head), []).append(rule.head)
        for name, rules in self.rules.items():
            if name in self.facts:
                rules.append(self._set_facts_apart(name, rules[0]))
        self.graph = Dependencies(rule for rules in self.rules.values() for rule in rules)
        self._lifetimes = dict.fromkeys(self.graph.above("true"), Lifetime.STATE)
        self._lifetimes.update(dict.fromkeys(self.graph.above("does"), Lifetime.MOVE))
        recursive = set(filter(self.graph.is_recursive, self.rules))
        self.broad = recursive | (self.graph.above(*recursive).keys() - self._lifetimes.keys())
        """Those that tend to have many answers: recursive ones, and arithmetic built on them."""

    def is_derived(self, name: str) -> bool:
        return name in self.rules

    def lifetime(self, name: str) -> Lifetime:
        return self._lifetimes.get(name, Lifetime.GAME)

    def _set_facts_apart(self, name: str, sibling: Rule) -> Rule:
        """So that they get an index. Returns the rule that reads them."""
        stored = f"{name};facts"
        self.facts[stored] = [renamed(fact, stored) for fact in self.facts.pop(name)]
        slots = [f"?{index}" for index in range(len(arguments(sibling.head)))]
        head: Term = (name, *slots) if slots else name
        return replace(sibling, head=head, body=(Literal(renamed(head, stored)),))
