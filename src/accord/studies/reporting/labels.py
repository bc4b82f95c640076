"""Short names for agents whose specs differ in little."""

from collections.abc import Iterable

from accord.core.specs import parse_spec


def short_names(specs: Iterable[str]) -> dict[str, str]:
    """Without the parameters that all of these `llm` agents share."""
    names = {spec: spec for spec in specs}
    parsed = {spec: parse_spec(spec) for spec in names}
    models = {spec: each.parameters for spec, each in parsed.items() if each.name.lower() == "llm"}
    for spec, own in models.items():
        differing = (
            value if key == "structure" else f"{key}={value}"
            for key, value in own.items()
            if any(other.get(key) != value for other in models.values())
        )
        names[spec] = ",".join(differing) or own.get("structure", "llm")
    return names if len(set(names.values())) == len(names) else {spec: spec for spec in names}
