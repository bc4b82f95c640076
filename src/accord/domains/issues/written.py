"""An issue domain written by hand, as a scenario file or in Python. Nothing is rescaled."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from numbers import Real
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from accord.core.errors import InputError, TooLargeError, quote, suggest
from accord.core.files import MAX_NESTING
from accord.core.validation import AnyCase, Settings, format_version, validate
from accord.domains.issues.domain import IssueDomain, assemble
from accord.domains.issues.space import (
    MAX_MAGNITUDE,
    MAX_VALUES,
    REAL_STEPS,
    Between,
    Condition,
    Issue,
    Region,
    Space,
    repeated,
)
from accord.domains.issues.utility import (
    Box,
    Constant,
    Group,
    Hypercube,
    Line,
    Linear,
    Profile,
    Score,
    Table,
    Triangle,
)
from accord.domains.wording import WrittenWording

_Number = Annotated[float, Field(strict=True, ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE)]
_Whole = Annotated[int, Field(ge=-int(MAX_MAGNITUDE), le=int(MAX_MAGNITUDE))]
_Aggregation = Annotated[Literal["sum", "min", "max"], AnyCase]
_Fields = dict[str, Any]


def _by_name(profiles: Any) -> Any:
    """A list keeps the seats in order even where a tool sorts a JSON file's keys."""
    if not _is_list(profiles) or not all(isinstance(fields, Mapping) for fields in profiles):
        return profiles
    names = [str(fields.get("name", f"seat-{seat}")) for seat, fields in enumerate(profiles)]
    if (twice := repeated(names)) is not None:
        raise ValueError(f"two profiles are named {quote(twice)}")
    unnamed = ({k: v for k, v in fields.items() if k != "name"} for fields in profiles)
    return dict(zip(names, unnamed, strict=True))


class Scenario(Settings):
    """The parts whose form depends on an issue's kind are checked as the domain is built."""

    kind: Annotated[Literal["issues"], AnyCase] = "issues"
    version: Annotated[int, format_version(1)] = 1
    name: str = "issues"
    issues: _Fields
    profiles: Annotated[dict[str, _Fields], BeforeValidator(_by_name)]
    forbidden: list[_Fields] = Field(default=[])
    briefing: WrittenWording | None = None


class _Numeric(Settings):
    integer: tuple[_Whole, _Whole] | None = None
    real: tuple[_Number, _Number] | None = None
    steps: Annotated[int, Field(ge=2)] = REAL_STEPS


class _Profile(Settings):
    points: _Fields | None = None
    weights: dict[str, _Number] | None = None
    boxes: list[_Fields] | None = None
    aggregation: _Aggregation = "sum"
    divisor: Annotated[_Number, Field(gt=0)] = 1.0
    cap: _Number | None = None
    reservation: _Number = 0.0
    discount: Annotated[float, Field(strict=True, gt=0, le=1)] = 1.0

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.points is None) == (self.boxes is None):
            raise ValueError("give either points for each issue, or boxes")
        others = {"weights"} if self.points is None else {"aggregation", "divisor"}
        for field in sorted(others & self.model_fields_set):
            raise ValueError(f"{field} goes with {'points' if self.points is None else 'boxes'}")
        return self


class _Shape(Settings):
    ends: tuple[_Number, _Number] | None = None
    peak: _Number | None = None


class _Span(Settings):
    min: _Number | None = None
    max: _Number | None = None


class _Box(Settings):
    pay: _Number
    when: _Fields | None = None
    unless: _Fields | None = None


class _Group(Settings):
    boxes: list[_Fields]
    aggregation: _Aggregation = "sum"
    weight: _Number = 1.0


def issue_domain(
    issues: Mapping[str, Any],
    profiles: Mapping[str, Mapping[str, Any]] | Sequence[Mapping[str, Any]],
    forbidden: Sequence[Mapping[str, Any]] = (),
    name: str = "issues",
) -> IssueDomain:
    """A domain from the fields of an `issues` scenario. The profiles are seated in order."""
    fields = {"name": name, "issues": issues, "profiles": profiles, "forbidden": forbidden}
    return build(validate(Scenario, fields, "issue_domain"))


def build(scenario: Scenario) -> IssueDomain:
    issues, values = [], 0
    for name, written in scenario.issues.items():
        issues.append(_issue(name, written, f"issues.{name}"))
        if (values := values + len(issues[-1].values)) > MAX_VALUES:
            break  # The space refuses them, without the rest being built.
    free = Space(tuple(issues))
    regions = (_region(r, free, f"forbidden[{n}]") for n, r in enumerate(scenario.forbidden))
    space = Space(free.issues, tuple(regions))
    if () in space.forbidden:
        raise InputError(
            f"forbidden[{space.forbidden.index(())}]: it names no issue, so it forbids every deal."
        )
    profiles = [
        build_profile(name, fields, space, f"profiles.{name}")
        for name, fields in scenario.profiles.items()
    ]
    domain = assemble(scenario.name, space, profiles)
    return domain.worded(scenario.briefing) if scenario.briefing else domain


@contextmanager
def _at(where: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise type(error)(f"{where}: {error}") from None


def _is_list(written: Any) -> bool:
    return isinstance(written, list | tuple)


def _number(written: Any, where: str) -> float:
    is_number = isinstance(written, Real) and not isinstance(written, bool)
    if not (is_number and abs(written) <= MAX_MAGNITUDE):
        raise InputError(
            f"{where}: give a finite number no larger than {MAX_MAGNITUDE:g}, not {quote(written)}."
        )
    return float(written)


def _check_names(given: Mapping[Any, Any], known: Sequence[str], noun: str, where: str) -> None:
    names = set(known)
    for name in given:
        if name not in names:
            hint = suggest(str(name), known[:30])
            raise InputError(f"{where}: there is no {noun} {quote(name)}. {hint}")


def _for_each(given: Mapping[Any, Any], known: Sequence[str], noun: str, where: str) -> list[Any]:
    _check_names(given, known, noun, where)
    for name in known:
        if name not in given:
            raise InputError(
                f"{where}: the {noun} {quote(name)} is missing. Give it 0 if it is worth nothing."
            )
    return [given[name] for name in known]


def _issue(name: str, written: Any, where: str) -> Issue:
    if _is_list(written) and all(isinstance(value, str) for value in written):
        return Issue.discrete(name, [str(value) for value in written])
    if isinstance(written, Mapping):
        numeric = validate(_Numeric, written, where)
        if numeric.integer and numeric.model_fields_set == {"integer"}:
            return Issue.integer(name, *numeric.integer)
        if numeric.real and not numeric.integer:
            return Issue.real(name, *numeric.real, numeric.steps)
    raise InputError(
        f'{where}: give values in quotes, as ["16", "32"], or {{integer = [low, high]}}, or '
        f"{{real = [low, high]}} with optional steps, not {quote(written)}."
    )


def build_profile(name: str, fields: _Fields, space: Space, where: str) -> Profile:
    written = validate(_Profile, fields, where)
    cap = math.inf if written.cap is None else written.cap
    utility: Linear | Hypercube
    if written.points is not None:
        points = _for_each(written.points, space.names, "issue", f"{where}.points")
        scores = (
            _score(given, issue, f"{where}.points.{issue.name}")
            for given, issue in zip(points, space.issues, strict=True)
        )
        weights = dict.fromkeys(space.names, 1.0) if written.weights is None else written.weights
        ordered = _for_each(weights, space.names, "issue", f"{where}.weights")
        utility = Linear(tuple(ordered), tuple(scores), cap)
    else:
        members = _members(written.boxes or [], space, where, depth=0)
        with _at(where):
            utility = Hypercube(Group(members, written.aggregation), written.divisor, cap)
    return Profile(name, utility, written.reservation, written.discount)


def _score(written: Any, issue: Issue, where: str) -> Score:
    if isinstance(written, Mapping):
        if issue.kind != "discrete":
            return _shape(validate(_Shape, written, where), issue, where)
        points = _for_each(written, list(map(str, issue.values)), "value", where)
    elif _is_list(written):
        if issue.kind == "real":
            raise InputError(f"{where}: a real issue takes {{ends = [a, b]}} or {{peak = value}}.")
        if len(written) != len(issue.values):
            raise InputError(
                f"{where}: there are {len(written)} numbers for {len(issue.values)} values. "
                "Give one for each."
            )
        points = written
    elif issue.kind == "discrete":
        return Table((_number(written, where),) * len(issue.values))
    else:
        return Constant(_number(written, where))
    by_value = zip(issue.values, points, strict=True)
    return Table(tuple(_number(point, f"{where}.{value}") for value, point in by_value))


def _shape(shape: _Shape, issue: Issue, where: str) -> Score:
    low, high = issue.values[0], issue.values[-1]
    if shape.ends and shape.peak is None:
        first, last = shape.ends
        slope = (last - first) / (high - low) if high > low else 0.0
        return Line(slope, first, low, min(shape.ends), max(shape.ends))
    if shape.ends or shape.peak is None:
        raise InputError(f"{where}: give either ends or peak.")
    if not low <= shape.peak <= high:
        raise InputError(f"{where}: peak must be from {low} to {high}, not {shape.peak:g}.")
    return Triangle(low, high, shape.peak)


def _members(
    written: list[_Fields], space: Space, parent: str, depth: int
) -> tuple[Box | Group, ...]:
    if depth > MAX_NESTING:
        raise TooLargeError(f"{parent}: nested deeper than the limit of {MAX_NESTING} levels.")
    members: list[Box | Group] = []
    for number, fields in enumerate(written):
        where = f"{parent}.boxes[{number}]"
        if "boxes" in fields:
            group = validate(_Group, fields, where)
            inner = _members(group.boxes, space, where, depth + 1)
            members.append(Group(inner, group.aggregation, group.weight))
            continue
        box = validate(_Box, fields, where)
        if box.unless is None:
            members.append(Box(box.pay, _region(box.when or {}, space, f"{where}.when")))
        elif box.when is None:
            members.append(Box(box.pay, _region(box.unless, space, f"{where}.unless"), True))
        else:
            raise InputError(f"{where}: give either when or unless.")
    return tuple(members)


def _region(written: _Fields, space: Space, where: str) -> Region:
    _check_names(written, space.names, "issue", where)
    positions = {name: space.names.index(name) for name in written}
    return tuple(
        Condition(position, _allowed(written[name], space.issues[position], f"{where}.{name}"))
        for name, position in positions.items()
    )


def _allowed(written: Any, issue: Issue, where: str) -> Between | frozenset[Any]:
    if issue.kind == "discrete":
        values = written if _is_list(written) else [written]
        if not values:
            raise InputError(f"{where}: the list is empty. Name at least one value.")
        with _at(where):
            return frozenset(issue.parse(value)[0] for value in values)
    if _is_list(written):
        raise InputError(f"{where}: give one number, or a range as {{min = a, max = b}}.")
    ends = [written, written]
    if isinstance(written, Mapping):
        span = validate(_Span, written, where)
        ends = [
            issue.values[0] if span.min is None else span.min,
            issue.values[-1] if span.max is None else span.max,
        ]
    with _at(where):
        low, high = (issue.parse(end)[0] for end in ends)
    assert not isinstance(low, str)
    assert not isinstance(high, str)
    if low > high:
        raise InputError(f"{where}: min, {low}, is above max, {high}. Swap them.")
    return Between(low, high)
