"""Negation inside a cycle of relations, which is harmless if no rule can feed itself through it.

Public games often say (<= (goal ?r 0) (role ?r) (not (goal ?r 100))). Giving each rule of such a
cycle a relation of its own turns these into stratified rules with the same meaning.
"""

from collections.abc import Sequence
from dataclasses import replace

from accord.gdl.dependencies import Dependencies
from accord.gdl.rules import Literal, Rule, Term, arguments, may_match, relation, renamed

MAX_SPLIT_RULES = 1_000
"""Splitting compares every condition with every head, so more rules than this are left alone."""


def negations_in_cycles(rules: Sequence[Rule]) -> list[tuple[Rule, Literal]]:
    graph = Dependencies(rules)
    return [
        (rule, literal)
        for rule in rules
        for literal in rule.body
        if not literal.positive and graph.in_cycle(relation(rule.head), relation(literal.atom))
    ]


def split_cycles(rules: Sequence[Rule]) -> Sequence[Rule]:
    """New relations are named `name;suffix`, which no description can spell."""
    heads = {relation(rule.head) for rule, _ in negations_in_cycles(rules)}
    if not heads:
        return rules
    graph = Dependencies(rules)
    tangled = graph.above(*heads).keys() & graph.below(*heads).keys()
    pieces = [rule for rule in rules if relation(rule.head) in tangled]
    if len(pieces) > MAX_SPLIT_RULES:
        return rules
    result = [rule for rule in rules if relation(rule.head) not in tangled]
    unions: dict[tuple[int, ...], str] = {}

    def include(number: int, name: str) -> None:
        piece = pieces[number]
        slots = [f"?{index}" for index in range(len(arguments(piece.head)))]
        atom: Term = (name, *slots) if slots else name
        source = Literal(renamed(atom, f"{relation(piece.head)};{number}"))
        result.append(replace(piece, head=atom, body=(source,)))

    def narrowed(literal: Literal) -> Literal:
        if relation(literal.atom) not in tangled:
            return literal
        sources = tuple(n for n, rule in enumerate(pieces) if may_match(rule.head, literal.atom))
        if sources not in unions:
            unions[sources] = f"{relation(literal.atom)};union{len(unions)}"
            for number in sources:
                include(number, unions[sources])
        return Literal(renamed(literal.atom, unions[sources]), literal.positive)

    for number, rule in enumerate(pieces):
        head = renamed(rule.head, f"{relation(rule.head)};{number}")
        result.append(replace(rule, head=head, body=tuple(map(narrowed, rule.body))))
        include(number, relation(rule.head))
    return result


def written_name(name: str) -> str:
    """The relation that a piece was split from."""
    return name.partition(";")[0]
