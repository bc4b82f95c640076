"""A report's folder of figures, which it may share with files of the user's."""

import hashlib
import os
import re
from collections.abc import Mapping
from pathlib import Path

from accord.core.errors import InputError
from accord.core.files import read_bytes, replacing

_SEALS = {".svg": b"<!-- Accord figure %b -->\n", ".pdf": b"%% Accord figure %b\n"}
_MOST_BYTES = 100_000_000

# Accord 0.1 sealed nothing. Its figures have these names, and are Matplotlib's without a date.
_UNSEALED_NAME = re.compile(
    r"(acceptance|gain|gain_given_agreement|timeouts|rounds|beliefs|gain_by_seat|utility|net_gain"
    r"|frontier_distance|share_of_mediator)(-[2-6])?|(accuracy|contributions|states|correlations)"
    r"-[1-9]\d*|rewards|welfare|talk|ablation"
)
_UNSEALED_CONTENT = {
    ".svg": re.compile(
        rb"<\?xml .*<cc:Work>\s*<dc:type [^>]*>\s*<dc:format>[^<]*</dc:format>\s*</cc:Work>.*"
        rb'<g id="figure_1">.*</svg>\s?\n',
        re.DOTALL,
    ),
    ".pdf": re.compile(
        rb"%PDF.*<< /Creator \(Matplotlib [^)]*\)\s*/Producer \(Matplotlib [^)]*\)\s*>>.*%%EOF\n",
        re.DOTALL,
    ),
}


def replace_figures(folder: Path, figures: Mapping[str, bytes]) -> list[Path]:
    """Write the figures by their file names, and remove those left by earlier reports.

    Each ends in a seal: a comment with the hash of its name and content. One that has been edited
    or renamed since is the user's, and is neither removed nor overwritten.
    """
    paths = [folder / name for name in figures]
    if theirs := [path.name for path in paths if path.exists() and not _is_ours(path)]:
        raise InputError(
            f"{folder}: the report would overwrite {', '.join(theirs)}, which Accord did not write "
            "or which you have edited. Rename or remove them, or give another --out."
        )
    for path, content in zip(paths, figures.values(), strict=True):
        with replacing(path) as file:
            file.write(content + _seal(path, content))
    for path in folder.glob("*"):
        if path.name not in figures and not path.is_symlink() and _is_ours(path):
            path.unlink(missing_ok=True)
    return paths


def _seal(path: Path, content: bytes) -> bytes:
    return (
        _SEALS[path.suffix] % hashlib.sha256(os.fsencode(path.stem) + content).hexdigest().encode()
    )


def _is_ours(path: Path) -> bool:
    if path.suffix not in _SEALS or not path.is_file():
        return False
    try:
        whole = read_bytes(path, _MOST_BYTES)
    except InputError:
        return False
    content = whole[: -len(_seal(path, b""))]
    return whole == content + _seal(path, content) or bool(
        _UNSEALED_NAME.fullmatch(path.stem) and _UNSEALED_CONTENT[path.suffix].fullmatch(whole)
    )
