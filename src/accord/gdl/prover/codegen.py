"""Writes the Python function that answers one pattern's questions.

No text from a description reaches the code: constants, variables and patterns are all numbered.
For pattern n, `table{n}` maps keys to answers, and `prove{n}` fills it. The other free names are
supplied by `Engine`.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import count as counter
from typing import Protocol

from accord.gdl.prover.patterns import GIVEN, IGNORED, WANTED, Question, count, is_all_given
from accord.gdl.prover.planning import Step, plan
from accord.gdl.prover.program import Program
from accord.gdl.rules import Rule, Term, arguments, is_variable, relation, variables

_MAX_LOOPS = 12
"""In one function. Python refuses more than 20 nested blocks."""


class Linker(Protocol):
    program: Program

    def constant(self, term: Term) -> str:
        """The name under which the code finds a ground term."""

    def number(self, pattern: Term) -> int: ...

    def count_answers(self, question: Question) -> float:
        """About how many answers a question to a stored relation has."""


def index_source(pattern: Term, linker: Linker) -> str:
    """For a stored relation: `prove{n}()` indexes all its facts at once, and returns the table."""
    number, name = linker.number(pattern), relation(pattern)
    scope = _Scope(linker)
    function = _Function(f"prove{number}()")
    if name == "true":
        shape, facts = pattern[1], "state"
        if isinstance(shape, tuple):
            facts = f"by_name.get({linker.constant(shape[0])}, ())"
    else:
        shape, facts = pattern, "moves" if name == "does" else f"facts({linker.constant(name)})"
    function.line(f"rows = {facts}")
    function.line(f"table = table{number}")
    function.charge("len(rows)", "()")
    function.loop("for fact in rows:")
    slots: dict[str, list[str]] = {GIVEN: [], WANTED: [], IGNORED: []}
    scope.take_apart(function, shape, "fact", _filing_in(slots))
    answer = _packed(slots[WANTED])
    function.line(f"key = {_packed(slots[GIVEN])}")
    function.line(f"if key in table: table[key].add({answer})")
    function.line(f"else: table[key] = {{{answer}}}")
    function.leave()
    # An index that was built must not look empty.
    function.line("table[None] = ()")
    function.line(f"stored[{linker.program.lifetime(name):d}] += len(rows)")
    function.line("return table")
    return function.source()


def procedure_source(pattern: Term, linker: Linker) -> str:
    """For a derived relation: `prove{n}(key, depth)` returns the answers and tables them.

    If the relation is recursive this is `start{n}(goal, depth)` instead, which `fixpoint` drives.
    """
    number, name = linker.number(pattern), relation(pattern)
    recursive = linker.program.graph.is_recursive(name)
    if recursive:
        function = _Function(f"start{number}(goal, depth)")
        function.line("key, out = goal.key, goal.answers")
    else:
        function = _Function(f"prove{number}(key, depth)")
        function.line(f"if depth > MAX_DEPTH: raise TooDeep({number}, key)")
        function.line("depth += 1")
        function.line("out = set()")
    inputs = [f"given{index}" for index in range(count(pattern, GIVEN))]
    if inputs:
        function.line(f"{_packed(inputs)} = key")
    rules = linker.program.rules[name]
    function.charge(str(len(rules)), "out")
    functions = [function]
    for index, rule in enumerate(rules):
        writer = _RuleWriter(rule, pattern, linker, f"rest{number}_{index}", functions, recursive)
        writer.write(function, inputs)
    if not recursive:
        function.line(f"stored[{linker.program.lifetime(name):d}] += len(out) + 2")
        function.line(f"table{number}[key] = out = tuple(out)")
        function.line("return out")
    return "\n".join(function.source() for function in functions)


class _Function:
    def __init__(self, signature: str, failure: str = "return") -> None:
        self._lines = [f"def {signature}:", " global fuel"]
        self._failures = [failure]

    @property
    def loops(self) -> int:
        return len(self._failures) - 1

    def line(self, text: str) -> None:
        self._lines.append(" " * len(self._failures) + text)

    def fail_if(self, condition: str) -> None:
        self.line(f"if {condition}: {self._failures[-1]}")

    def loop(self, header: str, failure: str = "continue") -> None:
        self.line(header)
        self._failures.append(failure)

    def leave(self, loops: int = 0) -> None:
        del self._failures[loops + 1 :]

    def charge(self, amount: str, answers: str) -> None:
        self.line(f"if (fuel := fuel - {amount}) < 0: refuel({answers})")

    def source(self) -> str:
        return "\n".join(self._lines)


class _Scope:
    """The Python names of the variables that are bound so far."""

    def __init__(self, linker: Linker) -> None:
        self._linker = linker
        self._fresh = counter()
        self.names: dict[str, str] = {}

    def fresh(self) -> str:
        return f"v{next(self._fresh)}"

    def value(self, term: Term) -> str:
        if not variables(term):
            return self._linker.constant(term)
        if isinstance(term, str):
            return self.names[term]
        return f"({', '.join(map(self.value, term))},)"

    def kept(self, term: Term) -> str:
        """A value that outlives the rule, so that a new term must be checked for size."""
        is_new = isinstance(term, tuple) and variables(term)
        return f"terms[{self.value(term)}]" if is_new else self.value(term)

    def bind(self, function: _Function, name: str, value: str) -> None:
        if self.names.setdefault(name, value) != value:
            function.fail_if(f"{self.names[name]} != {value}")

    def take_apart(
        self, function: _Function, term: Term, value: str, found: Callable[[str, str], None]
    ) -> None:
        """Match a value against the term, and report each variable with the part it stands for."""
        if not variables(term):
            function.fail_if(f"{value} != {self._linker.constant(term)}")
        elif isinstance(term, str):
            found(term, value)
        else:
            # Functions keep one arity, so the name settles the length.
            name = self._linker.constant(term[0])
            function.fail_if(f"type({value}) is str or {value}[0] != {name}")
            parts = [self.fresh() for _ in term[1:]]
            function.line(f"_, {', '.join(parts)} = {value}")
            for part, argument in zip(parts, term[1:], strict=True):
                self.take_apart(function, argument, part, found)


class _RuleWriter:
    def __init__(
        self,
        rule: Rule,
        pattern: Term,
        linker: Linker,
        prefix: str,
        functions: list[_Function],
        recursive: bool,
    ) -> None:
        self._rule, self._pattern, self._linker = rule, pattern, linker
        self._prefix, self._functions, self._recursive = prefix, functions, recursive
        self._scope = _Scope(linker)
        self._results: list[tuple[Term, Term, list[str]]] = []
        """What to do once the body holds: a part of the head, its pattern and its given values."""

    def write(self, function: _Function, inputs: list[str]) -> None:
        pairs = list(_aligned(self._rule.head, self._pattern))
        if any(not isinstance(slot, str) and not is_variable(term) for term, slot in pairs):
            return
        # One answer is all there can be when nothing is wanted.
        function.loop("while True:" if count(self._pattern, WANTED) else "while not out:", "break")
        remaining = iter(inputs)
        for term, slot in pairs:
            given = [next(remaining) for _ in range(count(slot, GIVEN))]
            self._match_head(function, term, slot, given)
        program = self._linker.program
        steps = plan(self._rule, self._scope.names, program, self._linker.count_answers)
        self._write_steps(function, steps)
        function.leave(1)
        function.line("break")
        function.leave()

    def _match_head(self, function: _Function, term: Term, slot: Term, given: list[str]) -> None:
        scope = self._scope
        # Passing a new term down a recursion could make ever larger questions.
        if slot == GIVEN or (is_all_given(slot) and not self._recursive):
            value = given[0]
            if slot != GIVEN:
                value = scope.fresh()
                function.line(f"{value} = terms[{self._assembled(slot, given[::-1])}]")
            scope.take_apart(
                function, term, value, lambda name, part: scope.bind(function, name, part)
            )
        elif slot != IGNORED:
            self._results.append((term, slot, given))

    def _assembled(self, slot: Term, stack: list[str]) -> str:
        if slot == GIVEN:
            return stack.pop()
        parts = (self._assembled(part, stack) for part in slot[1:])
        return f"({self._linker.constant(slot[0])}, {', '.join(parts)})"

    def _write_steps(self, function: _Function, steps: Sequence[Step]) -> None:
        needed = {name for term, _, _ in self._results for name in variables(term)}
        for index, step in enumerate(steps):
            rest = steps[index:]
            if self._is_recursive_call(step):
                function = self._wait_for(function, step)
                continue
            if step.question.wanted:
                if needed <= self._scope.names.keys() and not any(
                    map(self._is_recursive_call, rest)
                ):
                    self._write_search(function, rest)
                    break
                if function.loops >= _MAX_LOOPS:
                    name, values, sequel = self._sequel()
                    function.line(f"{name}({values}, depth + 1)")
                    function = sequel
            self._write_step(function, step)
        self._write_answer(function)

    def _write_search(self, function: _Function, steps: Sequence[Step]) -> None:
        """These steps add nothing to the answer, so the first way to satisfy them is enough."""
        name, values, search = self._sequel()
        function.fail_if(f"not {name}({values}, depth + 1)")
        for step in steps:
            if search.loops >= _MAX_LOOPS:
                name, values, sequel = self._sequel()
                search.line(f"if {name}({values}, depth + 1): return True")
                search = sequel
            self._write_step(search, step)
        search.line("return True")

    def _sequel(self, *received: str) -> tuple[str, str, _Function]:
        """A further function for this rule: its name, the values to pass it, and itself."""
        given = (value for _, _, values in self._results for value in values)
        carried = ["goal", "out"] if self._recursive else ["out"]
        values = ", ".join(dict.fromkeys([*carried, *given, *self._scope.names.values()]))
        name = f"{self._prefix}_{len(self._functions)}"
        function = _Function(f"{name}({', '.join([values, *received])}, depth)")
        self._functions.append(function)
        return name, values, function

    def _is_recursive_call(self, step: Step) -> bool:
        head, name = relation(self._rule.head), relation(step.literal.atom)
        return self._recursive and self._linker.program.graph.in_cycle(head, name)

    def _wait_for(self, function: _Function, step: Step) -> _Function:
        """The rest of the rule becomes a function, which is called with each answer in time."""
        name, values, sequel = self._sequel("answer")
        number = self._linker.number(step.question.pattern)
        function.line(f"goal.ask({number}, {self._key(step)}, {name}, ({values}))")
        parts = [self._scope.fresh() for _ in step.question.wanted]
        if parts:
            sequel.line(f"{_packed(parts)} = answer")
        for variable, part in zip(step.question.wanted, parts, strict=True):
            self._scope.bind(sequel, variable, part)
        return sequel

    def _write_step(self, function: _Function, step: Step) -> None:
        found = self._lookup(step)
        if not step.question.wanted:
            function.fail_if(f"not ({found})" if step.literal.positive else found)
            return
        parts = [self._scope.fresh() for _ in step.question.wanted]
        function.line(f"rows = {found}")
        function.charge("len(rows)", "out")
        function.loop(f"for {_packed(parts)} in rows:")
        for variable, part in zip(step.question.wanted, parts, strict=True):
            self._scope.bind(function, variable, part)

    def _lookup(self, step: Step) -> str:
        """An expression for the step's answers, or for whether it has any."""
        atom, pattern = step.literal.atom, step.question.pattern
        name = relation(atom)
        if name == "distinct":
            return f"{self._scope.value(atom[1])} != {self._scope.value(atom[2])}"
        if name == "true" and is_all_given(pattern):
            return f"{self._scope.value(atom[1])} in state"
        number, key = self._linker.number(pattern), self._key(step)
        if not self._linker.program.is_derived(name):
            return f"(table{number} or prove{number}()).get({key}, ())"
        known = f"(known := table{number}.get(asked := {key}))"
        return f"(known if {known} is not None else prove{number}(asked, depth))"

    def _key(self, step: Step) -> str:
        return _packed([self._scope.value(term) for term in step.question.given])

    def _write_answer(self, function: _Function) -> None:
        wanted: list[str] = []
        for term, slot, given in self._results:
            if slot == WANTED:
                wanted.append(self._scope.kept(term))
                continue
            parts: dict[str, list[str]] = {GIVEN: [], WANTED: wanted, IGNORED: []}
            self._scope.take_apart(function, slot, self._scope.value(term), _filing_in(parts))
            for part, value in zip(parts[GIVEN], given, strict=True):
                function.fail_if(f"{part} != {value}")
        function.line(f"{'goal' if self._recursive else 'out'}.add({_packed(wanted)})")


def _filing_in(parts: dict[str, list[str]]) -> Callable[[str, str], None]:
    return lambda slot, value: parts[slot].append(value)


def _aligned(term: Term, slot: Term) -> Iterable[tuple[Term, Term]]:
    """A head and a pattern side by side, as far down as they have the same functions."""
    if isinstance(term, str) and term == slot and not is_variable(term):
        return
    if isinstance(term, tuple) and isinstance(slot, tuple) and term[0] == slot[0]:
        for pair in zip(arguments(term), arguments(slot), strict=True):
            yield from _aligned(*pair)
    else:
        yield term, slot


def _packed(values: Sequence[str]) -> str:
    return values[0] if len(values) == 1 else f"({', '.join(values)})"
