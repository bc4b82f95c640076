"""The errors Accord raises on purpose."""

import math
from collections.abc import Iterable, Sequence
from difflib import get_close_matches


class AccordError(Exception):
    """The base of every error that Accord raises on purpose."""


class InputError(AccordError, ValueError):
    """Something the user gave is unusable. The message names the place, the cause and the fix."""


class TooLargeError(InputError):
    """The input is past a stated limit. The message gives its size and what to lower."""


class IncompatibleError(InputError):
    """A negotiator, domain or protocol lacks something that another needs."""


class BrokenRulesError(InputError):
    """A method of a user's rules returned something that it may not. No seat is at fault."""


class IllegalActError(AccordError):
    """A negotiator chose an act that the protocol does not allow."""


class ConformanceError(AccordError):
    """A domain or a negotiator failed the conformance check that `check` names."""

    def __init__(self, check: str, finding: str) -> None:
        super().__init__(check, finding)
        self.check = check

    def __str__(self) -> str:
        return "Failed the check {!r}. {}".format(*self.args)


class StoppedError(AccordError):
    """A study could not go on, through no fault of a trial. Running it again resumes it."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that points from an unknown word to the valid ones."""
    known = list(choices)
    close = get_close_matches(word.lower(), known, n=1)
    if close:
        return f"Did you mean {close[0]!r}?"
    return f"Choose from: {', '.join(known)}." if known else "There are none to choose from."


def check_choice(noun: str, given: object, choices: Sequence[str]) -> None:
    if given not in choices:
        raise InputError(f"There is no {noun} {quote(given)}. {suggest(str(given), choices)}")


def magnitude(count: int) -> str:
    """A size that is past a limit, as it appears in a message."""
    return f"{count:,}" if count < 10**15 else f"about 10^{math.floor(math.log10(count))}"


def quote(value: object, limit: int = 60) -> str:
    """A value as it appears in a message: escaped, and cut short if it is long."""
    text = repr(value)
    return text if len(text) <= limit else f"{text[: limit - 3]}..."
