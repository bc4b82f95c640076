"""Reading the deal that a model wrote as JSON."""

import json
from typing import Any

from accord.core.events import to_json
from accord.language.choices import json_values


def deals_in(text: str) -> list[Any]:
    return list(map(_unwrapped, json_values(text)))


def as_json(deal: Any) -> str:
    return json.dumps(to_json(deal), ensure_ascii=False)


def _unwrapped(value: Any) -> Any:
    if isinstance(value, dict) and list(value) in (["deal"], ["offer"]):
        (inner,) = value.values()
        return inner if isinstance(inner, dict | list) else value
    return value
