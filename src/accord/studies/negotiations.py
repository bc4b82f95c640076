"""The trial of a negotiation over a domain: one game, or a series in which the agents learn."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from accord.agents.tracking import Readings, TrackedResult, Tracker
from accord.api.names import DOMAINS, globals_seed, is_game, is_path, load
from accord.api.playing import set_up
from accord.core.acts import Accept, Act, Inform, Pass, Propose, Reject, Say, Withdraw
from accord.core.domain import Domain, View
from accord.core.events import Event, EventLog
from accord.core.metric import FunctionMetric, columns_of, values_of
from accord.core.registry import Registry
from accord.core.seating import Agent
from accord.core.specs import parse_spec
from accord.core.trial import ColumnType, Record
from accord.games.episode import Episode
from accord.games.protocol import DEFAULT_PROTOCOL, protocol_for
from accord.games.result import Result
from accord.games.timed_episode import RecordedTimes, Stopwatch
from accord.studies import metrics
from accord.studies.domain_lists import scenario_named
from accord.studies.games import GameTrial, PersonGameTrial
from accord.studies.model_readings import LazyReadings, TrackedReplay
from accord.studies.plan import game_seed
from accord.studies.sources import Sources, digest, digest_below, digests

_ACTS: dict[str, type[Act]] = {
    kind.__name__.lower(): kind for kind in (Propose, Accept, Reject, Inform, Say, Pass, Withdraw)
}
_checked_seats: set[tuple[str, int, str]] = set()


class NegotiationTrial(GameTrial):
    """Its config's `domain` is a spec or a path. It may have a `time_limit`."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        super().__init__(config)
        self._time_limit: float | None = config.get("time_limit")
        if self._time_limit:
            self.is_repeatable = False

    def columns(self) -> dict[str, ColumnType]:
        return {"game": "int", **columns_of(self._metrics, len(self.agents))}

    def check(self, seed: int) -> None:
        """Whether an agent can take a seat does not depend on its partner, so it is asked once."""
        terms = {**self.config, "agents": len(self.agents), "protocol": self._protocol}
        table = repr((terms, seed, Path.cwd()))
        seats = {(table, *seat) for seat in enumerate(self.agents)}
        if not seats <= _checked_seats:
            super().check(seed)
            _checked_seats.update(seats)

    def record(self, episode: Episode, number: int = 0) -> Record:
        return self._record_of(episode.result, number)

    def restore(self, events: Sequence[Event], seed: int, number: int) -> Record:
        """The stored acts are made again for open seats, so that no agent need play."""
        own_seed, terms = game_seed(seed, number), events[0].payload
        limits = terms["rounds"], terms["offer_cost"]
        domain, protocol = self._instance(own_seed), self._protocol
        stopwatch = RecordedTimes.of(events) if self._time_limit else None
        episode = set_up(domain, None, own_seed, *limits, protocol, stopwatch=stopwatch).play()
        log = EventLog()
        for event in events:
            if event.kind in _ACTS and event.actor is not None and event.parent is not None:
                act = _act_of(event)
                admitted = episode.check(event.actor, act)
                log.record_act(admitted, event.actor, event.parent, event.audience)
                if self._time_limit:
                    log.stamp(event.sequence, event.payload["elapsed"])
                episode.submit(event.actor, act)
            else:
                actor, audience, parent = event.actor, event.audience, event.parent
                log.record(event.kind, event.payload, actor=actor, audience=audience, parent=parent)
        if stopwatch and episode.pending:
            episode.submit(episode.pending[0], Withdraw())  # For the act that came too late.
        result = replace(episode.result, agents=tuple(self.agents), log=log)
        return self._with_readings(self._record_of(result, number), self._replay(seed))

    def _record_of(self, result: Result, number: int) -> Record:
        values = values_of(self._metrics, Record({}, result.log, result))
        return Record({"game": number, **values}, result.log, result)

    def _set_up(
        self,
        seated: Sequence[Agent],
        seed: int,
        tracker: Tracker | None = None,
        times: RecordedTimes | None = None,
    ) -> Episode:
        if not self._time_limit:
            return super()._set_up(seated, seed, tracker)
        rounds, cost, protocol = map(self.config.get, ("rounds", "offer_cost", "protocol"))
        domain, stopwatch = self._instance(seed), times or Stopwatch(self._time_limit)
        return set_up(domain, seated, seed, rounds, cost, protocol, None, tracker, stopwatch)

    def _with_readings(
        self, record: Record, replay: TrackedReplay, agents: Sequence[Agent] | None = None
    ) -> Record:
        """A game by the clock is played again with its recorded times."""
        if not self._time_limit:
            return super()._with_readings(record, replay, agents)
        result: Result = record.result

        def again() -> Iterator[tuple[Result, Readings]]:
            tracker, times = Tracker(), RecordedTimes.of(result.events)
            episode = self._set_up(self._seated(), result.seed, tracker, times).play()
            yield episode.result, tracker.readings()

        replay = TrackedReplay(again, globals_seed(self.game, result.seed))
        readings = LazyReadings(result, 0, replay, agents)
        return Record(record.metrics, record.events, TrackedResult.of(result, readings))

    def _version_of(self, factory: Any) -> object:
        """A built-in may have changed on only some domains. A user's is not built to ask."""
        if hasattr(factory, "version_on") and not self._is_users_domain:
            return factory.version_on(self._some_view)
        return super()._version_of(factory)

    @cached_property
    def _is_users_domain(self) -> bool:
        return not self._is_file and bool(DOMAINS.module_of(parse_spec(self.game).name))

    @cached_property
    def _some_view(self) -> View[Any]:
        with self._naming_the_cell():
            return self._instance(0).view(0)

    def _game_specs(self) -> list[tuple[Registry[Any], str]]:
        return [] if self._is_file else [(DOMAINS, self.game)]

    def _game_version(self) -> dict[str, Any]:
        if self._is_file:
            return digests([self.game])
        path, profiles = scenario_named(self.game) or ("", None)
        below = profiles and digest_below(path, profiles)
        return {f"the subfolders of {path}": below} if below else {}

    @cached_property
    def _is_file(self) -> bool:
        return is_path(self.game)

    @cached_property
    def _sources(self) -> Sources:
        return Sources(self.specs())

    @cached_property
    def _protocol(self) -> str:
        needs = (getattr(kind, "protocol", None) for kind in self._kinds)
        needed = next((need for need in needs if isinstance(need, str)), DEFAULT_PROTOCOL)
        return self.config.get("protocol") or needed

    @cached_property
    def _metrics(self) -> Sequence[FunctionMetric]:
        with self._naming_the_cell():
            own = protocol_for([], self._protocol).own_metrics()
        return [*metrics.NEGOTIATION, *own, *metrics.USAGE_IF_ANY * self._uses_models]

    def _instance(self, seed: int) -> Domain[Any]:
        """A fixed domain is loaded too, since the seed draws an uncertain profile's ranking."""
        return load(self._fixed_domain or self.game, seed)

    @cached_property
    def _fixed_domain(self) -> Domain[Any] | None:
        """One that Accord reads from files and gives no seed is solved only once."""
        if self._is_file:
            return _read_domain(self.game, Path.cwd(), digest(self.game))
        spec = parse_spec(self.game)
        files = digests(spec.parameters.values())
        if DOMAINS.takes_seed(self.game) or not files or DOMAINS.module_of(spec.name):
            return None
        return _read_domain(self.game, Path.cwd(), *files.values(), *self._game_version().values())


class PersonTrial(PersonGameTrial, NegotiationTrial):
    """A negotiation that a person played in the browser."""


def person_trial(config: Mapping[str, Any]) -> tuple[str, GameTrial]:
    """The trial of a person's game on any domain or rules, after the name to store it under."""
    if is_game(config["domain"]):
        return "person-game", PersonGameTrial(config)
    return "person", PersonTrial(config)


def _act_of(event: Event) -> Act:
    fields = {key: value for key, value in event.payload.items() if key != "elapsed"}
    if event.kind == "inform":  # It is recorded with what the protocol found out about it.
        fields["argument"] = fields["argument"]["formula"]
    return _ACTS[event.kind](**fields)


@lru_cache(maxsize=1)
def _read_domain(text: str, *state: object) -> Domain[Any]:
    return load(text)
