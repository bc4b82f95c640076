"""What order 0 learns across games: how often each type of offer was accepted."""

import json
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from accord.core.arrays import Floats
from accord.core.files import StrPath, check_replaceable, read_document, write_text
from accord.core.splits import Hand, Splits
from accord.core.validation import Settings, format_version, validate

_VERSION = 1
UNSEEN = 5.0
"""Where both counts start, so an unseen type of offer is believed to be accepted."""

_Counts = Annotated[list[list[Annotated[float, Field(ge=0)]]], Field(min_length=1)]


class _Table(Settings):
    accepted: _Counts
    total: _Counts

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(self.accepted) != len(self.total) or any(
            len(row) != len(self.total[0]) for row in self.accepted + self.total
        ):
            raise ValueError("accepted and total must be rectangular tables of the same shape")
        accepted, total = np.array(self.accepted), np.array(self.total)
        for given, got in np.argwhere((total <= 0) | (accepted > total)):
            raise ValueError(
                f"total[{given}][{got}] must be above 0 and at least as large as accepted"
            )
        return self


class AcceptancePrior(_Table):
    """A stored table for the agent's own offers, and optionally another for its partner's."""

    version: Annotated[int, format_version(_VERSION)] = _VERSION
    partner: _Table | None = None


def read_prior(path: StrPath) -> AcceptancePrior:
    return validate(AcceptancePrior, read_document(path), str(path))


class Experience:
    """Counts by type of offer: (chips given, chips got), measured from the starting hand."""

    def __init__(self, table: _Table | None = None) -> None:
        counts = [table.accepted, table.total] if table else [[[UNSEEN]], [[UNSEEN]]]
        self._counts: Floats = np.array(counts, dtype=np.float64)

    def acceptance(self, splits: Splits, start: Hand) -> Floats:
        """The believed chance that each offer is accepted, by the code of the hand kept."""
        change = splits.hands - np.array(start)[:, None]
        got = np.maximum(change, 0).sum(axis=0)
        given = got - change.sum(axis=0)
        self._grow(int(given.max()), int(got.max()))
        accepted, total = self._counts
        rates: Floats = (accepted / total)[given, got]
        return rates

    def count(self, start: Hand, hand: Hand, *, accepted: int, total: int) -> None:
        changes = [has - had for has, had in zip(hand, start, strict=True)]
        got = sum(change for change in changes if change > 0)
        self._counts[:, got - sum(changes), got] += (accepted, total)

    def to_dict(self) -> dict[str, list[list[float]]]:
        accepted, total = self._counts.tolist()
        return {"accepted": accepted, "total": total}

    def _grow(self, given: int, got: int) -> None:
        _, rows, columns = self._counts.shape
        if given >= rows or got >= columns:
            grown = np.full((2, max(rows, given + 1), max(columns, got + 1)), UNSEEN)
            grown[:, :rows, :columns] = self._counts
            self._counts = grown


def write_prior(path: StrPath, own: Experience, partner: Experience) -> None:
    check_replaceable(path, "a prior for tom", _is_prior)
    document = {"version": _VERSION, **own.to_dict(), "partner": partner.to_dict()}
    write_text(path, json.dumps(document) + "\n")


def _is_prior(path: StrPath) -> bool:
    return {"accepted", "total"} <= read_document(path).keys()
