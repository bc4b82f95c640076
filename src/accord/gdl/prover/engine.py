"""Proves questions about one state at a time, from the top down, and tables every answer."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from functools import partial
from typing import Any

from accord.gdl.game import RulesError
from accord.gdl.prover import codegen
from accord.gdl.prover.fixpoint import Agenda, Sequel, Table
from accord.gdl.prover.patterns import Question
from accord.gdl.prover.program import Lifetime, Program
from accord.gdl.rules import Description, Term, is_variable, kif, relation

MAX_STEPS = 15_000_000
"""For one question. A step is about one fact looked at."""
MAX_ANSWERS = 3_000_000
"""In the tables at one time."""

_MAX_DEPTH = 100
_TANK = 50_000
"""The steps between two looks at the limits."""
MAX_TERM_DEPTH = 200
MAX_TERM_SYMBOLS = 2_000


class Terms(dict[Term, Term]):
    """Maps a term to its one kept copy. A new term is measured on the way in."""

    def __init__(self, source: str, charge: Callable[[int], None]) -> None:
        super().__init__()
        self._source, self._charge = source, charge

    def __missing__(self, term: Term) -> Term:
        level, depth, symbols = [term], 0, 0
        while level:
            level = [part for whole in level if type(whole) is tuple for part in whole]
            symbols += len(level)
            depth += bool(level)
            if depth > MAX_TERM_DEPTH or symbols > MAX_TERM_SYMBOLS:
                raise RulesError(
                    f"{self._source}: the term ({kif(term[0])} ...) grows without bound, past the "
                    f"limit of {MAX_TERM_DEPTH} levels or {MAX_TERM_SYMBOLS:,} symbols. "
                    "Count with a finite table of facts, such as (succ 1 2)."
                )
        self._charge(symbols)  # Or large terms would take minutes to reach the limit of steps.
        self[term] = term
        return term


class _TooDeepError(Exception):
    """Carries a question to be proved first, from the foot of the stack."""


class Engine:
    def __init__(self, description: Description) -> None:
        self.program = Program(description)
        self._source = description.source
        self._numbers: dict[Term, int] = {}
        self._patterns: list[Term] = []
        self._constants: dict[Term, str] = {}
        self._tables: list[Table] = []
        self._tables_by_lifetime: list[list[Table]] = [[] for _ in Lifetime]
        self._stored = [0 for _ in Lifetime]
        self._terms = Terms(description.source, partial(self._charge, answers=0))
        self._steps = 0
        self._step_limit = MAX_STEPS
        self._asked = ""
        self._names: dict[str, Any] = {
            "__builtins__": {"len": len, "set": set, "str": str, "tuple": tuple, "type": type},
            "MAX_DEPTH": _MAX_DEPTH,
            "TooDeep": _TooDeepError,
            "facts": lambda name: self.program.facts.get(name, ()),
            "fuel": _TANK,
            "refuel": lambda answers: self._refuel(len(answers)),
            "stored": self._stored,
            "terms": self._terms,
        }
        self.set_state(())

    @property
    def steps(self) -> int:
        """All the work so far."""
        return self._steps + _TANK - int(self._names["fuel"])

    def set_state(self, facts: Collection[Term]) -> None:
        by_name: dict[Term, list[Term]] = {}
        for fact in facts:
            by_name.setdefault(fact[0], []).append(fact)
        self._names.update(state=frozenset(facts), by_name=by_name)
        self._forget(Lifetime.STATE)
        self.set_moves(())

    def set_moves(self, moves: Iterable[tuple[Term, Term]]) -> None:
        self._names["moves"] = [("does", role, move) for role, move in moves]
        self._forget(Lifetime.MOVE)

    def ask(self, pattern: Term, key: Hashable = ()) -> Collection[Any]:
        """The answers, in no fixed order."""
        if self._stored[Lifetime.GAME] + len(self._terms) > MAX_ANSWERS // 2:
            self._forget(Lifetime.GAME)
            self._terms.clear()
        self._asked, self._step_limit = relation(pattern), self.steps + MAX_STEPS
        number = self.number(pattern)
        table = self._tables[number]
        if not self.program.is_derived(self._asked):
            table = self._index(number)
        elif key not in table:
            self._prove(number, key)
        answers: Collection[Any] = table.get(key, ())
        return answers

    def constant(self, term: Term) -> str:
        if term not in self._constants:
            self._constants[term] = f"c{len(self._constants)}"
            self._names[self._constants[term]] = term
        return self._constants[term]

    def number(self, pattern: Term) -> int:
        """Code is written on first use, when the state at hand can guide the plan."""
        if pattern in self._numbers:
            return self._numbers[pattern]
        number = self._numbers[pattern] = len(self._patterns)
        self._patterns.append(pattern)
        table: Table = {}
        self._tables.append(table)
        self._tables_by_lifetime[self.program.lifetime(relation(pattern))].append(table)
        recursive = self.program.graph.is_recursive(relation(pattern))
        self._names[f"table{number}"] = table
        self._names[f"prove{number}"] = partial(
            self._prove_in_cycle if recursive else self._compile_and_call, number
        )
        return number

    def count_answers(self, question: Question) -> float:
        table = self._index(self.number(question.pattern))
        given: Sequence[Term] = question.given
        if any(map(is_variable, given)):
            return sum(map(len, table.values())) / max(len(table) - 1, 1)
        return len(table.get(given[0] if len(given) == 1 else tuple(given), ()))

    def _index(self, number: int) -> Table:
        return self._tables[number] or self._names[f"prove{number}"]()

    def _prove(self, number: int, key: Hashable) -> None:
        # A proof that runs too deep starts again, once the question it stopped at is tabled.
        pending = [(number, key)]
        while pending:
            number, key = pending[-1]
            try:
                self._names[f"prove{number}"](key, 0)
                pending.pop()
            except _TooDeepError as deeper:
                pending.append(deeper.args)
                self._charge(10 * _MAX_DEPTH, 0)

    def _prove_in_cycle(self, number: int, key: Hashable, depth: int) -> Any:
        if depth > _MAX_DEPTH:
            raise _TooDeepError(number, key)
        agenda = Agenda(self._tables, self._starter)
        agenda.goal(number, key)
        agenda.run(depth + 4, self._charge)
        self._stored[self.program.lifetime(relation(self._patterns[number]))] += agenda.size // 2
        return self._tables[number][key]

    def _starter(self, number: int) -> Sequel:
        name = f"start{number}"
        if name not in self._names:
            self._compile(number)
        start: Sequel = self._names[name]
        return start

    def _compile_and_call(self, number: int, *values: Any) -> Any:
        self._compile(number)
        return self._names[f"prove{number}"](*values)

    def _compile(self, number: int) -> None:
        pattern = self._patterns[number]
        derived = self.program.is_derived(relation(pattern))
        source = (codegen.procedure_source if derived else codegen.index_source)(pattern, self)
        exec(compile(source, "<gdl prover>", "exec"), self._names)
        self._charge(len(source), 0)

    def _forget(self, lifetime: Lifetime) -> None:
        for table in self._tables_by_lifetime[lifetime]:
            table.clear()
        self._stored[lifetime] = 0

    def _charge(self, steps: int, answers: int) -> None:
        self._names["fuel"] -= steps
        if self._names["fuel"] < 0 or answers > MAX_ANSWERS:
            self._refuel(answers)

    def _refuel(self, answers: int) -> None:
        self._steps = self.steps
        self._names["fuel"] = _TANK
        if sum(self._stored) + len(self._terms) + answers > MAX_ANSWERS:
            limit = f"{MAX_ANSWERS:,} facts"
        elif self._steps > self._step_limit:
            limit = f"{MAX_STEPS:,} steps"
        else:
            return
        for lifetime in Lifetime:
            self._forget(lifetime)
        self._terms.clear()
        raise RulesError(
            f"{self._source}: proving '{self._asked}' in one state takes more than the limit of "
            f"{limit}. The facts grow without bound, or a rule combines too many values. "
            "Give its variables fewer values, or split it into smaller rules."
        )
