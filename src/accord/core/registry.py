"""Names to things: built-ins, entry points and `package.module:Class`, all imported on demand."""

import ast
import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from importlib.metadata import entry_points
from types import ModuleType
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, create_model

from accord.core.errors import InputError, TooLargeError, quote, suggest
from accord.core.origins import foreign_modules
from accord.core.specs import parse_spec
from accord.core.user_modules import import_named
from accord.core.validation import Settings, validate

_Thing = TypeVar("_Thing")
_Factory = Callable[..., Any]

_registered_only = ContextVar("registered_only", default=False)


@contextmanager
def registered_only() -> Iterator[None]:
    """Within the block no spec can name code, as those of a study from someone else must not."""
    token = _registered_only.set(True)
    try:
        yield
    finally:
        _registered_only.reset(token)


@dataclass(frozen=True)
class Family:
    """The names `prefix:Member`, which are too many or too costly to list."""

    resolver: str
    """`package.module:function`, from a member's name to its factory."""
    example: str
    summary: str
    parameters: Sequence[Mapping[str, Any]] = ()
    """Those that every member takes, each with a name, a default and a description."""


@dataclass(frozen=True)
class Wrapper:
    """The parameters `name` and `name_...`, by which any spec has its product wrapped."""

    name: str
    target: str
    """`package.module:function`, from the product, those parameters and the spec."""

    def takes(self, key: str) -> bool:
        return key.partition("_")[0] == self.name


class Registry(Generic[_Thing]):
    """Builds one kind of thing from spec strings.

    A factory is a class or function. Its keyword parameters are the spec's, checked against
    their annotations. A parameter named `seed` receives the caller's seed, unless the spec has one.
    A factory that is a Settings class, or names one as `parameters`, has that class's fields.
    """

    def __init__(self, noun: str, product: type[Any] | str, built_in: Mapping[str, str]) -> None:
        self.noun, self._base, self.built_in = noun, product, built_in
        self.families: dict[str, Family] = {}
        self.wrapper: Wrapper | None = None
        self.adapt: Callable[[Any], Any] = lambda thing: thing
        """Makes a factory of another library's class, and a product of its instance."""

    @cached_property
    def _product(self) -> Any:
        return _import(self._base) if isinstance(self._base, str) else self._base

    def targets(self) -> dict[str, str]:
        return {**_plugins().get(f"accord.{self.noun}s", {}), **self.built_in}

    def knows(self, text: str) -> bool:
        """Whether the spec has a registered name, so that building it imports no other code."""
        name = parse_spec(text).name
        is_member = name.partition(":")[0].lower() in self.families
        return is_member or name.lower() in self.built_in or name in self.targets()

    def module_of(self, name: str) -> str | None:
        """The module of a user's class or of a plug-in. None for what Accord provides."""
        if name.partition(":")[0].lower() in {*self.built_in, *self.families}:
            return None
        module, colon, _ = self.targets().get(name, name).partition(":")
        return module if colon else None

    def factory(self, name: str) -> _Factory:
        target = self.built_in.get(name.lower()) or self.targets().get(name)
        if target:
            return _import(target) if name.lower() in self.built_in else self._foreign(target)
        base, colon, member = name.partition(":")
        if family := self.families.get(base.lower()):
            if not member:
                raise InputError(f"{quote(name)}: name a class, as in {base}:{family.example}.")
            factory: _Factory = _import(family.resolver)(member)
            return factory
        if not colon:
            raise InputError(
                f"No {self.noun} is named {quote(name)}. {suggest(name, self.targets())}"
            )
        if base.lower() in self.built_in:
            raise InputError(f"{quote(name)}: write parameters as {base}:key=value,...")
        if _registered_only.get():
            raise InputError(f"{quote(name)} is code outside Accord, which a store cannot run.")
        return self._foreign(name, import_named)

    def _foreign(
        self, target: str, importer: Callable[[str], ModuleType] = import_module
    ) -> _Factory:
        factory = _import(target, importer)
        return self.adapt(factory) if isinstance(factory, type) else factory

    def build(self, text: str, seed: int = 0) -> _Thing:
        spec = parse_spec(text)
        factory = self.factory(spec.name)
        if isinstance(factory, type) and not issubclass(factory, self._product):
            raise self._wrong_kind(text)
        check_complete(text, factory)
        model = _parameter_model(factory)
        given: dict[str, Any] = {"seed": seed} if "seed" in model.model_fields else {}
        wrapper, outer = self.wrapper, {}
        for key, value in spec.parameters.items():
            field = model.model_fields.get(key)
            if field is None and wrapper and wrapper.takes(key):
                outer[key] = value
            else:
                given[key] = _literal(value) if field is None or field.annotation is Any else value
        checked = validate(model, given, text)
        try:
            thing: _Thing = factory(**{key: value for key, value in checked if key in given})
        except TooLargeError as error:
            raise TooLargeError(f"{text}: {error}") from None
        if not isinstance(thing, self._product) and not isinstance(
            thing := self.adapt(thing), self._product
        ):
            raise self._wrong_kind(text)
        if wrapper and outer:
            thing = _import(wrapper.target)(thing, outer, text)
        return thing

    def takes_seed(self, text: str) -> bool:
        """Whether the spec's factory has a `seed` parameter."""
        return "seed" in inspect.signature(self.factory(parse_spec(text).name)).parameters

    def summary(self, name: str) -> str:
        """From its own docstring, since a base class's would not describe it."""
        return inspect.cleandoc(self.factory(name).__doc__ or "").partition("\n")[0]

    def catalogue(self) -> list[dict[str, Any]]:
        """Every name with its summary and parameters, as JSON values."""
        families = (
            {
                "name": f"{prefix}:ClassName",
                "summary": family.summary,
                "parameters": list(family.parameters),
            }
            for prefix, family in sorted(self.families.items())
        )
        named = (
            {
                "name": name,
                "summary": self.summary(name),
                "parameters": _parameters(self.factory(name)),
            }
            for name in sorted(self.targets())
        )
        return [*named, *families]

    def _wrong_kind(self, text: str) -> InputError:
        if isinstance(self._base, str):  # Its base class is not public.
            return InputError(f"{quote(text)} is not a {self.noun}. {suggest(text, self.built_in)}")
        return InputError(
            f"{quote(text)} is not a {self.noun}: subclass accord.{self._product.__name__}."
        )


def check_complete(name: str, factory: _Factory) -> None:
    if inspect.isabstract(factory):
        missing = ", ".join(sorted(getattr(factory, "__abstractmethods__", ())))
        raise InputError(f"{quote(name)} is incomplete: define {missing}.")


@cache
def _plugins() -> dict[str, dict[str, str]]:
    """Targets by group and name, from one pass over the installed packages."""
    points = entry_points()
    return {
        group: {point.name: point.value for point in points.select(group=group)}
        for group in points.groups
        if group.startswith("accord.")
    }


def _import(target: str, importer: Callable[[str], ModuleType] = import_module) -> _Factory:
    module_name, _, attribute = target.partition(":")
    if not all(part.isidentifier() for part in module_name.split(".")):
        raise InputError(f"{quote(target)}: write your own class as package.module:Class.")
    if not module_name.startswith("accord."):
        foreign_modules.add(module_name)
    try:
        module = importer(module_name)
    except ModuleNotFoundError as error:
        raise InputError(
            f"{quote(target)}: {error}. Install it, or run from the folder that holds it."
        ) from None
    factory: _Factory | None = getattr(module, attribute, None)
    if not callable(factory):
        classes = (name for name, value in vars(module).items() if isinstance(value, type))
        raise InputError(
            f"{module_name} ({getattr(module, '__file__', 'built in')}) has no class "
            f"{quote(attribute)}. {suggest(attribute, classes)}"
        )
    return factory


@cache
def _parameter_model(factory: _Factory, *, validates: bool = True) -> type[BaseModel]:
    declared = getattr(factory, "parameters", factory)
    if isinstance(declared, type) and issubclass(declared, Settings):
        return declared
    try:
        signature, typed = inspect.signature(factory, eval_str=True), True
    except NameError:  # An annotation that only a type checker can resolve.
        signature, typed = inspect.signature(factory), False
    fields: dict[str, Any] = {}
    takes_any = False
    for name, parameter in signature.parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            takes_any = True
        elif parameter.kind is not parameter.VAR_POSITIONAL:
            annotated = typed and parameter.annotation is not parameter.empty
            default = ... if parameter.default is parameter.empty else parameter.default
            fields[name] = (parameter.annotation if annotated else Any, default)

    config = Settings.model_config | ConfigDict(
        arbitrary_types_allowed=True,
        extra="allow" if takes_any else "forbid",
        defer_build=not validates,
    )
    return create_model("Parameters", __config__=config, **fields)


def _literal(text: str) -> Any:
    """The value of a parameter that has no annotation to go by."""
    try:
        return ast.literal_eval(text.title() if text in ("true", "false") else text)
    except (ValueError, SyntaxError):
        return text


def _parameters(factory: _Factory) -> list[dict[str, Any]]:
    return [
        {
            "name": key,
            "default": _shown(None if field.is_required() else field.default),
            "description": field.description or "",
        }
        for key, field in _parameter_model(factory, validates=False).model_fields.items()
        if key != "seed"
    ]


def _shown(default: Any) -> Any:
    return default if isinstance(default, str | int | float | None) else str(default)
