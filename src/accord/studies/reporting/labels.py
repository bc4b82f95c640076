"""Short names for agents whose specs differ in little."""

from collections.abc import Iterable

from accord.api.names import uses_model
from accord.core.specs import parse_spec


def short_names(specs: Iterable[str]) -> dict[str, str]:
    """Without the parameters that all of these `llm` agents share."""
    names = {spec: spec for spec in specs}
    models = {spec: parse_spec(spec).parameters for spec in names if uses_model(spec)}
    for spec, own in models.items():
        differing = (
            value if key == "structure" else f"{key}={value}"
            for key, value in own.items()
            if any(other.get(key) != value for other in models.values())
        )
        names[spec] = ",".join(differing) or own.get("structure", "llm")
    return names if len(set(names.values())) == len(names) else {spec: spec for spec in names}
