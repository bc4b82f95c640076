"""Tells Accord's own objects from its users', which get the checks and copies that cost time."""

foreign_modules: set[str] = set()
"""The users' and plug-ins' modules that this process has imported for a spec."""


def is_built_in(thing: object) -> bool:
    """A built-in that stands in front of another object names it as `__wrapped__`."""
    return type(getattr(thing, "__wrapped__", thing)).__module__.startswith("accord.")


class Uncopied:
    """The base of what a negotiator gets as it is: it cannot change, or is new at each call."""

    __slots__ = ()
