"""The limits on grounding a game and building its circuit."""

import time

from accord.core.errors import TooLargeError

BYTES_PER_SECOND = 4_000_000
"""Of ground program. Counting them decides the same way on any machine, so the rate is low enough
that the count runs out before the clock does."""
MEMORY_PER_BYTE = 25
"""What building takes for each byte of ground program."""
PATIENCE = 3
"""The seconds are CPU time. On a busy machine, wall time may be this many times as long."""


class OverBudgetError(TooLargeError):
    """The game has no circuit within the budget. The message says which limit it passed."""


class Budget:
    def __init__(self, seconds: float, megabytes: int) -> None:
        self.seconds = seconds
        self.megabytes = megabytes
        self.most_bytes = min(seconds * BYTES_PER_SECOND, megabytes * 2**20 / MEMORY_PER_BYTE)
        self._deadline = time.monotonic() + seconds * PATIENCE
        self._cpu_deadline = time.thread_time() + seconds

    def charge(self, seconds: float) -> None:
        """For CPU time that another process has spent."""
        self._cpu_deadline -= seconds

    def check_time(self) -> None:
        if time.thread_time() > self._cpu_deadline or time.monotonic() > self._deadline:
            raise self.out_of_time()

    def out_of_time(self) -> OverBudgetError:
        return OverBudgetError(f"Grounding the rules took more than {self.seconds:g} s.")

    def out_of_memory(self) -> OverBudgetError:
        return OverBudgetError(f"Grounding the rules took more than {self.megabytes:,} MB.")

    def too_many_rules(self, count: int) -> OverBudgetError:
        return OverBudgetError(
            f"Grounding was stopped at {count:,} rules, which is all that "
            f"{self.seconds:g} s and {self.megabytes:,} MB allow."
        )
