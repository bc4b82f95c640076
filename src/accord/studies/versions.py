"""How two versions of a trial compare."""

from collections.abc import Collection
from typing import Any

CODE = "your code"
"""A part of a version, with a digest for each of the user's modules."""
SERVERS = "model servers"
"""Another, with the identity of each model's server."""


def differences(old: dict[str, Any], new: dict[str, Any]) -> str:
    """The parts in which they differ, in words."""
    names = []
    for part in _changed(old, new):
        if part == CODE and part in old and part in new:
            names += _changed(old[part], new[part])
        elif part == SERVERS and part not in old:
            names.append("the model, or of how its replies are read")
        elif part == SERVERS:
            models = _changed(old[part], new.get(part, {}))
            names += [
                f"{model} ({'its weights' if model.startswith('hf') else 'its server'})"
                for model in models
            ]
        else:
            names.append(part)
    return ", ".join(names)


def completes(new: dict[str, Any], old: dict[str, Any]) -> bool:
    """Whether the new only adds code or servers, of which the old has no record."""
    return all(part in (CODE, SERVERS) and part not in old for part in _changed(old, new))


def differs_only_in(files: Collection[str], old: dict[str, Any], new: dict[str, Any]) -> bool:
    """Whether they differ, and only by edits to those of the user's files."""
    if _changed(old, new) != [CODE] or CODE not in old or CODE not in new:
        return False
    return all(file in files for file in _changed(old[CODE], new[CODE]))


def _changed(old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    return [part for part in old | new if old.get(part) != new.get(part)]
