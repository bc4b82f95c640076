"""What `accord reproduce` was asked for."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Request:
    name: str
    folder: Path
    seed: int = 0
    scale: int = 1
    quick: bool = False
    full: bool = False
    data: str | None = None
    model: str | None = None
    utility: str | None = None
