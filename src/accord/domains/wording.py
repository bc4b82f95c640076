"""A scenario's own words for its briefings: the story, roles, instructions, shares and names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, StringConstraints

from accord.core.briefing import paragraphs
from accord.core.capabilities import Part, Share
from accord.core.errors import InputError, quote, suggest
from accord.core.origins import Uncopied
from accord.core.validation import Settings

MAX_CHARACTERS = 20_000
"""Of a story, or of one seat's instructions."""

_Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_CHARACTERS)]
_Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


def _by_seat(given: Any) -> Any:
    """A list has an entry for each seat in turn."""
    given = dict(enumerate(given)) if isinstance(given, list | tuple) else given
    return {str(key): each for key, each in given.items()} if isinstance(given, Mapping) else given


class _Share(Settings):
    of: str | Annotated[int, Field(strict=True)]
    total: Annotated[float, Field(strict=True)] | None = None


def _as_share(given: Any) -> Any:
    return given if isinstance(given, Mapping | _Share) else {"of": given}


def _as_list(given: Any) -> Any:
    return [given] if isinstance(given, str) else given


class WrittenWording(Settings):
    """The `briefing` table of a scenario."""

    story: _Text | None = None
    roles: Annotated[dict[str, _Name], BeforeValidator(_by_seat)] = Field(default={})
    instructions: Annotated[dict[str, _Text], BeforeValidator(_by_seat)] = Field(default={})
    shares: dict[str, Annotated[_Share, BeforeValidator(_as_share)]] = Field(default={})
    names: dict[str, Annotated[tuple[_Name, ...], BeforeValidator(_as_list)]] = Field(default={})

    def over(self, earlier: Self | None) -> Self:
        """With whatever the earlier table says and this one does not."""
        if earlier is None:
            return self
        tables = ("roles", "instructions", "shares", "names")
        merged = {key: getattr(earlier, key) | getattr(self, key) for key in tables}
        story = earlier.story if self.story is None else self.story
        return self.model_copy(update={**merged, "story": story})


@dataclass(frozen=True)
class Wording(Uncopied):
    story: str = ""
    roles: Mapping[int, str] = field(default_factory=dict)
    instructions: Mapping[int, str] = field(default_factory=dict)
    """Each is private to its seat."""
    shares: Mapping[str, Share] = field(default_factory=dict)
    """By the part's name, as `names` is."""
    names: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def amended(self, written: WrittenWording, seats: Sequence[str], parts: Sequence[Part]) -> Self:
        """What is written takes the place of what was there. `seats` has a name for each seat."""

        def by_seat(key: str) -> dict[int, str]:
            given: Mapping[str, str] = getattr(written, key)
            return {_seat(name, seats, key): text for name, text in given.items()}

        shares = (
            _share(_part(name, parts, "shares"), given, seats)
            for name, given in written.shares.items()
        )
        names = {_part(name, parts, "names").name: given for name, given in written.names.items()}
        return replace(
            self,
            story=self.story if written.story is None else written.story,
            roles={**self.roles, **by_seat("roles")},
            instructions={**self.instructions, **by_seat("instructions")},
            shares={**self.shares, **dict(shares)},
            names={**self.names, **names},
        )

    def reseated(self, chosen: Sequence[int]) -> Self:
        """`chosen` has each new seat's old number. A share needs just one seat to count."""

        def moved(texts: Mapping[int, str]) -> dict[int, str]:
            return {new: texts[old] for new, old in enumerate(chosen) if old in texts}

        shares = {
            name: share._replace(seat=chosen.index(share.seat))
            for name, share in self.shares.items()
            if chosen.count(share.seat) == 1 and len(chosen) == 2
        }
        roles, instructions = moved(self.roles), moved(self.instructions)
        return replace(self, roles=roles, instructions=instructions, shares=shares)

    def seen_by(self, seat: int) -> Self:
        if not self.instructions:
            return self
        return replace(self, instructions={seat: self.instructions.get(seat, "")})

    def applied_to(self, parts: tuple[Part, ...]) -> tuple[Part, ...]:
        if not (self.shares or self.names):
            return parts
        return tuple(
            replace(
                part,
                share=self.shares.get(part.name, part.share),
                called=tuple(dict.fromkeys((*self.names.get(part.name, ()), *part.called))),
            )
            for part in parts
        )

    def setting(self, seat: int) -> str:
        """The story and the roles."""
        own = f", {self.roles[seat]}" if seat in self.roles else ""
        others = (f"Seat {n} is {role}." for n, role in sorted(self.roles.items()) if n != seat)
        roles = " ".join([f"You are seat {seat}{own}.", *others])
        return paragraphs(self.story, roles)


NO_WORDS = Wording()


def _seat(name: str | int, seats: Sequence[str], key: str) -> int:
    if isinstance(name, str) and seats.count(name) == 1:
        return seats.index(name)
    if str(name) in map(str, range(len(seats))):
        return int(name)
    raise InputError(
        f"briefing.{key}: {quote(name)} is not one seat. {suggest(str(name), seats)} "
        f"Numbers run from 0 to {len(seats) - 1}."
    )


def _part(name: str, parts: Sequence[Part], key: str) -> Part:
    if found := next((part for part in parts if name in (part.name, part.label)), None):
        return found
    hint = suggest(name, [part.label for part in parts[:30]])
    raise InputError(f"briefing.{key}: a deal has no part {quote(name)}. {hint}")


def _share(part: Part, given: _Share, seats: Sequence[str]) -> tuple[str, Share]:
    where = f"briefing.shares.{part.label}"
    if len(seats) != 2:
        raise InputError(f"{where}: a share needs two seats, and there are {len(seats)}.")
    if any(isinstance(value, str) for value in part.values[:1]) or min(part.values) < 0:
        raise InputError(f"{where}: only an issue of numbers from 0 up can count a share.")
    most = max(part.values)
    total = most if given.total is None else given.total
    if total < most:
        raise InputError(f"{where}: total is {total:g}, which is less than the issue's {most:g}.")
    share = Share(
        _seat(given.of, seats, f"shares.{part.label}"), int(total) if total % 1 == 0 else total
    )
    if part.share not in (None, share):
        raise InputError(f"{where}: the game itself fixes whose share this counts. Leave it out.")
    return part.name, share
