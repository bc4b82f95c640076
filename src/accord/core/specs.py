"""Spec strings: `name` or `name:key=value,...`, the same in Python, commands and files."""

import re
from dataclasses import dataclass

from accord.core.errors import InputError, quote

# A comma ends a value only before the next `key=`, so that a path may hold commas.
_NEXT_PARAMETER = re.compile(r",(?=\s*[A-Za-z_][\w-]*\s*=)")


@dataclass(frozen=True)
class Spec:
    name: str
    parameters: dict[str, str]


def _parse_parameters(text: str, spec: str) -> dict[str, str]:
    parameters: dict[str, str] = {}
    for item in _NEXT_PARAMETER.split(text.strip().rstrip(",")) if text.strip() else ():
        key, equals, value = (part.strip() for part in item.partition("="))
        if not (key and equals and value):
            raise InputError(f"{quote(spec)}: {quote(item)} is not of the form key=value.")
        key = key.replace("-", "_")
        if key in parameters:
            raise InputError(f"{quote(spec)}: {key} is given twice. Keep one.")
        parameters[key] = value
    return parameters


def name_of(text: str) -> str:
    """As a built-in is looked up. The rest of the spec is not checked."""
    return text.partition(":")[0].strip().lower()


def parse_spec(spec: str) -> Spec:
    """Split a spec. The name of a user's class, `package.module:Class`, keeps its colon."""
    name, _, rest = (part.strip() for part in spec.partition(":"))
    attribute, _, after = rest.partition(":")
    if attribute.isidentifier():
        name, rest = f"{name}:{attribute}", after
    if not name:
        raise InputError(f"{quote(spec)} has no name. Write name or name:key=value,...")
    return Spec(name, _parse_parameters(rest, spec))
