"""A network of AND gates with negation on the wires, simplified as it is built."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import chain
from typing import NamedTuple

Wire = int
"""Twice a node's number, plus one if its value is negated."""

TRUE: Wire = 0
FALSE: Wire = 1

_FACTORING_DEPTH = 6


class Loop(NamedTuple):
    """A range of nodes to evaluate until nothing changes. Each latch starts false, and after each
    round takes the value of its wire."""

    start: int
    stop: int
    latches: dict[int, Wire]


class Network:
    def __init__(self) -> None:
        self.operands: list[tuple[Wire, ...]] = [()]
        """Of each node, which comes after all its operands. Inputs and latches have none."""
        self.loops: list[Loop] = []
        self._gates: dict[tuple[Wire, ...], Wire] = {}
        # A role makes exactly one move, so a wire that depends only on that move is a set of
        # moves. Frame rules list nearly all of them, and the few left out make a smaller gate.
        self._moves: list[list[Wire]] = []
        self._move_sets: dict[Wire, tuple[int, int]] = {}
        self._move_set_wires: dict[tuple[int, int], Wire] = {}

    def input(self) -> Wire:
        self.operands.append(())
        return 2 * len(self.operands) - 2

    def move_inputs(self, count: int) -> list[Wire]:
        """The inputs of one role, of which exactly one is true."""
        role, wires = len(self._moves), [self.input() for _ in range(count)]
        self._moves.append(wires)
        self._move_set_wires[role, 0] = FALSE
        self._move_set_wires[role, (1 << count) - 1] = TRUE
        for index, wire in enumerate(wires):
            self._name_move_set(wire, role, 1 << index)
        return wires

    def all_of(self, wires: Iterable[Wire]) -> Wire:
        operands = set(wires)
        if len(operands) > 1 and len(of_moves := self._move_sets.keys() & operands) > 1:
            operands -= of_moves
            operands.update(self._intersect(of_moves))
        return self._gate(operands)

    def any_of(self, wires: Iterable[Wire]) -> Wire:
        return self.all_of([wire ^ 1 for wire in wires]) ^ 1

    def any_body(self, bodies: Collection[frozenset[Wire]], depth: int = 0) -> Wire:
        """An OR of ANDs, with the wires that several bodies share taken out as factors."""
        if len(bodies) < 2 or depth == _FACTORING_DEPTH:
            return self.any_of([self.all_of(body) for body in bodies])
        if frozenset() in bodies:
            return TRUE
        uses = Counter(chain.from_iterable(bodies))
        groups = defaultdict(list)
        for body in bodies:
            groups[max(body, key=uses.__getitem__)].append(body)
        terms = []
        for group in groups.values():
            if len(group) == 1:
                terms.append(self.all_of(group[0]))
                continue
            shared = frozenset.intersection(*group)
            rests = [body - shared for body in group]
            if len(rests) == 2 and min(map(len, rests)) > len(shared):
                terms += [self.all_of(body) for body in group]  # Factoring would add a gate.
            else:
                terms.append(self.all_of([*shared, self.any_body(rests, depth + 1)]))
        return self.any_of(terms)

    def _gate(self, operands: set[Wire]) -> Wire:
        operands.discard(TRUE)
        if len(operands) < 2:
            return operands.pop() if operands else TRUE
        key = tuple(sorted(operands))
        wire = self._gates.get(key)
        if wire is None:
            if FALSE in operands or not operands.isdisjoint([wire ^ 1 for wire in key]):
                return FALSE
            wire = self._gates[key] = 2 * len(self.operands)
            self.operands.append(key)
        return wire

    def _intersect(self, wires: set[Wire]) -> Iterable[Wire]:
        """For each role, one wire in place of its sets of moves."""
        by_role = defaultdict(list)
        for wire in wires:
            by_role[self._move_sets[wire][0]].append(wire)
        for role, sets in by_role.items():
            members = -1
            for wire in sets:
                members &= self._move_sets[wire][1]
            if (role, members) not in self._move_set_wires:
                moves = self._moves[role]
                others = members ^ ((1 << len(moves)) - 1)
                if len(sets) <= min(members.bit_count(), others.bit_count()):
                    wire = self._gate(set(sets))
                elif members.bit_count() <= others.bit_count():
                    wire = self._gate({moves[index] ^ 1 for index in set_bits(members)}) ^ 1
                else:
                    wire = self._gate({moves[index] ^ 1 for index in set_bits(others)})
                self._name_move_set(wire, role, members)
            yield self._move_set_wires[role, members]

    def _name_move_set(self, wire: Wire, role: int, members: int) -> None:
        others = members ^ ((1 << len(self._moves[role])) - 1)
        for named, moves in ((wire, members), (wire ^ 1, others)):
            self._move_sets[named] = (role, moves)
            self._move_set_wires.setdefault((role, moves), named)


def set_bits(number: int) -> list[int]:
    positions = []
    while number:
        positions.append(number.bit_length() - 1)
        number ^= 1 << positions[-1]
    return positions[::-1]
