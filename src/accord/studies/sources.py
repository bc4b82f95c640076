"""The files, code and servers that a trial depends on, so that no change mixes with old results."""

import hashlib
import os
import re
from collections.abc import Container, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from accord.api.names import adviser_of, voice_models
from accord.core.digests import file_digest
from accord.core.errors import InputError
from accord.core.registry import Registry
from accord.core.specs import parse_spec
from accord.language import structures
from accord.language.mind import MindSettings, ModelSettings
from accord.language.structure_specs import levels_of
from accord.language.wrappers.cache import server_in_force
from accord.studies.user_code import user_code
from accord.studies.versions import CODE, SERVERS

_DATA = (".json", ".yaml", ".yml")
_MODEL_NAME = re.compile(r"(?:^|=)((?:hf|hf-int8|openai):[^\s,]+)")


class Sources:
    """What some specs draw on, each given with its registry, and any other `values` they get."""

    def __init__(
        self,
        named: Sequence[tuple[Registry[Any], str]],
        values: Iterable[str] = (),
        *,
        are_nested: bool = False,
    ) -> None:
        """With `are_nested`, a built-in's parameters may themselves be specs."""
        specs = [(registry, parse_spec(text)) for registry, text in named]
        specs += [(r, parse_spec(each)) for r, text in named if (each := adviser_of(text))]
        self._values = [value for _, spec in specs for value in spec.parameters.values()]
        self._values += values
        if are_nested:
            self._values += [part for text in self._values for part in text.split("=")[1:]]
        modules = [name for registry, spec in specs if (name := registry.module_of(spec.name))]
        user_code(modules)  # Before the import too, so that an edit during a slow one shows.
        self.factories = {spec.name: registry.factory(spec.name) for registry, spec in specs}
        self.code = user_code(modules, self._values if modules or are_nested else ())
        minds = [
            spec.parameters
            for _, spec in specs
            if getattr(self.factories[spec.name], "uses_model", False)
        ]
        self.has_notes = any(map(_has_notes, minds))
        """Whether any of them is a structure that writes notes before it answers."""
        given = [_among(mind, ModelSettings.model_fields) for mind in minds]
        given += [{"model": model} for _, text in named for model in voice_models(text)]
        # A user's class can ask a model too.
        texts = [*self._values, *self.code.strings] if modules else []
        given += [{"model": name} for text in texts for name in _MODEL_NAME.findall(text)]
        servers = {model: server_in_force(model) for model in _valid(given)}
        self._servers = {model: server for model, server in sorted(servers.items()) if server}

    def version(self) -> dict[str, Any]:
        parts: dict[str, Any] = {CODE: self.code.digests(), SERVERS: self._servers}
        parts["Accord's structures"] = structures.VERSION * self.has_notes
        return digests(self._values) | {name: part for name, part in parts.items() if part}


def _among(parameters: Mapping[str, str], names: Container[str]) -> dict[str, str]:
    return {key: value for key, value in parameters.items() if key in names}


def _has_notes(parameters: Mapping[str, str]) -> bool:
    with suppress(ValueError):  # The trial's check says what is wrong with it.
        mind = MindSettings.model_validate(_among(parameters, ("structure", "depth", "size")))
        return any(each.kind != "vote" for each in levels_of(mind.structure, mind.depth, mind.size))
    return False


def _valid(models: Iterable[dict[str, str]]) -> set[str]:
    names = set()
    for model in models:
        with suppress(ValueError):  # The trial's check says what is wrong with it.
            names.add(ModelSettings.model_validate(model).route)
    return names


def digests(possible_files: Iterable[str]) -> dict[str, str]:
    return {file: found for file in possible_files if (found := digest(file))}


def digest(path: str) -> str | None:
    """Another program's scenario is several files, whether their folder or one of them is named."""
    # It is asked after every game, and pathlib would take a third of a quick game's time.
    is_xml = path.lower().endswith(".xml")
    is_data = path.lower().endswith(_DATA) and _is_scenario(path, file_digest(path))
    folder = (os.path.dirname(path) or ".") if is_xml or is_data else path or "."  # noqa: PTH120
    try:
        names = sorted(os.listdir(folder))  # noqa: PTH208
    except (OSError, ValueError):
        return file_digest(path)
    found = _digests(folder, (n for n in names if n.lower().endswith(".xml") and not is_data))
    if len(found) < 2 and not is_xml:
        data = _digests(folder, (name for name in names if name.lower().endswith(_DATA)))
        found += [each for each in data if _is_scenario(f"{folder}/{each[0]}", each[1])]
    if 0 < len(found) < 3 and not is_data:  # Too few for a domain and two profiles.
        found += _in_subfolders(folder)
    return _combined(found)


def digest_below(path: str, profiles: str) -> str | None:
    """Of a Genius folder's subfolders, if any of the chosen `profiles` may be in them."""
    folder = Path(path).parent if path.lower().endswith(".xml") else Path(path)
    beside = list(folder.glob("*.[xX][mM][lL]"))
    known = {*map(str, range(len(beside) - 1)), *(n for f in beside for n in (f.name, f.stem))}
    if not beside or known.issuperset(map(str.strip, profiles.split("+"))):
        return None
    return _combined(_in_subfolders(str(folder)))


def _digests(folder: str, names: Iterable[str]) -> list[tuple[str, str | None]]:
    return [(name, file_digest(f"{folder}/{name}")) for name in names]


def _in_subfolders(folder: str) -> list[tuple[str, str | None]]:
    from accord.domains.issues.genius.folders import subfolder_files

    with suppress(InputError):  # Loading it says what is wrong.
        files = subfolder_files(Path(folder))
        return _digests(folder, (file.relative_to(folder).as_posix() for file in files))
    return []


def _combined(found: list[tuple[str, str | None]]) -> str | None:
    return hashlib.sha256(repr(found).encode()).hexdigest()[:16] if found else None


@cache
def _is_scenario(file: str, content: str | None) -> bool:
    """Whether it is GeniusWeb's or NegMAS's, and not a study or a report that lies beside them."""
    from accord.domains.issues.formats import format_of

    return content is not None and format_of(Path(file)) is not None
