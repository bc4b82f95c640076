"""A producer's queue and stack, and how resources move through them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

Resources = tuple[int, ...]
"""Each one's type, in order."""


@dataclass(frozen=True)
class Parameters:
    types: int
    capacity: int
    get: int
    push: int
    transfer: int
    rounds: int


class Holdings(NamedTuple):
    queue: Resources = ()
    """From the head."""
    stack: Resources = ()
    rewards: int = 0
    spoiled: int = 0

    def pushed(self, resources: Iterable[int], capacity: int) -> "Holdings":
        """Another type spoils what the stack holds. A full stack is sold at once."""
        queue, stack, rewards, spoiled = self
        for resource in resources:
            if stack and stack[0] != resource:
                stack, spoiled = (), spoiled + len(stack)
            stack = (*stack, resource)
            if len(stack) == capacity:
                stack, rewards = (), rewards + 1
        return Holdings(queue, stack, rewards, spoiled)

    def allocated(self, new: Sequence[int], rules: Parameters) -> "Holdings":
        queue = (*self.queue, *new)
        return self._replace(queue=queue[rules.push :]).pushed(queue[: rules.push], rules.capacity)
