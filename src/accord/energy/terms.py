"""The terms on which two buildings share a connection. Both buildings know all of them."""

from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from accord.core.errors import quote
from accord.core.validation import AnyCase, Settings
from accord.energy.periods import DEFAULT_PERIODS, Period, parse_periods

BUILDINGS = 2


def _listed(value: Any) -> Any:
    """Accept one value, a list, or a command line's comma-separated text."""
    if isinstance(value, str):
        return [item.strip().lower() for item in value.split(",")]
    return value if hasattr(value, "__iter__") else [value]


def _pairs(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if not all(item.count("=") == 1 for item in _listed(value)):
        raise ValueError(f"write USE=SHARE, such as equipment=0.2, not {quote(value)}")
    return dict(item.replace(" ", "").split("=") for item in _listed(value))


def _periods(value: Any) -> tuple[Period, ...]:
    return parse_periods(
        ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    )


def _positive(value: float) -> float:
    if value < 1e-6:
        raise ValueError(f"should be greater than zero, not {value:g}")
    return value


_Use = Literal["hvac", "lights", "equipment", "other"]
_Positives = Annotated[
    tuple[Annotated[float, Field(le=1e9), AfterValidator(_positive)], ...], BeforeValidator(_listed)
]
_Fraction = Annotated[float, Field(ge=0, le=1)]


class Terms(Settings):
    limit_kw: _Positives
    """One limit, or one for each period."""
    shares: _Positives = (1.0, 1.0)
    """The buildings' standing rights, in proportion."""
    periods: Annotated[tuple[Period, ...], BeforeValidator(_periods)] = parse_periods(
        DEFAULT_PERIODS
    )
    chip_kwh: _Positives | None = None
    """One size, or one for each period. By default, 4% of the smaller share."""
    max_chips: Annotated[int, Field(ge=1)] = 4
    """The most that a deal moves in one period."""
    credit: _Fraction = 0.1
    """What a building is paid for each net kWh that it hands over, in kWh of unmet demand."""
    main_use: Annotated[tuple[_Use, ...], BeforeValidator(_listed)] = ("hvac",)
    """One use, or one for each building. It is served first and counts double."""
    shiftable: Annotated[dict[_Use, _Fraction], BeforeValidator(_pairs)] = Field(default={})
    """The share of each use that can run in another period."""
    shift_discount: _Fraction = 0.25
    """How much of a shifted kWh's worth is lost."""
    utility: Annotated[Literal["kwh", "points"], AnyCase] = "kwh"

    @cached_property
    def period_of_hour(self) -> dict[int, int]:
        return {hour: index for index, period in enumerate(self.periods) for hour in period.hours}

    @model_validator(mode="after")
    def _check(self) -> Self:
        for option, values, count, each in (
            ("--limit-kw", self.limit_kw, len(self.periods), "periods"),
            ("--chip-kwh", self.chip_kwh or (0,), len(self.periods), "periods"),
            ("--main-use", self.main_use, BUILDINGS, "buildings"),
        ):
            if len(values) not in (1, count):
                raise ValueError(
                    f"{option}: give one value, or one for each of the {count} {each}, not "
                    f"{len(values)}. Commas separate values, so write decimals with a point"
                )
        if len(self.shares) != BUILDINGS:
            raise ValueError("--shares: give one for each building, such as 60,40")
        if self.utility == "points" and self.shiftable:
            raise ValueError("--shiftable has no meaning with --utility points. Drop one")
        return self
