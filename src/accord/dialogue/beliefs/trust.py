"""The rule of trust: people believe what they are told unless they saw the thing more lately."""


class Track:
    """Who has each thing in view, and when each of the others last had."""

    def __init__(self) -> None:
        self._keepers: dict[str, frozenset[str]] = {}
        self._lost: dict[tuple[str, str], int] = {}

    def keepers(self, thing: str) -> frozenset[str]:
        """Those who saw it last placed and have stayed with it since."""
        return self._keepers.get(thing, frozenset())

    def keep(self, time: int, thing: str, keepers: frozenset[str]) -> None:
        for person in self.keepers(thing) - keepers:
            self._lost[person, thing] = time
        self._keepers[thing] = keepers

    def trusting(self, listeners: frozenset[str], thing: str, date: int) -> frozenset[str]:
        """`date` is how late the speaker's news of the thing may be."""
        return frozenset(
            listener
            for listener in listeners - self.keepers(thing)
            if date >= self._lost.get((listener, thing), -1)
        )
