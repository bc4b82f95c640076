"""Pydantic's findings as one message that names the place, the field and the cause."""

from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError

from accord.core.errors import InputError, TooLargeError, quote, suggest

_Model = TypeVar("_Model", bound=BaseModel)
_MOST_FINDINGS = 3


class Settings(BaseModel):
    """The base of every validated input: immutable, finite and without unknown fields."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


AnyCase = BeforeValidator(_lower)


def format_version(newest: int) -> AfterValidator:
    """The check on a stored format's `version` field, which refuses files from the future."""

    def check(version: int) -> int:
        if version < 1:
            raise ValueError(f"format versions start at 1, not {version}")
        if version > newest:
            raise ValueError(
                f"format {version} is newer than this release reads ({newest}); upgrade Accord"
            )
        return version

    return AfterValidator(check)


def validate(model: type[_Model], data: Mapping[str, Any], where: str | None) -> _Model:
    """`where` names the file or spec. Without one, fields are named as command-line options."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        findings = error.errors(include_url=False)
    for finding in findings:
        if isinstance(cause := finding.get("ctx", {}).get("error"), TooLargeError):
            raise TooLargeError(f"{where}: {cause}" if where else str(cause))
    # A newer format explains every other finding, and a misspelt field explains a missing one.
    findings = [finding for finding in findings if finding["loc"] == ("version",)] or sorted(
        _innermost(findings), key=lambda finding: finding["type"] != "extra_forbidden"
    )
    sentences = [_sentence(model, finding, where is None) for finding in findings[:_MOST_FINDINGS]]
    if len(findings) > _MOST_FINDINGS:
        sentences.append(f"There are {len(findings) - _MOST_FINDINGS} more.")
    raise InputError(" ".join([f"{where}:", *sentences] if where else sentences))


def _innermost(findings: list[Any]) -> list[Any]:
    """Drop "too short" for a list that is short only because its items were refused."""
    parents = {item["loc"][:depth] for item in findings for depth in range(len(item["loc"]))}
    return [item for item in findings if item["type"] != "too_short" or item["loc"] not in parents]


def _sentence(model: type[BaseModel], finding: Any, as_option: bool) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in finding["loc"])
    field = "".join(steps).removeprefix(".")
    if finding["type"] == "extra_forbidden":
        hint = f" {suggest(field, model.model_fields)}" if len(finding["loc"]) == 1 else ""
        return f"{quote(field)} is unknown.{hint}"
    if as_option and field:
        field = f"--{finding['loc'][0]}".replace("_", "-")
    if finding["type"] == "missing":
        return f"{field} is missing."
    if finding["type"] == "value_error":
        cause = str(finding["ctx"]["error"])
    else:
        message = finding["msg"].replace("Tuple", "List").replace("tuple", "list")
        message = message.removeprefix("Input ").replace(" after validation", "")
        cause = f"{message[0].lower()}{message[1:]} (it is {quote(finding['input'])})"
    sentence = f"{field}: {cause}" if field else cause
    return sentence if sentence.endswith((".", "?")) else f"{sentence}."
