"""Grounds a game's rules with clingo, in a worker that is stopped at the budget."""

import json
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing
from typing import IO, NamedTuple

from accord.core.workers import Worker
from accord.gdl.circuit import clingo_worker
from accord.gdl.circuit.asp import Translation
from accord.gdl.circuit.budget import PATIENCE, Budget, OverBudgetError
from accord.gdl.rules import Rule

Atom = bytes
"""clingo's number for a ground atom. It stays text, since most atoms are only ever looked up."""

FACT = b"0"
"""An atom that always holds. clingo numbers its own from 1."""


class Ground(NamedTuple):
    bodies: dict[Atom, list[bytes]]
    """Each body is a list of atoms with spaces between, and a minus sign on the negated ones."""
    atoms: dict[str, Atom]
    """The atoms of GDL's keywords, by their KIF."""


def ground(rules: Iterable[Rule], budget: Budget) -> Ground:
    translation = Translation(rules)
    bodies: defaultdict[Atom, list[bytes]] = defaultdict(list, {FACT: [b""]})
    atoms = {}
    # The format is aspif. A rule is "1 CHOICE 1 HEAD 0 LENGTH BODY", and the name of an atom is
    # "4 LENGTH SYMBOL 1 ATOM", or "4 LENGTH SYMBOL 0" for a fact.
    for chunk in _run_clingo(translation.program, budget):
        budget.check_time()
        for line in chunk.splitlines():
            if line.startswith(b"1 0 1 "):
                fields = line.split(b" ", 6)
                bodies[fields[3]].append(fields[6] if len(fields) > 6 else b"")
            elif line.startswith(b"4 "):
                fields = line.split()
                atoms[translation.kif(fields[2].decode())] = fields[-1]
    return Ground(dict(bodies), atoms)


def _run_clingo(program: str, budget: Budget) -> list[bytes]:
    """The ground program, in chunks of whole lines."""
    limits = (budget.seconds, budget.seconds * PATIENCE, int(budget.megabytes))
    try:
        with tempfile.TemporaryFile() as errors:
            with closing(Worker(clingo_worker.__name__, errors=errors)) as worker:
                worker.send(json.dumps(limits, default=float).encode())
                worker.send(program.encode())
                chunks = _read(worker.output, budget)
                status = worker.process.wait()
            errors.seek(0)
            message = errors.read(10_000).decode(errors="replace").strip()
    except OSError as error:
        raise OverBudgetError(f"The grounder could not be started: {error}.") from error
    if status == clingo_worker.OUT_OF_TIME:
        raise budget.out_of_time()
    if status == clingo_worker.OUT_OF_MEMORY or "bad_alloc" in message or "MemoryError" in message:
        raise budget.out_of_memory()
    if status != 0:
        raise OverBudgetError(f"The grounder failed with status {status}: {message[:300]!r}.")
    budget.charge(float(message.split()[-1]))
    return chunks


def _read(output: IO[bytes], budget: Budget) -> list[bytes]:
    chunks: list[bytes] = []
    room = int(budget.most_bytes)
    while chunk := output.read(min(room + 1, 1 << 18)):
        chunks.append(chunk + output.readline(room + 1 - len(chunk)))
        room -= len(chunks[-1])
        if room < 0:
            raise budget.too_many_rules(sum(chunk.count(b"\n") for chunk in chunks))
    return chunks
