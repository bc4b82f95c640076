"""A network of one-bit gates over the chosen values, and binary arithmetic built from it."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from accord.core.errors import TooLargeError

MAX_GATES = 200_000
OFF, ON = 0, 1

Wire = int
Bits = Sequence[Wire]
"""A whole number, lowest bit first."""


class Sensor(NamedTuple):
    """On if the issue has one of these values."""

    issue: int
    codes: tuple[int, ...]


class Gate(NamedTuple):
    kind: str
    inputs: tuple[Wire, ...]


class Network:
    """Constants are folded and equal gates shared. A wire's number is above its inputs'."""

    def __init__(self) -> None:
        self._sources: dict[Wire, Sensor | Gate] = {}
        self._wires: dict[Sensor | Gate, Wire] = {}

    def feeding(self, outputs: Iterable[Wire]) -> list[tuple[Wire, Sensor | Gate]]:
        """The wires on which these depend, inputs first."""
        needed = set(outputs)
        for wire, source in reversed(self._sources.items()):
            if wire in needed and isinstance(source, Gate):
                needed.update(source.inputs)
        return [(wire, source) for wire, source in self._sources.items() if wire in needed]

    def sensor(self, issue: int, codes: Collection[int], size: int) -> Wire:
        if len(codes) in (0, size):
            return ON if codes else OFF
        return self._wire(Sensor(issue, tuple(sorted(codes))))

    def look_up(self, issue: int, numbers: Sequence[int]) -> Bits:
        """The number at the code of the issue's value."""
        return [
            self.sensor(issue, [at for at, n in enumerate(numbers) if n >> place & 1], len(numbers))
            for place in range(max(numbers).bit_length())
        ]

    def inverse(self, wire: Wire) -> Wire:
        if wire in (OFF, ON):
            return ON - wire
        source = self._sources[wire]
        if isinstance(source, Gate) and source.kind == "inverse":
            return source.inputs[0]
        return self._wire(Gate("inverse", (wire,)))

    def majority(self, *inputs: Wire) -> Wire:
        first, second, third = sorted(inputs)
        if second in (first, third):
            return second
        if second == ON:
            return third
        return self._wire(Gate("majority", (first, second, third)))

    def parity(self, *inputs: Wire) -> Wire:
        first, second, third = sorted(inputs)
        if second in (first, third):
            return third if first == second else first
        if second == ON:
            return self.inverse(third)
        return self._wire(Gate("parity", (first, second, third)))

    def all_of(self, wires: Iterable[Wire]) -> Wire:
        queue = deque([ON, *wires])
        while len(queue) > 1:
            queue.append(self.majority(queue.popleft(), queue.popleft(), OFF))
        return queue[0]

    def add(self, numbers: Iterable[Bits], most: int) -> Bits:
        """A sum that never passes `most`. Each column is added as a tree, to keep it shallow."""
        columns = [deque[Wire]() for _ in range(most.bit_length() + 1)]
        for bits in numbers:
            for column, wire in zip(columns, bits, strict=False):
                column.extend([wire] if wire != OFF else [])
        for column, carries in pairwise(columns):
            while len(column) > 1:
                three = [column.popleft() if column else OFF for _ in range(3)]
                column.append(self.parity(*three))
                carries.append(self.majority(*three))
        return [column[0] if column else OFF for column in columns[:-1]]

    def is_less(self, first: Bits, second: Bits) -> Wire:
        borrow = OFF
        for ours, theirs in _aligned(first, second):
            borrow = self.majority(self.inverse(ours), theirs, borrow)
        return borrow

    def select(self, condition: Wire, if_on: Bits, if_off: Bits) -> Bits:
        otherwise = self.inverse(condition)
        return [
            self.majority(self.majority(condition, on, OFF), self.majority(otherwise, off, OFF), ON)
            for on, off in _aligned(if_on, if_off)
        ]

    def _wire(self, source: Sensor | Gate) -> Wire:
        if source not in self._wires:
            if len(self._wires) == MAX_GATES:
                raise TooLargeError(
                    f"The utilities need more than the limit of {MAX_GATES:,} gates in GDL. "
                    "Use fewer boxes or a lower scale."
                )
            self._wires[source] = wire = ON + 1 + len(self._wires)
            self._sources[wire] = source
        return self._wires[source]


def constant(number: int, when: Wire = ON) -> Bits:
    """The number while the wire is on, and otherwise 0."""
    return [when if number >> place & 1 else OFF for place in range(number.bit_length())]


def _aligned(first: Bits, second: Bits) -> Iterator[tuple[Wire, Wire]]:
    return zip_longest(first, second, fillvalue=OFF)
