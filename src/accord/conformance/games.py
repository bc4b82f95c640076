"""The checks that are made by playing: on a negotiator, and through one on a domain."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from pydantic import Field

from accord.api.playing import set_up
from accord.core.acts import Act, Inform, Withdraw
from accord.core.domain import Domain, View
from accord.core.errors import ConformanceError, IncompatibleError, TooLargeError, quote
from accord.core.events import Event
from accord.core.negotiator import Context, Negotiator, Turn
from accord.core.seating import Agent
from accord.core.seeds import SeededGlobals, derive_seed
from accord.core.validation import Settings
from accord.games.result import Result

LEGAL, REPEATS, PRIVATE = "legal acts", "same seed, same game", "no private leak"

Maker = Callable[[], Agent]


class Effort(Settings):
    seeds: int = Field(ge=1, le=10_000)
    rounds: int = Field(ge=2, le=100_000)
    """With fewer, the second seat would never act."""


@contextmanager
def failing(check: str, where: str) -> Iterator[None]:
    """Whatever the code under test raises fails the check. A refusal to play does not."""
    try:
        yield
    except (ConformanceError, IncompatibleError, TooLargeError):
        raise
    except Exception as error:
        said = " ".join([f"{type(error).__name__}: {error}", *getattr(error, "__notes__", ())])
        raise ConformanceError(check, f"{where}: {said}") from error


@dataclass(frozen=True)
class Lineup:
    """New negotiators in every seat, for each game that is played with one seed."""

    makers: Sequence[Maker]
    seed: int
    rounds: int

    def play(self, domain: Domain[Any]) -> Result:
        return self._play(domain, self._players(), LEGAL)

    def check_repeats(self, first: Result, domain: Domain[Any]) -> None:
        if change := changed(first.events, self.play(domain).events):
            raise ConformanceError(
                REPEATS,
                f"{self._where(domain, first.agents)}: played again, {change}. Draw only from "
                "generators that the seed fixes, and change nothing that outlives the game.",
            )

    def check_private(self, first: Result, twin: Domain[Any], seat: int) -> None:
        """The others take their seats in the twin, secrets and all, but repeat their old acts."""
        players = self._players()
        for other, player in enumerate(players):
            if other != seat and player.negotiator is not None:
                acts = [act for by, kind, act in first.log.entries() if by == other and not kind]
                players[other] = Agent(player.name, _Puppet(player.negotiator, acts))
        second = self._play(_Lenient(twin, seat), players, PRIVATE)
        if change := changed(_seen(first, seat), _seen(second, seat)):
            raise ConformanceError(
                PRIVATE,
                f"{self._where(first.domain, first.agents)}: seat {seat} saw the same acts, but "
                f"when only the others' private state was changed, {change}.",
            )

    def _players(self) -> list[Agent]:
        with SeededGlobals(derive_seed(self.seed, "players")):
            return [make() for make in self.makers]

    def _play(self, domain: Domain[Any], players: Sequence[Agent], check: str) -> Result:
        where = self._where(domain, [player.name for player in players])
        with failing(check, where), SeededGlobals(self.seed):
            result: Result = set_up(domain, players, self.seed, self.rounds).play().result
            result.events  # noqa: B018 - building them shows that every deal can be recorded
            return result

    def _where(self, domain: Domain[Any], names: Sequence[str]) -> str:
        return f"{' against '.join(names)} on {domain.name}, seed {self.seed}"


class _Puppet(Negotiator):
    """A negotiator that thinks at each of its turns, and whose acts are then replaced."""

    def __init__(self, inner: Negotiator, acts: Sequence[Act]) -> None:
        self._inner, self._acts, self.protocol = inner, iter(acts), inner.protocol
        self._is_thinking, self.__wrapped__, self.needs = True, inner, inner.needs

    def start(self, view: View[Any], context: Context) -> None:
        self._inner.start(view, context)

    def observe(self, seat: int, act: Act) -> None:
        self._think(self._inner.observe, seat, act)

    def act(self, turn: Turn) -> Act:
        self._think(self._inner.act, turn)
        act = next(self._acts, Withdraw())
        # The log has an argument as the protocol worked it out, and not as it was made.
        return Inform(act.argument.formula, act.purpose) if isinstance(act, Inform) else act

    def _think(self, step: Callable[..., Any], *arguments: Any) -> None:
        try:
            if self._is_thinking:
                step(*arguments)
        except Exception:  # It is told of acts that it never chose, and owes them no sense.
            self._is_thinking = False


class _Lenient(Domain[Any]):
    """A twin in which the other seats object to nothing, so that their old acts stay legal."""

    def __init__(self, twin: Domain[Any], seat: int) -> None:
        self._twin, self._seat = twin, seat
        self.name, self.seats = twin.name, twin.seats
        self.default_offer_cost = twin.default_offer_cost

    def utility(self, seat: int, deal: Any) -> float:
        return self._twin.utility(seat, deal)

    def reservation(self, seat: int) -> float:
        return self._twin.reservation(seat)

    def view(self, seat: int) -> View[Any]:
        return self._twin.view(seat)

    def parse_deal(self, deal: Any) -> Any:
        return self._twin.parse_deal(deal)

    def objection(self, seat: int, deal: Any) -> str | None:
        return self._twin.objection(seat, deal) if seat == self._seat else None


def _seen(result: Result, seat: int) -> list[Event]:
    """Without the start, which names the domain and is told to no negotiator."""
    return [e for e in result.events[1:] if e.audience is None or seat in e.audience]


def changed(first: Sequence[Event], second: Sequence[Event]) -> str | None:
    for old, new in zip_longest(map(_content, first), map(_content, second)):
        if not (old and new and old[:2] == new[:2]):
            return f"{_named(old)} became {_named(new)}"
        for key in old[2] | new[2]:
            before, after = old[2].get(key), new[2].get(key)
            if before != after and repr(before) != repr(after):  # NaN differs from itself.
                return (
                    f"{key!r} in seat {old[0]}'s {old[1]} event went from "
                    f"{quote(before)} to {quote(after)}"
                )
    return None


def _content(event: Event) -> tuple[int | None, str, dict[str, Any]]:
    return event.actor, event.kind, event.payload


def _named(content: tuple[int | None, str, dict[str, Any]] | None) -> str:
    if content is None or content[0] is None:
        return "the end"
    return f"seat {content[0]}'s {content[1]} event"
