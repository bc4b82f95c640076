"""A trial's metrics and errors, as the store keeps them."""

import json
import math
from collections.abc import Mapping
from typing import Any

from accord.core.errors import InputError
from accord.core.trial import ColumnType


def row_of(metrics: Mapping[str, Any], columns: Mapping[str, ColumnType]) -> list[Any]:
    return [_value(metrics.get(key), key, kind) for key, kind in columns.items()]


def compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def error_line(error: BaseException) -> str:
    kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
    notes = "".join(f" [{note}]" for note in getattr(error, "__notes__", ()))
    return storable(f"{kind}{error}{notes}")[:1000]


def storable(text: str) -> str:
    """Lone surrogates cannot be stored."""
    return text.encode(errors="backslashreplace").decode()


def _value(value: Any, key: str, kind: ColumnType) -> int | float | str | None:
    if value is None or kind == "text":
        return None if value is None else storable(str(value))
    if not math.isfinite(value):
        raise ValueError(f"{key} is {value}, and must be finite.")
    return int(value) if kind == "int" else float(value)
