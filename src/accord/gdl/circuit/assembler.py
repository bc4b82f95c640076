"""Orders the gates that some outputs need into a program for `kernels`, and gives each a row."""

from collections import defaultdict
from collections.abc import Iterator

from accord.gdl.circuit.budget import Budget
from accord.gdl.circuit.kernels import GATES, HALT, LATCH, REPEAT
from accord.gdl.circuit.lanes import WORDS
from accord.gdl.circuit.network import Loop, Network, Wire

_WINDOW = 256
"""Gates are reordered only within this many, so that a value is used while it is in the cache."""


def assemble(
    network: Network, inputs: dict[int, int], outputs: dict[int, Wire], scratch: int, budget: Budget
) -> tuple[list[int], int]:
    """The program, and the end of the scratch rows that it uses.

    `inputs` gives the address of each input node, and `outputs` the wire for each address.
    """
    assembler = _Assembler(network, inputs, outputs, scratch, budget)
    return assembler.program(), assembler.end


class _Assembler:
    def __init__(
        self,
        network: Network,
        inputs: dict[int, int],
        outputs: dict[int, Wire],
        scratch: int,
        budget: Budget,
    ) -> None:
        self.end = scratch
        self._scratch = scratch
        self._network = network
        self._outputs = outputs
        self._budget = budget
        self._code: list[int] = []
        self._free: list[int] = []
        self._addresses = dict(inputs)
        self._inverted: set[int] = set()
        """The nodes whose row holds their negation."""
        self._feedback = {
            latch: wire for loop in network.loops for latch, wire in loop.latches.items()
        }
        self._uses = self._count_uses()
        self._homes = {wire >> 1: address for address, wire in outputs.items()}
        """A gate that is an output writes straight to that output's row."""

    def program(self) -> list[int]:
        for gates, loop in self._stretches():
            if loop is None:
                self._emit_gates(gates)
            else:
                self._emit_loop(gates, loop)
        shapes = defaultdict(list)
        for address, wire in self._outputs.items():
            node = wire >> 1
            if node == 0:
                shapes[0, 0, wire].append([address])
            elif self._addresses[node] != address:
                shapes[1, 0, self._negated(wire)].append([address, self._addresses[node]])
        for shape, copies in shapes.items():
            self._code += [GATES, len(copies), *shape, *(word for copy in copies for word in copy)]
        return [*self._code, HALT]

    def _count_uses(self) -> dict[int, int]:
        uses: dict[int, int] = {}
        pending = list(self._outputs.values())
        while pending:
            node = pending.pop() >> 1
            if node in uses:
                uses[node] += 1
                continue
            uses[node] = 1
            pending += self._network.operands[node]
            if node in self._feedback:
                pending.append(self._feedback[node])
        return uses

    def _stretches(self) -> Iterator[tuple[list[int], Loop | None]]:
        """The gates in order, cut where a loop that is needed starts and stops."""
        gates = sorted((node for node in self._uses if self._network.operands[node]), reverse=True)

        def before(stop: int) -> list[int]:
            taken = []
            while gates and gates[-1] < stop:
                taken.append(gates.pop())
            return taken

        for loop in self._network.loops:
            if any(latch in self._uses for latch in loop.latches):
                yield before(loop.start), None
                yield before(loop.stop), loop
        yield gates[::-1], None

    def _emit_loop(self, gates: list[int], loop: Loop) -> None:
        latches = [latch for latch in loop.latches if latch in self._uses]
        for latch in latches:
            self._addresses[latch] = self._allocate()
        self._code += [GATES, len(latches), 0, 0, 1, *(self._addresses[node] for node in latches)]
        start = len(self._code)
        # What the loop reads from outside must survive every round.
        held = {
            wire >> 1
            for gate in gates
            for wire in self._network.operands[gate]
            if wire >> 1 < loop.start
        }
        held.update(latches)
        for node in held:
            self._uses[node] += 1
        self._emit_gates(gates)
        self._code += [LATCH, len(latches)]
        for latch in latches:
            wire = loop.latches[latch]
            # Constants have no row. ORing a latch with itself is false, and with its negation true.
            source = self._addresses[wire >> 1 or latch]
            self._code += [self._addresses[latch], source, self._negated(wire) ^ (wire < 2)]
        self._code += [REPEAT, len(self._code) - start]
        for node in [*held, *(loop.latches[latch] >> 1 for latch in latches)]:
            self._release(node)

    def _emit_gates(self, gates: list[int]) -> None:
        """Gates of one shape go together, which makes the interpreter's branches predictable."""
        operands = self._network.operands
        for first in range(0, len(gates), _WINDOW):
            self._budget.check_time()
            levels: dict[int, int] = {}
            runs = defaultdict(list)
            for gate in gates[first : first + _WINDOW]:
                plain, negated, level = list[int](), list[int](), 0
                for wire in operands[gate]:
                    node = wire >> 1
                    (negated if wire & 1 != (node in self._inverted) else plain).append(node)
                    if levels.get(node, 0) > level:
                        level = levels[node]
                levels[gate] = level + 1
                inverts = gate in self._homes and self._outputs[self._homes[gate]] & 1
                if inverts:
                    self._inverted.add(gate)
                runs[level, len(plain), len(negated), int(inverts)].append((gate, plain + negated))
            for key in sorted(runs):
                self._code += [GATES, len(runs[key]), *key[1:]]
                for gate, nodes in runs[key]:
                    self._emit_gate(gate, nodes)

    def _emit_gate(self, gate: int, nodes: list[int]) -> None:
        sources = [self._addresses[node] for node in nodes]
        for node in nodes:
            self._release(node)
        self._addresses[gate] = self._homes.get(gate) or self._allocate()
        self._code.append(self._addresses[gate])
        self._code += sources

    def _negated(self, wire: Wire) -> int:
        return wire & 1 ^ (wire >> 1 in self._inverted)

    def _allocate(self) -> int:
        if self._free:
            return self._free.pop()
        self.end += WORDS
        return self.end - WORDS

    def _release(self, node: int) -> None:
        self._uses[node] -= 1
        if not self._uses[node] and self._addresses.get(node, 0) >= self._scratch:
            self._free.append(self._addresses[node])
