"""The spec `campus`. Listing it imports neither Polars nor the rest of this package."""

from typing import Annotated, Any

from pydantic import Field

from accord.core.rules import Rules


def campus(
    scenario: Annotated[str, Field(description="A campus's scenario file")],
    day: Annotated[str | None, Field(description="The one furthest above the limit")] = None,
    spare: Annotated[str | None, Field(description="pool or negotiate; the file's own")] = None,
    protocol: Annotated[str | None, Field(description="pairwise or one-shot; likewise")] = None,
    seed: int = 0,
) -> Rules[Any]:
    """One day on which a campus's buildings trade capacity, with a seat for each."""
    from accord.energy.sharing import campus_day

    return campus_day(scenario, day, spare, protocol, seed)
