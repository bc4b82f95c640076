"""The files of a user's code: a module that a spec names, and all of theirs that it imports.

They are found by reading the source, so an import counts even if no game has reached it yet.
"""

import ast
import re
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from importlib.machinery import ModuleSpec
from importlib.util import resolve_name
from pathlib import Path

from accord.core import user_modules
from accord.core.digests import file_digest

_CLASS_SPEC = re.compile(r"([^\W\d][\w.]*):[^\W\d]\w*(:|$)")
_IMPORTERS = ("__import__", "import_module", "resolve_name", "run_module")
_RUNNERS = ("exec", "run_path", "spec_from_file_location", "SourceFileLoader")
_STANDARD_LIBRARY = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix, "DLLs"))

_first_digests: dict[Path, str | None] = {}


@dataclass
class UserCode:
    files: dict[str, Path] = field(default_factory=dict)
    """By a name that is the same on every machine, such as package/module.py."""
    strings: set[str] = field(default_factory=set)
    """The literal ones in those files."""

    def digests(self) -> dict[str, str | None]:
        return {name: _digest(file) for name, file in sorted(self.files.items())}

    def edited_at(self) -> float:
        """The time of the last edit, copy or move."""
        statuses = (file.stat() for file in self.files.values())
        return max((max(each.st_mtime, each.st_ctime) for each in statuses), default=0)


def user_code(modules: Iterable[str], parameters: Iterable[str] = ()) -> UserCode:
    """The named modules count even if they are installed. Other installed packages do not."""
    code, waiting, seen = UserCode(), list(modules), set[str]()
    named = {module.partition(".")[0] for module in waiting}
    waiting += _named_in(parameters)
    while waiting:
        name = waiting.pop()
        package = name.partition(".")[0]
        if name in seen or package in ("", "accord", "__main__"):
            continue
        seen.add(name)
        waiting.append(name.rpartition(".")[0])
        spec = _find(name)
        if not (spec and spec.has_location and (file := Path(spec.origin or "")).is_file()):
            continue
        if package not in named and _is_installed(file):
            continue
        is_package = spec.submodule_search_locations is not None
        code.files["/".join(file.parts[-(name.count(".") + 1 + is_package) :])] = file
        parent = name if is_package else name.rpartition(".")[0]
        imported, strings = _read(file, parent, _digest(file))
        waiting += imported
        code.strings |= strings
    return code


def _digest(file: Path) -> str | None:
    """A process keeps the code that it imported, so after an edit it is neither version."""
    now = file_digest(file)
    first = _first_digests.setdefault(file, now)
    return now if now == first else f"{first}, then {now}"


def _find(name: str) -> ModuleSpec | None:
    with suppress(KeyError, AttributeError):
        return sys.modules[name].__spec__
    if not (parent := name.rpartition(".")[0]):
        return user_modules.find(name)
    package = _find(parent)
    folders = package and package.submodule_search_locations
    return user_modules.find(name, list(folders)) if folders else None


def _is_installed(file: Path) -> bool:
    is_library = not {"site-packages", "dist-packages"}.isdisjoint(file.parts)
    return is_library or any(map(file.is_relative_to, _STANDARD_LIBRARY))


@cache
def _read(file: Path, package: str, digest: str | None) -> tuple[list[str], set[str]]:
    """The names that a file may import, and its literal strings."""
    try:
        nodes = list(ast.walk(ast.parse(file.read_bytes(), file)))
    except (OSError, SyntaxError, ValueError):  # It is compiled, or its import will say why not.
        return [], set()
    strings = {text for node in nodes if (text := _literal(node))}
    names = list(_named_in(strings))
    for node in nodes:
        with suppress(ImportError):  # A relative import from outside any package.
            names += [resolve_name(name, package) for name in _imports(node, file, package)]
    return names, strings


def _imports(node: ast.AST, file: Path, package: str) -> Iterator[str]:
    match node:
        case ast.Import(names=aliases):
            yield from (alias.name for alias in aliases)
        case ast.ImportFrom(module=module, names=aliases, level=level):
            base = resolve_name("." * level + (module or ""), package)
            yield base
            for alias in aliases:
                yield from _members(base) if alias.name == "*" else [f"{base}.{alias.name}"]
        case ast.Call(func=ast.Name(id=called) | ast.Attribute(attr=called), args=arguments):
            given = _literal(arguments[0]) if len(arguments) == 1 else None
            if called in _IMPORTERS and given:
                yield given.partition(":")[0]
            elif called in _IMPORTERS + _RUNNERS:  # A computed name may be any module nearby.
                yield from _modules_in(file.parent, package)


def _members(package: str) -> Iterator[str]:
    spec = _find(package)
    for folder in (spec and spec.submodule_search_locations) or ():
        yield from _modules_in(Path(folder), package)


def _modules_in(folder: Path, package: str, plain_folders: int = 1) -> Iterator[str]:
    """Within its packages, and within as many levels of folders without an __init__.py."""
    with suppress(OSError):
        for entry in folder.iterdir():
            name = f"{package}.{entry.stem}".lstrip(".")
            if entry.suffix == ".py" and entry.stem != "__init__":
                yield name
            elif entry.name.isidentifier() and entry.is_dir():
                left = plain_folders - (not (entry / "__init__.py").exists())
                if left >= 0:
                    yield from (name, *_modules_in(entry, name, left))


def _named_in(texts: Iterable[str]) -> Iterator[str]:
    """The modules of specs such as `module:Class`, which code can hand to `accord.negotiator`."""
    return (found[1] for text in texts if (found := _CLASS_SPEC.match(text)))


def _literal(node: ast.AST) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None
