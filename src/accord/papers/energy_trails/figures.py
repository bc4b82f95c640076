"""The thesis's conditions and published p-values, and ours by the same names."""

from collections.abc import Sequence
from dataclasses import dataclass

from accord.studies.reporting.formats import p_value
from accord.studies.reporting.measures import MEASURES
from accord.studies.reporting.page import Table
from accord.studies.reporting.summary import Condition, Finding, Pairing

CONDITIONS = {
    f"{boards} boards, {scoring}": f"energy-trails:boards={boards},scoring={scoring}"
    for boards in (2, 4)
    for scoring in ("competitive", "cooperative")
}
PAIRINGS = ("0v0", "0v1", "0v2", "1v1", "1v2", "2v2")
WITH_TOM = PAIRINGS[1:]
LEVEL = 0.05

# Tables A.1-A.4: a row for each condition, and a column for each pairing against 0v0.
# A zero stands for the thesis's "< .001".
PUBLISHED_P = {
    "acceptance": (
        (0, 0.002, 0, 0, 0.012),
        (0, 0, 0, 0.002, 0),
        (0, 0, 0.35, 0.010, 0),
        (0.136, 0.007, 0.313, 1.0, 0),
    ),
    "gain": (
        (0.002, 0.006, 0, 0, 0.005),
        (0.002, 0.127, 0, 0, 0),
        (0, 0, 0.071, 0.002, 0),
        (0.074, 0, 0.226, 0.586, 0),
    ),
    "gain_given_agreement": (
        (0.937, 0.724, 0.212, 0.093, 0.219),
        (0, 0, 0, 0.002, 0.04),
        (0.887, 0.008, 0.047, 0.116, 0.132),
        (0.295, 0, 0.796, 0.026, 0.148),
    ),
    "rounds": (
        (0, 0, 0, 0, 0),
        (0, 0, 0, 0, 0),
        (0, 0, 0, 0, 0),
        (0.187, 0, 0, 0.001, 0),
    ),
}


@dataclass(frozen=True)
class Measured:
    conditions: Sequence[Condition]

    def pairing(self, condition: str, name: str) -> Pairing:
        return self.conditions[list(CONDITIONS).index(condition)].pairings[PAIRINGS.index(name)]

    def finding(self, key: str, condition: str, pairing: str) -> Finding:
        return self.pairing(condition, pairing).measures[key]

    def mean(self, key: str, condition: str, pairing: str) -> float:
        return self.finding(key, condition, pairing).estimate.mean

    def direction(self, key: str, condition: str, pairing: str) -> int:
        """1 if significantly above 0v0, -1 if significantly below it, and 0 otherwise."""
        if not self.finding(key, condition, pairing).p < LEVEL:
            return 0
        return 1 if self.mean(key, condition, pairing) > self.mean(key, condition, "0v0") else -1

    def p_values(self, key: str) -> list[list[tuple[float, float]]]:
        """Published and measured, laid out as in the thesis's table."""
        return [
            [
                (p, self.finding(key, name, pairing).p)
                for pairing, p in zip(WITH_TOM, row, strict=True)
            ]
            for name, row in zip(CONDITIONS, PUBLISHED_P[key], strict=True)
        ]


def significance_tables(measured: Measured) -> list[Table]:
    return [
        Table(
            f"Table A.{number}: {MEASURES[key].title.lower()}",
            "Uncorrected p-values against 0v0: published / measured.",
            ["Condition", *WITH_TOM],
            [
                [name, *(f"{p_value(published)} / {p_value(ours)}" for published, ours in row)]
                for name, row in zip(CONDITIONS, measured.p_values(key), strict=True)
            ],
        )
        for number, key in enumerate(PUBLISHED_P, 1)
    ]
