"""The wording of prompts: Accord's own, with any that a user's file replaces."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Annotated, Any

from accord.core.errors import InputError, check_choice, quote, suggest
from accord.core.files import StrPath, read_document
from accord.core.validation import Settings, format_version, validate

_PLACEHOLDER = re.compile(r"\{([a-z_]+)\}")
_PERSONAS = "personas."


class _Header(Settings):
    version: Annotated[int, format_version(1)] = 1


class Templates:
    def __init__(self, path: StrPath | None = None) -> None:
        self._texts = dict(_built_in())
        if path is not None:
            for key, text in _flattened(read_document(path), str(path)).items():
                self._check(key, text, str(path))
                self._texts[key] = text

    def __call__(self, key: str, /, **values: object) -> str:
        """In one pass, so that braces in a value stay as they are."""
        return _PLACEHOLDER.sub(lambda match: str(values[match[1]]), self._texts[key]).strip()

    def persona(self, given: str) -> str:
        """A single word names one. Anything longer is itself the persona."""
        if " " in given:
            return given
        named = {key.removeprefix(_PERSONAS): text for key, text in self._texts.items()}
        named = {key: text for key, text in named.items() if key not in self._texts}
        check_choice("persona", given, list(named))
        return named[given]

    def _check(self, key: str, text: str, path: str) -> None:
        if key not in self._texts and not key.startswith(_PERSONAS):
            raise InputError(f"{path}: no template is {quote(key)}. {suggest(key, self._texts)}")
        allowed = _PLACEHOLDER.findall(_built_in().get(key, ""))
        for name in _PLACEHOLDER.findall(text):
            if name not in allowed:
                raise InputError(f"{path}: {key} has no {{{name}}}. {suggest(name, allowed)}")


def built_in_text() -> str:
    return files("accord.language").joinpath("prompts.toml").read_text(encoding="utf-8")


@cache
def _built_in() -> dict[str, str]:
    return _flattened(tomllib.loads(built_in_text()), "prompts.toml")


def _flattened(document: Mapping[str, Any], path: str) -> dict[str, str]:
    validate(_Header, {"version": document.get("version", 1)}, path)
    texts = {}
    for table, entries in document.items():
        if table == "version":
            continue
        if not isinstance(entries, dict):
            raise InputError(f"{path}: put {quote(table)} under a table, such as [structure].")
        for key, text in entries.items():
            if not isinstance(text, str) or (key == "nobody" and not text.strip()):
                raise InputError(f"{path}: {table}.{key} should be text, not {quote(text)}.")
            texts[f"{table}.{key}"] = text
    return texts
