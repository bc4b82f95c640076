"""From a model's name to its back end: `provider:NAME`, `module:Class` or `module:Class:NAME`."""

import inspect
import re

from accord.core.errors import InputError, quote
from accord.core.registry import Registry
from accord.language.backends.base import Backend
from accord.language.backends.plugin import Plugin
from accord.language.defaults import DEFAULT_MODEL
from accord.language.errors import ModelSetupError
from accord.language.model import Model

MODELS: Registry[Model] = Registry(
    "model",
    Model,
    {
        "hf": "accord.language.backends.embedded:Embedded",
        "hf-int8": "accord.language.backends.embedded:EmbeddedInt8",
        "openai": "accord.language.backends.server:Server",
    },
)

_CLASS = re.compile(r"((?:[^\W\d]\w*\.)*[^\W\d]\w*:[^\W\d]\w*)(?::(.*))?")


def is_built_in(model: str) -> bool:
    return model.partition(":")[0] in MODELS.built_in


def checked_name(model: str) -> str:
    """The one spelling of a model's name. Nothing is imported."""
    provider, _, name = (part.strip() for part in model.partition(":"))
    if provider.lower() in MODELS.built_in:
        if not name and provider.lower() != "hf":
            raise _not_a_model(model)
        return f"{provider.lower()}:{name}" if name else DEFAULT_MODEL
    return ":".join(filter(None, _parts(f"{provider}:{name}" if name else provider)))


def model_class(model: str) -> type[Model]:
    """Imports it. Under `registered_only`, a name that is not registered is refused."""
    provider = _parts(model)[0]
    try:
        found = MODELS.factory(provider)
    except InputError as error:
        raise _not_a_model(model, f" As a class: {error}") from None
    if not (isinstance(found, type) and issubclass(found, Model)):
        raise ModelSetupError(f"{quote(provider)} is not a model: subclass accord.Model.")
    if inspect.isabstract(found):
        raise ModelSetupError(f"{quote(provider)} is incomplete: define `async def reply`.")
    return found


def backend_for(model: str) -> Backend:
    (provider, name), kind = _parts(model), model_class(model)
    return kind(name) if issubclass(kind, Backend) else Plugin(model, provider, lambda: kind(name))


def _parts(model: str) -> tuple[str, str]:
    """The provider or class, and the name that it is given."""
    provider, _, name = model.partition(":")
    if provider in MODELS.built_in or provider in MODELS.targets():
        return provider, name
    if match := _CLASS.fullmatch(model):
        return match[1], match[2] or ""
    raise _not_a_model(model)


def _not_a_model(model: str, detail: str = "") -> ModelSetupError:
    plugins = sorted(MODELS.targets().keys() - MODELS.built_in.keys())
    installed = "".join(f"{name}:NAME for that plug-in's, " for name in plugins)
    return ModelSetupError(
        f"{quote(model)} is not a model. Write hf:NAME for one that runs here, openai:NAME for "
        f"one on a server, {installed}or module:Class for your own.{detail}"
    )
