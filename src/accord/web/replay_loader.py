"""From a stored trial to its replay: the events, kept or made again, and the game behind them."""

import json
import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from accord.api.experiments import TRIALS
from accord.api.names import DOMAINS, GAMES, is_game, is_path, load
from accord.core import user_modules
from accord.core.domain import Domain
from accord.core.errors import AccordError, InputError
from accord.core.events import Event
from accord.core.registry import Registry, registered_only
from accord.core.rules import Rules
from accord.core.specs import parse_spec
from accord.core.trial import Trial
from accord.games.protocol import PROTOCOLS, Protocol
from accord.language.policy import ModelPolicy
from accord.studies.execution.messages import Batch, Task
from accord.studies.execution.sandbox import Sandbox
from accord.studies.games import PERSON
from accord.studies.model_budget import CACHE_NAME
from accord.studies.plan import game_seed
from accord.studies.sources import digest
from accord.studies.store import database, reader
from accord.studies.store.reader import StoredCell, StoredTrial
from accord.studies.trials import load_trial
from accord.web.catalogue import title_of
from accord.web.folders import within
from accord.web.replay import Note, Replay
from accord.web.replay_checks import checked_narrator
from accord.web.store_pages import cell_at, metrics_of

_MOST_SECONDS = 600
_ONLY_TIMELINE = "Only the timeline is shown"
_NOT_MADE = "Its events cannot be made again"


@dataclass(frozen=True)
class _Found:
    cell: StoredCell
    address: str
    position: int | None
    trial: StoredTrial
    events: str | None
    source: Path
    """Where its relative paths start."""
    title: str | None
    """If it is the store's single game."""
    date: str


class ReplayLoader:
    """A store may come from anyone, so the classes that it names run only with `own_code`."""

    def __init__(
        self, folder: Path, home: Path, own_code: bool, trusted: Sequence[str] = ()
    ) -> None:
        self._folder, self._home, self._own_code, self._trusted = folder, home, own_code, trusted
        self._sandbox, self._one_at_a_time = Sandbox(), threading.Lock()
        # Keyed by what is stored, so that a trial which a run has replaced is read afresh.
        self._kept: dict[str, Any] = {}

    def close(self) -> None:
        self._sandbox.close()

    def replay(self, address: str, repetition: int, game: int) -> Replay:
        found = self._find(address, repetition)
        if game not in range(len(found.trial.rows) or 1):
            raise InputError(f"That trial has no game {game}.")
        key = repr((found.address, found.position, found.cell, found.trial, found.events is None))
        kept = self._kept = self._kept if self._kept.get("key") == key else {"key": key}
        if kept.get("game", (None,))[0] != game:
            kept["game"] = game, self._replay(found, game, kept)
        replay: Replay = kept["game"][1]
        return replay

    def _find(self, address: str, repetition: int) -> _Found:
        with database.reading(self._folder) as connection:
            at = cell_at(connection, address)
            trial = at.trial(connection, repetition)
            events = reader.kept_events(connection, at.cell, repetition)
            written_in = reader.current_spec(connection)[1]
            title = reader.single_game_title(connection)
            date = reader.date_of(connection, at.cell, repetition)
        source = self._folder.resolve() / written_in if written_in else self._home
        source = source if source.is_dir() else self._home
        return _Found(at.cell, at.address, at.position, trial, events, source, title, date)

    def _replay(self, found: _Found, game: int, kept: dict[str, Any]) -> Replay:
        cell, trial = found.cell, found.trial
        facts: dict[str, Any] = {
            "title": found.title,
            "position": found.position,
            "labels": cell.labels,
            "seed": trial.seed,
            "games": len(trial.rows),
            "metrics": metrics_of(cell, trial, game),
            "error": trial.error,
            "traceback": trial.traceback,
        }
        if PERSON in cell.labels.values():
            facts["played"] = {"title": title_of(cell.labels["domain"]), "date": found.date}
        replay = Replay(facts=facts)
        if found.position is None or trial.repetition >= cell.repetitions:
            replay.notes.append(Note("The study has changed, and no longer counts this trial"))
        events: Sequence[Event] = reader.events_of_game(found.events, game) if found.events else []
        with _noted(replay, _ONLY_TIMELINE if found.events else _NOT_MADE):
            kind = self._trial(found)
            if not trial.error:
                events = self._made_again(replay, found, kind, game, kept) or events
            if events and (spec := kind.domain_spec()):
                with _noted(replay, _ONLY_TIMELINE):
                    seed = game_seed(trial.seed, game)
                    played = self._game(found, kind, spec, seed, events[0].payload)
                    replay.narrator = checked_narrator(played, seed, events, facts["metrics"])
        replay.narrator.read(events)
        return replay

    def _trial(self, found: _Found) -> Trial:
        self._check_code(TRIALS, found.cell.trial)
        with (
            user_modules.looked_for_in(self._folders(found)),
            nullcontext() if self._own_code else registered_only(),
        ):
            return load_trial(found.cell.trial, found.cell.config)

    def _made_again(
        self, replay: Replay, found: _Found, trial: Trial, game: int, kept: dict[str, Any]
    ) -> Sequence[Event] | None:
        """From the trial's data, or else from its seed if the store has not kept them."""
        with within(found.source):
            made = trial.reconstruct(replay.facts["metrics"], found.cell.version)
        if made:
            replay.truths = list(map(dict, made.truths))
            replay.notes += [Note(*omission) for omission in made.omissions]
            return made.events
        if found.events or not trial.is_repeatable:
            return None
        if "events" not in kept:
            kept["events"] = self._run_again(found, trial)
        return reader.events_of_game(kept["events"], game)

    def _run_again(self, found: _Found, trial: Trial) -> str:
        """Offline, so that a click never pays for a model's reply."""
        config = found.cell.config
        with within(found.source):
            for registry, spec in trial.specs():
                self._check_code(registry, spec)
        policy = ModelPolicy(offline=True, cache=self._folder / CACHE_NAME).model_dump(mode="json")
        model_budget, folders = {"policy": policy, "meter": None}, self._folders(found)
        task = Task(
            found.cell.trial, config, folders, _MOST_SECONDS, True, model_budget, self._own_code
        )
        with self._one_at_a_time:
            [result] = self._sandbox.run(Batch(task, found.cell.version, [found.trial.seed]))
        if result.events is None or json.loads(result.rows) != found.trial.rows:
            raise InputError(
                f"{result.error or 'From the same seed, it ended differently.'} "
                "Run the study with events = true."
            )
        return result.events

    def _game(
        self, found: _Found, trial: Trial, spec: str, seed: int, start: dict[str, Any]
    ) -> Domain[Any] | Rules[Any]:
        may_be_code = self._own_code or spec in self._trusted
        with (
            within(found.source),
            user_modules.looked_for_in(self._folders(found)),
            nullcontext() if may_be_code else registered_only(),
        ):
            if not (is_path(spec) or GAMES.knows(spec)):
                self._check_code(DOMAINS, spec)
            _check_files(found, [spec] if is_path(spec) else parse_spec(spec).parameters.values())
            if not is_game(spec):
                return self._under_protocol(load(spec, seed), trial, start)
            rules = GAMES.build(spec, seed)
            _check_files(found, (Path(os.path.relpath(file)).as_posix() for file in rules.files))
        name, version = parse_spec(spec).name, str(rules.version)
        if found.cell.version.get(name, version) != version:
            raise InputError(f"the rules of {name} have changed since the trial.")
        # A protocol's start also lists any seat that its rules play.
        return rules if isinstance(rules, Protocol) else rules.with_seats(len(start["agents"]))

    def _under_protocol(
        self, domain: Domain[Any], trial: Trial, start: dict[str, Any]
    ) -> Domain[Any] | Protocol:
        """A protocol that the study named may have words for events of its own."""
        for registry, spec in trial.specs():
            if registry is PROTOCOLS and (self._own_code or registry.knows(spec)):
                return PROTOCOLS.build(spec).over(domain, start["rounds"], start["offer_cost"])
        return domain

    def _folders(self, found: _Found) -> list[str]:
        """Where the modules that the trial's specs name are looked for."""
        return [str(found.source), str(self._home)]

    def _check_code(self, registry: Registry[Any], spec: str) -> None:
        """A name counts only in its own registry: as a domain, `negmas:own` imports negmas.py."""
        if not (self._own_code or spec in self._trusted or registry.knows(spec)):
            raise InputError(
                f"{spec} is code outside Accord. If you trust this study, serve it with --own-code."
            )


def _check_files(found: _Found, files: Iterable[str]) -> None:
    for file in files:
        if digest(file) != found.cell.version.get(file, digest(file)):
            raise InputError(f"{file} is missing, or has changed since the trial.")


@contextmanager
def _noted(replay: Replay, consequence: str) -> Iterator[None]:
    try:
        yield
    except AccordError as error:
        replay.notes.append(Note(consequence, str(error)))
