"""Which negotiator plays which kind of domain, worked out from what each needs and offers."""

from dataclasses import dataclass
from typing import Any

from accord.agents.negmas import AnyNegmasSeat
from accord.api.names import NEGOTIATORS
from accord.api.playing import refusal
from accord.conformance.kinds import KINDS
from accord.core.negotiator import Negotiator


@dataclass(frozen=True)
class Grid:
    """The matrix as it is shown: `yes`, or `no` and the number of a reason."""

    header: list[str]
    rows: list[list[str]]
    reasons: list[str]
    groups: dict[str, list[str]]
    """The negotiators of each column that stands for several."""


def matrix() -> dict[str, Any]:
    """As JSON values. It plays no game and needs no extra."""
    negotiators: dict[str, Negotiator | type[Negotiator]] = {
        **{name: NEGOTIATORS.build(name) for name in NEGOTIATORS.built_in},
        "negmas": AnyNegmasSeat,
    }
    cells = []
    for kind in KINDS:
        domain = kind.load()
        for name, negotiator in negotiators.items():
            reason = refusal(negotiator, domain)
            cells.append(
                {"domain": kind.name, "negotiator": name, "plays": not reason, "reason": reason}
            )
    # Those that only sit in societies have no place in a table of domains.
    playing = {cell["negotiator"] for cell in cells if cell["plays"]}
    return {
        "negotiators": [name for name in negotiators if name in playing],
        "domains": [{"name": kind.name, "example": kind.example} for kind in KINDS],
        "cells": [cell for cell in cells if cell["negotiator"] in playing],
    }


def grid(found: dict[str, Any]) -> Grid:
    """Negotiators of one module share a column if they play the same kinds."""
    kinds = [kind["name"] for kind in found["domains"]]
    reason = {(cell["negotiator"], cell["domain"]): cell["reason"] for cell in found["cells"]}
    alike: dict[Any, list[str]] = {}
    for name in found["negotiators"]:
        module = NEGOTIATORS.built_in.get(name, name).partition(":")[0]
        alike.setdefault((module, *(reason[name, kind] for kind in kinds)), []).append(name)
    columns = {names[-1]: names for names in alike.values()}
    numbers: dict[str, int] = {}

    def mark(why: str | None) -> str:
        return f"no {numbers.setdefault(why, len(numbers) + 1)}" if why else "yes"

    rows = [[kind, *(mark(reason[name, kind]) for name in columns)] for kind in kinds]
    return Grid(
        ["Domain", *columns],
        rows,
        [f"{number}. {why[0].upper()}{why[1:]}." for why, number in numbers.items()],
        {column: names for column, names in columns.items() if len(names) > 1},
    )
