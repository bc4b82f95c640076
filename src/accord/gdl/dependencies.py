"""Which relations depend on which."""

from collections import deque
from collections.abc import Iterable, Iterator

from accord.gdl.rules import Rule, relation


class Dependencies:
    def __init__(self, rules: Iterable[Rule]) -> None:
        # Dictionaries as ordered sets, so that messages and plans repeat from run to run.
        self.uses: dict[str, dict[str, None]] = {}
        self._users: dict[str, dict[str, None]] = {}
        for rule in rules:
            head = relation(rule.head)
            used = self.uses.setdefault(head, {})
            for literal in rule.body:
                name = relation(literal.atom)
                used[name] = None
                self.uses.setdefault(name, {})
                self._users.setdefault(name, {})[head] = None
        self._component = self._components()

    def component(self, name: str) -> str:
        """The same for all relations that depend on one another."""
        return self._component[name]

    def in_cycle(self, head: str, used: str) -> bool:
        """Whether a relation that `head` uses depends on `head` in turn."""
        return self._component[head] == self._component[used]

    def is_recursive(self, name: str) -> bool:
        return any(self.in_cycle(name, used) for used in self.uses.get(name, ()))

    def above(self, *names: str) -> dict[str, str]:
        """These relations and all that depend on them, each with its next step towards one."""
        return _reach(names, self._users)

    def below(self, *names: str) -> dict[str, str]:
        """These relations and all that they depend on, each with the one that led to it."""
        return _reach(names, self.uses)

    def _components(self) -> dict[str, str]:
        """Kosaraju's algorithm. A component is named by one of its relations."""
        component: dict[str, str] = {}
        for root in reversed(list(self._finishing_order())):
            pending = [root]
            while pending:
                name = pending.pop()
                if name not in component:
                    component[name] = root
                    pending.extend(self._users.get(name, ()))
        return component

    def _finishing_order(self) -> Iterator[str]:
        seen: set[str] = set()
        path: list[tuple[str, Iterator[str]]] = [("", iter(self.uses))]
        while path:
            name = next((name for name in path[-1][1] if name not in seen), None)
            if name is not None:
                seen.add(name)
                path.append((name, iter(self.uses[name])))
            elif finished := path.pop()[0]:
                yield finished


def _reach(starts: Iterable[str], edges: dict[str, dict[str, None]]) -> dict[str, str]:
    reached = {name: name for name in starts}
    pending = deque(reached)
    while pending:
        name = pending.popleft()
        for neighbour in edges.get(name, ()):
            if neighbour not in reached:
                reached[neighbour] = name
                pending.append(neighbour)
    return reached
