"""KIF text to rules: lower case, with `or` multiplied out and `not` pushed down to the atoms."""

import re
import sys
from bisect import bisect_right
from collections.abc import Iterator
from itertools import chain, product
from math import prod

from accord.core.errors import InputError, TooLargeError, quote
from accord.gdl.rules import Description, Literal, Rule, Term, is_variable, kif, relation

MAX_BYTES = 20_000_000
MAX_DEPTH = 50
"""Of parentheses. Functions that recurse over a term can rely on it."""
MAX_ADDED_LITERALS = 500_000
"""What multiplying out `or` may add to a description."""

_TOKEN = re.compile(r";[^\n]*|[()]|[^\s();]+")

Body = tuple[Literal, ...]


class _Form(list["_Form | str"]):
    """What stands between a pair of parentheses."""

    __slots__ = ("offset",)
    offset: int


def parse(text: str, source: str) -> Description:
    """Only the syntax is checked here. `source` names the text in messages."""
    if len(text) > MAX_BYTES:
        raise TooLargeError(f"{source}: larger than the limit of {MAX_BYTES / 1e6:g} MB.")
    rules = tuple(_Parser(text, source).rules())
    roles = (
        kif(rule.head[1])
        for rule in rules
        if isinstance(rule.head, tuple) and rule.head[0] == "role" and not rule.body
    )
    return Description(source, tuple(dict.fromkeys(roles)), rules)


def parse_term(text: str) -> Term:
    """One term, such as a move."""
    parser = _Parser(text, quote(text))
    forms = list(parser.forms())
    if len(forms) != 1:
        raise InputError(f"{quote(text)} is not one KIF term, such as noop or (mark 1 2).")
    return parser.term(forms[0])


class _Parser:
    def __init__(self, text: str, source: str) -> None:
        self._text = text
        self._source = source
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", text))]
        self._room = MAX_ADDED_LITERALS
        self._connectives = {"not", "or", "and"}

    def forms(self) -> Iterator[_Form]:
        """The outermost forms. A name on its own is read as (name)."""
        unclosed: list[_Form] = []
        for match in _TOKEN.finditer(self._text):
            token = match[0]
            if token == "(":
                if len(unclosed) == MAX_DEPTH:
                    raise TooLargeError(
                        f"{self._place(match.start())}: nested deeper than the limit of "
                        f"{MAX_DEPTH} levels. Flatten the term, or check for missing ')'."
                    )
                unclosed.append(_form(match.start()))
            elif token == ")":
                if not unclosed:
                    raise self._error(
                        match.start(), "this ')' closes nothing. Remove it, or add its '('."
                    )
                form = unclosed.pop()
                if unclosed:
                    unclosed[-1].append(form)
                else:
                    yield form
            elif token[0] != ";":
                name = self._name(token, match.start())
                if not unclosed:
                    yield _form(match.start(), name)
                elif name == "<=" and len(unclosed) > 1 and not unclosed[-1]:
                    line, _ = self._position(unclosed[-1].offset)
                    raise self._error(
                        unclosed[0].offset,
                        f"this '(' is still open where a rule starts on line {line}. "
                        "Add the missing ')'.",
                    )
                else:
                    unclosed[-1].append(name)
        if unclosed:
            raise self._error(unclosed[0].offset, "this '(' is never closed. Add the missing ')'.")

    def rules(self) -> Iterator[Rule]:
        sentences = [(form, *self._split(form)) for form in self.forms()]
        # GDL does not reserve `and`, so a game may have a relation of that name.
        if any(relation(head) == "and" for _, head, _ in sentences):
            self._connectives.remove("and")
        for form, head, conditions in sentences:
            line, column = self._position(form.offset)
            parts = [self._bodies(condition, True, form) for condition in conditions]
            for body in self._conjoin(parts, form):
                yield Rule(head, body, line, column)

    def term(self, form: _Form | str) -> Term:
        if isinstance(form, str):
            return form
        if not form:
            raise self._error(form.offset, "empty parentheses. Remove them, or put a name in them.")
        if not isinstance(form[0], str) or is_variable(form[0]):
            found = f"the variable {quote(form[0])}" if isinstance(form[0], str) else "another '('"
            raise self._error(form.offset, f"expected a name, not {found}. Write (name arguments).")
        return form[0] if len(form) == 1 else tuple(map(self.term, form))

    def _split(self, form: _Form) -> tuple[Term, list[_Form | str]]:
        is_rule = bool(form) and form[0] == "<="
        if is_rule and len(form) == 1:
            raise self._error(form.offset, "a rule with no head. Write (<= head conditions).")
        head = self._atom(form[1] if is_rule else form, form)
        if relation(head) in ("not", "or"):
            raise self._error(
                form.offset,
                f"'{relation(head)}' cannot be a fact or the head of a rule. "
                "Use it among a rule's conditions, and check the parentheses before it.",
            )
        return head, form[2:] if is_rule else []

    def _atom(self, form: _Form | str, rule: _Form) -> Term:
        atom = self.term(form)
        if is_variable(atom):
            raise self._error(
                rule.offset,
                f"the variable {quote(atom)} stands where a sentence belongs. "
                "Make it the argument of a relation, and check the parentheses around it.",
            )
        return atom

    def _bodies(self, form: _Form | str, positive: bool, rule: _Form) -> list[Body]:
        """The alternative conjunctions that make the condition true, or false."""
        if isinstance(form, str) or not form or not self._is_connective(form[0]):
            return [(Literal(self._atom(form, rule), positive),)]
        if form[0] == "not":
            if len(form) != 2:
                raise self._error(
                    form.offset,
                    f"'not' takes one sentence, and has {len(form) - 1}. Write (not (name ...)).",
                )
            return self._bodies(form[1], not positive, rule)
        parts = [self._bodies(part, positive, rule) for part in form[1:]]
        if (form[0] == "or") == positive:
            return list(chain.from_iterable(parts))
        return self._conjoin(parts, rule)

    def _is_connective(self, first: _Form | str) -> bool:
        return isinstance(first, str) and first in self._connectives

    def _conjoin(self, parts: list[list[Body]], rule: _Form) -> list[Body]:
        count = prod(map(len, parts))
        if count > 1:
            # An empty body counts too, or (or (and) (and)) would multiply for free.
            self._room -= sum(
                sum(len(body) or 1 for body in part) * (count // len(part) - 1) for part in parts
            )
            if self._room < 0:
                raise TooLargeError(
                    f"{self._place(rule.offset)}: multiplying out 'or' adds more than the limit of "
                    f"{MAX_ADDED_LITERALS:,} conditions. Give each 'or' a relation of its own."
                )
        return [tuple(chain.from_iterable(choice)) for choice in product(*parts)]

    def _name(self, token: str, offset: int) -> str:
        if not token.isprintable():
            raise self._error(offset, f"{quote(token)} holds an invisible character. Retype it.")
        return sys.intern(token.lower())

    def _position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def _place(self, offset: int) -> str:
        line, column = self._position(offset)
        return f"{self._source}:{line}:{column}"

    def _error(self, offset: int, message: str) -> InputError:
        return InputError(f"{self._place(offset)}: {message}")


def _form(offset: int, *items: str) -> _Form:
    form = _Form(items)
    form.offset = offset
    return form
