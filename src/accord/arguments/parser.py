"""Text to formulas. `not` binds tightest, and `or` loosest."""

import json
import re
from collections.abc import Callable

from accord.arguments.formulas import And, Atom, Formula, Not, Or, joined
from accord.core.errors import InputError, TooLargeError, quote

MAX_LENGTH = 100_000
MAX_DEPTH = 50

_SPACE = re.compile(r"\s*")
_NAME = re.compile(r"[^\W\d]\w*")
_BARE = re.compile(r'[^,()"]*')
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*+"', re.DOTALL)
_NOT, _AND, _OR = (
    re.compile(pattern, re.IGNORECASE)
    for pattern in (r"not\b|[\u00ac!~]", r"and\b|\u2227|&&?", r"or\b|\u2228|\|\|?")
)


def parse(text: str) -> Formula:
    if not isinstance(text, str):
        raise InputError(
            f"A formula is text, such as 'not give(0, 1, 4 white, 7)', not {quote(text)}."
        )
    if len(text) > MAX_LENGTH:
        raise TooLargeError(f"The formula is longer than the limit of {MAX_LENGTH:,} characters.")
    return _Parser(text).whole()


class _Parser:
    def __init__(self, text: str) -> None:
        self._text, self._at, self._depth = text, 0, 0
        self._take(_SPACE)

    def whole(self) -> Formula:
        formula = self._disjunction()
        if self._at < len(self._text):
            raise self._expected("'and', 'or' or the end")
        return formula

    def _disjunction(self) -> Formula:
        return self._series(Or, _OR, lambda: self._series(And, _AND, self._operand))

    def _series(
        self, kind: type[And] | type[Or], word: re.Pattern[str], part: Callable[[], Formula]
    ) -> Formula:
        parts = [part()]
        while self._take(word):
            parts.append(part())
        return joined(kind, parts)

    def _operand(self) -> Formula:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise TooLargeError(f"{self._place()}: nested deeper than the limit of {MAX_DEPTH}.")
        formula: Formula
        if self._take(_NOT):
            formula = Not(self._operand())
        elif self._take_mark("("):
            formula = self._disjunction()
            self._require(")", "'and', 'or' or ')'")
        else:
            formula = self._atom()
        self._depth -= 1
        return formula

    def _atom(self) -> Atom:
        is_connective = _AND.match(self._text, self._at) or _OR.match(self._text, self._at)
        if is_connective or not (name := self._take(_NAME)):
            raise self._expected("'not', '(' or a statement such as give(0, 1, 4 white, 7)")
        self._require("(", f"'(' after {quote(name)}")
        arguments = [self._argument()]
        while self._take_mark(","):
            arguments.append(self._argument())
        self._require(")", "',' or ')'")
        return Atom(name.lower(), tuple(arguments))

    def _argument(self) -> str:
        if quoted := _QUOTED.match(self._text, self._at):
            try:
                argument: str = json.loads(quoted[0], strict=False)
            except ValueError:
                raise self._expected("a string with JSON's escapes") from None
            self._take(_QUOTED)
            return argument
        if not (bare := self._take(_BARE)):
            is_open = self._text.startswith('"', self._at)
            raise self._expected("a string that is closed" if is_open else "a value")
        return " ".join(bare.split())

    def _take(self, pattern: re.Pattern[str]) -> str:
        """The match here, or "". Space after it is skipped."""
        match = pattern.match(self._text, self._at)
        return self._pass(match[0]) if match else ""

    def _take_mark(self, mark: str) -> bool:
        return self._text.startswith(mark, self._at) and bool(self._pass(mark))

    def _pass(self, token: str) -> str:
        space = _SPACE.match(self._text, self._at + len(token))
        self._at = space.end() if space else self._at
        return token

    def _require(self, mark: str, wanted: str) -> None:
        if not self._take_mark(mark):
            raise self._expected(wanted)

    def _place(self) -> str:
        return f"The formula, at character {self._at + 1}"

    def _expected(self, wanted: str) -> InputError:
        rest = self._text[self._at :]
        return InputError(
            f"{self._place()}: expected {wanted}, not {quote(rest, 24) if rest else 'the end'}."
        )
