"""Structures as users write them: `tree:2`, or `tree:1/pool:4` for a tree whose nodes are pools."""

import math
from dataclasses import dataclass

from accord.core.errors import TooLargeError, magnitude, quote, suggest
from accord.language import structures

MAX_DEPTH = 10
MAX_LEVELS = 4
MAX_CALLS = 10_000
"""For one answer."""
_LIMITS = {"tree": MAX_DEPTH, "dynamic-pool": 200, "cot": 200}

KINDS: dict[str, type[structures.Structure]] = {
    "tree": structures.Tree,
    "pool": structures.Pool,
    "two-way-pool": structures.TwoWayPool,
    "dynamic-pool": structures.DynamicPool,
    "vote": structures.Vote,
    "cot": structures.ChainOfThought,
}
MONO = "mono"


@dataclass(frozen=True)
class Level:
    kind: str
    size: int

    @property
    def calls(self) -> int:
        """The most that it makes of its inner model, if every reply is usable."""
        if self.kind == "tree":
            return int(2 ** (self.size + 1)) - 1
        if self.kind == "cot":
            return 1 + bool(self.size)
        return self.size * (4 if self.kind == "dynamic-pool" else 1) + (self.kind != "vote")


def levels_of(structure: str | None, depth: int | None, size: int | None) -> list[Level]:
    """Outermost first. `depth` or `size` stands in for a number that a level leaves out."""
    if depth is not None and size is not None:
        raise ValueError("Give a depth or a size, not both")
    if structure is None:
        structure = "pool" if size is not None else "tree" if depth else MONO
    parts = [part.strip().lower().replace("_", "-") for part in structure.split("/")]
    if len(parts) > MAX_LEVELS:
        raise TooLargeError(f"Structures nest at most {MAX_LEVELS} deep, not {len(parts)}.")
    if (depth or size) and all(part == MONO or ":" in part for part in parts):
        raise ValueError(f"The structure {quote(structure)} takes no further depth or size")
    levels = [_level(part, depth, size) for part in parts if part != MONO]
    if (calls := math.prod(level.calls for level in levels)) > MAX_CALLS:
        raise TooLargeError(
            f"One answer would take {magnitude(calls)} calls, and the limit is {MAX_CALLS:,}."
        )
    return [level for level in levels if level.calls > 1]


def _level(part: str, depth: int | None, size: int | None) -> Level:
    kind, colon, number = (each.strip() for each in part.partition(":"))
    if kind not in KINDS:
        raise ValueError(f"There is no structure {quote(kind)}. {suggest(kind, [MONO, *KINDS])}")
    if colon and not (number.isascii() and number.isdigit() and len(number) < 10):
        raise ValueError(f"{quote(part)} should end in a whole number, as in {kind}:2")
    if kind == "tree":
        if size is not None and not colon:
            raise ValueError("A tree has a depth, not a size")
        count = int(number) if colon else 1 if depth is None else depth
    elif colon or size is not None:
        count = int(number or size or 0)
    else:  # As many calls as a tree of that depth makes, or for cot as many tokens.
        count = Level("tree", 1 if depth is None else depth).calls - (kind != "vote")
    limit = _LIMITS.get(kind, MAX_CALLS)
    if kind == "vote" and not count:
        raise ValueError("A vote needs at least one member")
    if count > limit:
        raise TooLargeError(f"{kind}:{count} is past the limit of {kind}:{limit}.")
    return Level(kind, count)


def written(levels: list[Level]) -> str:
    return "/".join(f"{level.kind}:{level.size}" for level in levels) or MONO
