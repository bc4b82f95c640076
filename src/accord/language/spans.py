"""Events of calls that run together, kept in an order that does not depend on their timing."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

USAGE_COLUMNS = ("calls", "tokens", "failures")


class Span:
    """One node's events, with its children's at the place where each child was made."""

    def __init__(self, node: str = "") -> None:
        self.node = node
        self._entries: list[tuple[str, dict[str, Any]] | Span] = []

    def child(self, name: str) -> "Span":
        child = Span(f"{self.node}/{name}" if self.node else name)
        self._entries.append(child)
        return child

    def note(self, kind: str, **payload: Any) -> None:
        given = {key: value for key, value in payload.items() if value is not None}
        self._entries.append((kind, {"node": self.node, **given}))

    def __iter__(self) -> Iterator[tuple[str, dict[str, Any]]]:
        for entry in self._entries:
            if isinstance(entry, Span):
                yield from entry
            else:
                yield entry


def usage(events: Iterable[tuple[str, Mapping[str, Any]]]) -> dict[str, int]:
    """Replies and their tokens, cached or not, and the nodes whose reply stayed unusable."""
    totals = dict.fromkeys(USAGE_COLUMNS, 0)
    for kind, payload in events:
        if kind == "reply" and isinstance(payload.get("tokens"), int):
            totals["calls"] += 1
            totals["tokens"] += payload["tokens"]
        totals["failures"] += kind == "unusable"
    return totals
