"""The `casino` domain: CaSiNo's game, with priorities that are given, drawn or read from a file."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import permutations
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from accord.core.errors import InputError, quote
from accord.core.files import StrPath, read_text
from accord.core.seeds import generator
from accord.dialogue.data.casino import casino_orders, read_casino_orders
from accord.domains.issues.campsite import ITEMS, Order, campsite, order_name
from accord.domains.issues.domain import IssueDomain

_ORDERS = tuple(permutations(ITEMS))
_MARK = "participant_info"
_MOST_BYTES_SEARCHED = 20_000_000
"""Several times the whole corpus."""


def casino(
    first: Annotated[
        str | None,
        Field(description="Seat 0's needs, greatest first: food+water+firewood (default: drawn)"),
    ] = None,
    second: Annotated[str | None, Field(description="Seat 1's needs, likewise")] = None,
    file: Annotated[
        str | None, Field(description="One of CaSiNo's JSON files, to take both from")
    ] = None,
    dialogue: Annotated[
        int | None, Field(ge=0, description="A position in that file, from 0 (default: drawn)")
    ] = None,
    seed: int = 0,
) -> IssueDomain:
    """CaSiNo: two campers share out three packages each of food, water and firewood."""
    rng = generator(seed, "casino")
    if file is None:
        if dialogue is not None:
            raise InputError(f"casino: name the file too: casino:file=PATH,dialogue={dialogue}")
        drawn = [_ORDERS[number] for number in rng.integers(len(_ORDERS), size=2)]
        return campsite(_order("first", first) or drawn[0], _order("second", second) or drawn[1])
    if first or second:
        raise InputError("casino: a file gives both campers' needs. Leave out first and second.")
    scenarios = _scenarios(file)
    if dialogue is not None and dialogue >= len(scenarios):
        raise InputError(
            f"{file}: there is no dialogue {dialogue}. Give a position in the file, from 0 to "
            f"{len(scenarios) - 1}, and not a dialogue_id."
        )
    return campsite(*scenarios[int(rng.integers(len(scenarios))) if dialogue is None else dialogue])


def casino_record(record: Mapping[str, Any]) -> IssueDomain | None:
    """The scenario, if this is a record of CaSiNo."""
    return campsite(*casino_orders(dict(record), "scenario")) if _MARK in record else None


def casino_file(path: StrPath) -> IssueDomain | None:
    """The scenario, if this is a file of CaSiNo. A path must not stand for one of many."""
    try:
        if not (Path(path).is_file() and f'"{_MARK}"' in read_text(path, _MOST_BYTES_SEARCHED)):
            return None
    except (InputError, OSError):
        return None
    scenarios = _scenarios(str(path))
    if len(scenarios) > 1:
        raise InputError(
            f"{path}: it holds {len(scenarios):,} of CaSiNo's scenarios. Choose one, from 0 to "
            f"{len(scenarios) - 1}, or leave dialogue out to let the seed choose: "
            f"casino:file={path},dialogue=0"
        ) from None
    return campsite(*scenarios[0])


def _order(key: str, text: str | None) -> Order | None:
    if text is None:
        return None
    order = tuple(word.capitalize() for word in re.split(r"[\s+>,-]+", text))
    if order not in _ORDERS:
        raise InputError(
            f"casino: {key}: name each item once, the most needed first, as in "
            f"{key}={order_name(ITEMS)}, not {quote(text)}."
        )
    return order


def _scenarios(file: str) -> list[tuple[Order, Order]]:
    """A study loads a scenario for every game, so the file is read again only if it changed."""
    try:
        status = Path(file).stat()
    except OSError:
        return read_casino_orders(file)
    return _read(file, status.st_ino, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=4)
def _read(file: str, *state: int) -> list[tuple[Order, Order]]:
    return read_casino_orders(file)
