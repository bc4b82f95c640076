"""What the user can say about a load file that the file leaves open."""

from functools import cache
from typing import Annotated, Literal
from zoneinfo import available_timezones

from pydantic import Field, field_validator

from accord.core.errors import quote, suggest
from accord.core.validation import AnyCase, Settings
from accord.energy.loads.units import UNITS

USES = ("hvac", "lights", "equipment", "other")

Role = Literal[
    "hvac", "lights", "equipment", "other", "total", "import", "export", "generation",
    "add", "building", "register", "meter", "ignore",
]  # fmt: skip


class ReadOptions(Settings):
    """Settles what a file leaves open. A file's own statement comes first, with a note."""

    unit: str | None = None
    date_order: Annotated[Literal["dmy", "mdy"] | None, AnyCase] = None
    decimal: Annotated[Literal["point", "comma"] | None, AnyCase] = None
    stamps: Annotated[Literal["start", "end"] | None, AnyCase] = None
    timezone: str | None = None
    gaps: Annotated[Literal["skip", "refuse", "interpolate", "zero"], AnyCase] = "skip"
    sheet: str | None = None
    columns: dict[str, Annotated[Role, AnyCase]] = Field(default_factory=dict)

    @field_validator("unit")
    @classmethod
    def _known_unit(cls, unit: str | None) -> str | None:
        if unit is None:
            return None
        if known := UNITS.get(unit.strip().lower()):
            return known
        raise ValueError(f"unknown unit {quote(unit)}. Choose from: {', '.join(UNITS.values())}.")

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, zone: str | None) -> str | None:
        if zone is None:
            return None
        if known := _zone_names().get(zone.strip().lower()):
            return known
        hint = suggest(zone, _zone_names().values())
        if not hint.startswith("Did you mean"):
            hint = "Give an IANA name, such as Europe/Berlin."
        raise ValueError(f"unknown time zone {quote(zone)}. {hint}")


@cache
def _zone_names() -> dict[str, str]:
    return {name.lower(): name for name in sorted(available_timezones())}
