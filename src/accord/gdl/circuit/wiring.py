"""Turns ground rules into gates. Only the atoms that an output depends on get any."""

from collections.abc import Iterator

from accord.gdl.circuit.budget import Budget
from accord.gdl.circuit.grounder import Atom
from accord.gdl.circuit.network import FALSE, TRUE, Loop, Network, Wire


class Wiring:
    def __init__(self, network: Network, bodies: dict[Atom, list[bytes]], budget: Budget) -> None:
        self._network = network
        self._bodies = bodies
        self._budget = budget
        self._wires: dict[bytes, Wire] = {}
        """By atom, and by negated atom."""

    def connect(self, atom: Atom, wire: Wire) -> None:
        self._wires[atom] = wire
        self._wires[b"-" + atom] = wire ^ 1

    def wire(self, atom: Atom | None) -> Wire:
        if atom is None:
            return FALSE
        if atom not in self._wires:
            for component in self._components(atom):
                self._define(component)
        return self._wires[atom]

    def _needs(self, atom: Atom) -> dict[Atom, None]:
        # Not a set: the order of bytes in one differs between runs, and so would the circuit.
        return dict.fromkeys(b" ".join(self._bodies.get(atom, ())).replace(b"-", b"").split())

    def _components(self, root: Atom) -> Iterator[dict[Atom, dict[Atom, None]]]:
        """Tarjan's strongly connected components, as what each atom needs. An atom comes after
        those that it needs, except where a cycle makes that impossible."""
        needs = self._needs(root)
        found, lowest = {root: 0}, {root: 0}
        path = [(root, needs, iter(needs), 0)]
        finished: list[tuple[Atom, dict[Atom, None]]] = []
        while path:
            atom, needs, unvisited, first = path[-1]
            for needed in unvisited:
                if needed in self._wires:
                    continue
                if needed not in found:
                    found[needed] = lowest[needed] = len(found)
                    if len(found) % 256 == 0:
                        self._budget.check_time()
                    deeper = self._needs(needed)
                    path.append((needed, deeper, iter(deeper), len(finished)))
                    break
                lowest[atom] = min(lowest[atom], found[needed])
            else:
                path.pop()
                finished.append((atom, needs))
                if lowest[atom] == found[atom]:
                    yield dict(finished[first:])
                    del finished[first:]
                else:
                    caller = path[-1][0]
                    lowest[caller] = min(lowest[caller], lowest[atom])

    def _define(self, component: dict[Atom, dict[Atom, None]]) -> None:
        network = self._network
        start = len(network.operands)
        latches = {}
        for atom, needs in component.items():
            self._budget.check_time()
            for needed in needs:
                if needed not in self._wires:
                    latches[needed] = network.input()
                    self.connect(needed, latches[needed])
            self.connect(atom, network.any_body(self._live_bodies(atom)))
        if latches:
            feedback = {latch >> 1: self._wires[atom] for atom, latch in latches.items()}
            network.loops.append(Loop(start, len(network.operands), feedback))

    def _live_bodies(self, atom: Atom) -> set[frozenset[Wire]]:
        wire_of = self._wires.__getitem__
        bodies = {frozenset(map(wire_of, body.split())) for body in self._bodies.get(atom, ())}
        return {body - {TRUE} if TRUE in body else body for body in bodies if FALSE not in body}
