"""Which of a domain's profiles take a seat."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

from accord.core.domain import Domain
from accord.core.errors import InputError, quote, suggest
from accord.domains.issues.domain import MAX_SEATS, IssueDomain, assemble

Choices = Sequence[str | int]


def choose(choices: Choices, aliases: Sequence[Sequence[str]], where: object) -> list[int]:
    """The positions of the chosen profiles, of which each has one or more names."""
    is_list = isinstance(choices, Sequence) and not isinstance(choices, str)
    if not is_list or not 0 < len(choices) <= MAX_SEATS:
        raise InputError(
            f"{where}: profiles: give a list of 1 to {MAX_SEATS} names or positions, "
            f"not {quote(choices)}."
        )
    return [_position(choice, aliases, where) for choice in choices]


def _position(choice: str | int, aliases: Sequence[Sequence[str]], where: object) -> int:
    named = [position for position, names in enumerate(aliases) if choice in names]
    if len(named) == 1:
        return named[0]
    if named:
        raise InputError(
            f"{where}: {len(named)} profiles are named {quote(choice)}. "
            f"Choose by position, from {named}."
        )
    if isinstance(choice, str | Integral) and str(choice) in map(str, range(len(aliases))):
        return int(choice)
    hint = suggest(str(choice), (names[0] for names in aliases))
    raise InputError(
        f"{where}: there is no profile {quote(choice)}. {hint} "
        f"Positions run from 0 to {len(aliases) - 1}."
    )


def reseat(domain: Domain[Any], choices: Choices) -> IssueDomain:
    if not isinstance(domain, IssueDomain):
        raise InputError(f"{domain.name}: only an issue domain has profiles to choose from.")
    chosen = choose(choices, [(profile.name,) for profile in domain.profiles], domain.name)
    profiles = [domain.profiles[seat] for seat in chosen]
    return assemble(domain.name, domain.space, profiles, wording=domain.wording.reseated(chosen))
