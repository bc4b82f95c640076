"""What the user can say about a load file that the file leaves open."""

from collections.abc import Mapping
from functools import cache
from typing import Literal, get_args
from zoneinfo import available_timezones

from pydantic import BaseModel, ConfigDict, Field, field_validator

from accord.core.errors import quote, suggest
from accord.energy.loads.units import UNITS

USES = ("hvac", "lights", "equipment", "other")

Role = Literal["hvac", "lights", "equipment", "other", "total", "ignore"]
DateOrder = Literal["dmy", "mdy"]
Decimal = Literal["point", "comma"]
Convention = Literal["start", "end"]
Gaps = Literal["refuse", "interpolate", "zero"]

COLUMN_HINT = f"USE is one of {', '.join(get_args(Role))}"


class ReadOptions(BaseModel):
    """Settles what a file leaves open. A file's own statement comes first, with a note."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    unit: str | None = None
    date_order: DateOrder | None = None
    decimal: Decimal | None = None
    stamps: Convention | None = None
    timezone: str | None = None
    gaps: Gaps = "refuse"
    columns: dict[str, Role] = Field(default_factory=dict)

    @field_validator("date_order", "decimal", "stamps", "gaps", mode="before")
    @classmethod
    def _any_case(cls, value: object) -> object:
        return _lower(value)

    @field_validator("columns", mode="before")
    @classmethod
    def _any_case_roles(cls, value: object) -> object:
        if isinstance(value, Mapping):
            return {name: _lower(role) for name, role in value.items()}
        return value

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
        if known := zone_names().get(zone.strip().lower()):
            return known
        hint = suggest(zone, zone_names().values())
        if not hint.startswith("Did you mean"):
            hint = "Give an IANA name, such as Europe/Berlin."
        raise ValueError(f"unknown time zone {quote(zone)}. {hint}")


@cache
def zone_names() -> dict[str, str]:
    """Every IANA time zone, by its name in lower case."""
    return {name.lower(): name for name in sorted(available_timezones())}


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value
