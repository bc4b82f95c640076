"""Answers to a recursive question, found without recursion.

Each question that comes up in the cycle is a goal, and each rule that waits for it is a listener.
Every listener hears every answer once, so the work ends however the facts loop.
"""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

Table = dict[Hashable, Any]
Sequel = Callable[..., None]


class Goal:
    __slots__ = ("_agenda", "answers", "key", "listeners")

    def __init__(self, agenda: "Agenda", key: Hashable) -> None:
        self._agenda = agenda
        self.key = key
        self.answers: set[Hashable] = set()
        self.listeners: list[tuple[Sequel, tuple[Any, ...]]] = []

    def add(self, answer: Hashable) -> None:
        if answer not in self.answers:
            self.answers.add(answer)
            self._agenda.size += 1
            for sequel, values in self.listeners:
                self._agenda.tasks.append((sequel, values, (answer,)))

    def ask(self, number: int, key: Hashable, sequel: Sequel, values: tuple[Any, ...]) -> None:
        agenda = self._agenda
        answers = agenda.tables[number].get(key)
        if answers is None:
            goal = agenda.goal(number, key)
            goal.listeners.append((sequel, values))
            agenda.size += 2
            answers = tuple(goal.answers)
        if answers:
            agenda.tasks.append((sequel, values, answers))


class Agenda:
    def __init__(self, tables: list[Table], starter: Callable[[int], Sequel]) -> None:
        self.tables = tables
        self._starter = starter
        self._goals: dict[tuple[int, Hashable], Goal] = {}
        self.tasks: list[tuple[Sequel, tuple[Any, ...], Iterable[Any]]] = []
        self.size = 0
        """The memory in use, counted in answers."""

    def goal(self, number: int, key: Hashable) -> Goal:
        goal = self._goals.get((number, key))
        if goal is None:
            goal = self._goals[number, key] = Goal(self, key)
            self.size += 5
            self.tasks.append((self._starter(number), (), (goal,)))
        return goal

    def run(self, depth: int, charge: Callable[[int, int], None]) -> None:
        """Complete every goal, and table it. `charge` is told the work done and the memory held."""
        tasks, work = self.tasks, 0
        try:
            while tasks:
                sequel, values, answers = tasks.pop()
                for answer in answers:
                    sequel(*values, answer, depth)
                    work += 3
                    if work > 300:
                        charge(work, self.size + len(tasks))
                        work = 0
            charge(work, self.size)
            for (number, key), goal in self._goals.items():
                self.tables[number][key] = tuple(goal.answers)
        finally:
            # Goals refer to one another. Cutting the links frees them at once.
            for goal in self._goals.values():
                goal.listeners.clear()
            self._goals.clear()
            tasks.clear()
