"""Goal profiles: the chips that a building wants to spend on each board."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from accord.core.files import read_document
from accord.core.validation import Settings, format_version, validate
from accord.domains.trails import fields

MAX_PROFILES = 64

_USES = ("hvac", "lights", "equipment", "other")
_SMALL_GAMES = {1: (0,), 2: (0, 2)}

# Tilleman, Figure 18: counts of morning, afternoon, evening and night, and the main use.
_THESIS = {
    "biology": ("1111 1110 1110 1110", "hvac"),
    "computing": ("2200 1110 1111 1100", "equipment"),
    "canteen": ("1200 2200 1111 1110", "equipment"),
    "exam-hall": ("1110 1110 1110 1110", "equipment"),
    "conference-hall": ("1110 1110 1110 1110", "lights"),
    "study-hall": ("1210 1110 1210 1110", "equipment"),
    "observatory": ("1111 1111 1012 0011", "equipment"),
}


class Profile(Settings):
    compositions: Annotated[tuple[fields.Digits, ...], Field(min_length=1)]
    """For each board, a digit for each colour."""
    main: fields.Whole
    """The board of the main goal."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.main >= len(self.compositions):
            raise ValueError(
                f"main is {self.main}, but the last board is {len(self.compositions) - 1}"
            )
        return self


Catalogue = Annotated[dict[str, Profile], Field(min_length=2, max_length=MAX_PROFILES)]


class _CatalogueFile(Settings):
    version: Annotated[int, format_version(1)] = 1
    catalogue: Catalogue


def read_catalogue(path: str) -> dict[str, Profile]:
    return validate(_CatalogueFile, read_document(path), path).catalogue


def board_uses(boards: int) -> tuple[str, ...]:
    """The use of each board. Two boards are the thesis's pair; past four, the uses repeat."""
    return tuple(_USES[use % len(_USES)] for use in _SMALL_GAMES.get(boards, range(boards)))


def thesis_catalogue(boards: int, colours: int) -> dict[str, Profile]:
    """The seven profiles. With other than four colours, their counts are cut short or repeat."""
    uses = board_uses(boards)
    catalogue = {}
    for name, (compositions, main) in _THESIS.items():
        by_use = dict(zip(_USES, compositions.split(), strict=True))
        catalogue[name] = Profile(
            compositions=tuple((by_use[use] * colours)[:colours] for use in uses),
            main=uses.index(main) if main in uses else 0,
        )
    return catalogue
