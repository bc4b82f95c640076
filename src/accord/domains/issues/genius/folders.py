"""Which files of a Genius folder are its domain and its profiles."""

import os
import re
from pathlib import Path
from typing import Annotated

from pydantic import Field

from accord.core.errors import InputError, TooLargeError
from accord.domains.issues.domain import IssueDomain, assemble
from accord.domains.issues.genius.markup import MAX_BYTES, Element, parse, read_source
from accord.domains.issues.genius.reading import DOMAIN_ROOT, PROFILE_ROOT, Template, profile_name
from accord.domains.issues.seating import Choices, choose

MAX_FILES = 256
MAX_FOLDER_BYTES = 3 * MAX_BYTES

_NUMBER_LIST = re.compile(r"[0-9\s.,;eE+-]*+")


def genius(
    folder: Annotated[str, Field(description="A Genius folder, or the domain file in one")],
    profiles: Annotated[
        str | None, Field(description="File names or positions from 0, as a+b; all if not given")
    ] = None,
) -> IssueDomain:
    """A folder of Genius XML, with a choice of its profiles."""
    choices = None if profiles is None else [part.strip() for part in profiles.split("+")]
    return read_genius(Path(folder), choices)


def read_genius(path: Path, choices: Choices | None = None) -> IssueDomain:
    given = None if os.path.isdir(path) else _domain_file(path)  # noqa: PTH112
    folder = path.parent if given else path
    roots, broken = _survey(folder)
    domains = [given] if given else [root for root in roots if root.tag == DOMAIN_ROOT]
    profiles = [root for root in roots if root.tag == PROFILE_ROOT]
    aliases = [(profile_name(root), root.file.name, root.file.stem) for root in profiles]
    # A broken file may be a profile and so shift the positions. Only names are safe from that.
    known = [name for names in aliases for name in names]
    if broken and not (domains and choices and all(choice in known for choice in choices)):
        raise broken[0]
    template = Template(_only(domains, folder))
    if not profiles:
        raise InputError(f"{folder}: there is no profile: no XML file starts <{PROFILE_ROOT}>.")
    if choices is not None:
        profiles = [profiles[position] for position in choose(choices, aliases, folder)]
    seated = [template.profile(root) for root in profiles]
    try:
        return assemble(Path(os.path.abspath(folder)).name, template.space, seated)  # noqa: PTH100
    except InputError as error:
        raise type(error)(f"{folder}: {error}") from None


def xml_files(folder: Path) -> list[Path]:
    """In file-name order, without the hidden and lock files that systems and editors leave."""
    try:
        with os.scandir(folder) as entries:
            names = [
                entry.name
                for entry in entries
                if entry.name.lower().endswith(".xml")
                and not entry.name.startswith((".", "~$"))
                and not entry.is_dir()
            ]
    except OSError as error:
        raise InputError(f"{folder}: cannot be read: {error.strerror}.") from None
    return [folder / name for name in sorted(names)]


def check_folder_size(folder: Path, files: int, size: int) -> None:
    if files > MAX_FILES or size > MAX_FOLDER_BYTES:
        raise TooLargeError(
            f"{folder}: past the limit of {MAX_FILES} XML files or {MAX_FOLDER_BYTES / 1e6:g} MB. "
            "Keep one domain and its profiles in a folder of their own."
        )


def _domain_file(path: Path) -> Element:
    root = parse(read_source(path), path)
    if root.tag == PROFILE_ROOT:
        raise InputError(
            f"{path}: this is one profile, not a domain. Give its folder, or choose profiles "
            f"with genius:folder={path.parent},profiles={path.stem}+ANOTHER."
        )
    if root.tag != DOMAIN_ROOT:
        raise root.error(f"not a Genius domain, which starts <{DOMAIN_ROOT}>.")
    return root


def _survey(folder: Path) -> tuple[list[Element], list[InputError]]:
    """The root of each file that is XML, and the fault of each that should have been."""
    files = xml_files(folder)
    roots, broken, size = [], [], 0
    for file in files:
        check_folder_size(folder, len(files), size)
        try:
            source = read_source(file)
            size += len(source)
            if not _NUMBER_LIST.fullmatch(source):
                roots.append(_checked(parse(source, file)))
        except InputError as error:
            if file.name.lower() != "pareto.xml":
                broken.append(error)
    check_folder_size(folder, len(files), size)
    return roots, broken


def _checked(root: Element) -> Element:
    """Other programs' XML is passed over, but not a Genius file whose root is misspelt."""
    is_genius = any(child.tag in ("objective", PROFILE_ROOT) for child in root.children)
    if root.tag not in (DOMAIN_ROOT, PROFILE_ROOT) and is_genius:
        raise root.error(f"a domain starts <{DOMAIN_ROOT}>, and a profile <{PROFILE_ROOT}>.")
    return root


def _only(domains: list[Element], folder: Path) -> Element:
    if not domains:
        raise InputError(
            f"{folder}: there is no Genius domain: no XML file starts <{DOMAIN_ROOT}>. "
            "Give the folder that holds one domain file and its profiles."
        )
    if len(domains) > 1:
        raise InputError(
            f"{folder}: there are {len(domains)} domain files: "
            f"{', '.join(root.file.name for root in domains[:5])}. Give the path of one."
        )
    return domains[0]
