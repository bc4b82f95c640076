"""From a stored trial to its replay: the events, kept or made again, and the domain behind them."""

import json
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from accord.api.names import DOMAINS, GAMES, NEGOTIATORS, PLAYERS, is_path, load
from accord.core import user_modules
from accord.core.domain import Domain
from accord.core.errors import AccordError, InputError
from accord.core.registry import Registry, registered_only
from accord.core.specs import parse_spec
from accord.dialogue import loading
from accord.dialogue.data.corpora import read_corpus
from accord.dialogue.dialogues import Corpus
from accord.dialogue.record import order_in_words, record
from accord.language.policy import Policy
from accord.studies import database, stored
from accord.studies.allowance import CACHE_NAME
from accord.studies.execution.messages import Batch, Task
from accord.studies.execution.sandbox import Sandbox
from accord.studies.plan import game_seed
from accord.studies.sources import digest
from accord.studies.stored import StoredCell, StoredTrial
from accord.web.addresses import cell_at
from accord.web.folders import within
from accord.web.replay import Note, Replay
from accord.web.shelf import metrics_of

_ON_ONE_DOMAIN = (
    "accord.studies.negotiations:Negotiations",
    "accord.studies.papers.argument_trials:OneNegotiation",
    "accord.web.person:Played",
)
_REPEATABLE = (
    *_ON_ONE_DOMAIN[:2],
    "accord.studies.papers.argument_trials:QueueStackGame",
    "accord.studies.questions.trial:Evaluation",
    "accord.studies.societies:Societies",
)
_DIALOGUES = "accord.studies.papers.mental_state_trials:Ablation"
_MOST_SECONDS = 600
_SPEC_KEYS: dict[str, Registry[Any]] = {
    "domain": DOMAINS,
    "agent": NEGOTIATORS,
    "agents": NEGOTIATORS,
    "seats": NEGOTIATORS,
    "society": GAMES,
    "players": PLAYERS,
}
"""The keys of a trial's config that hold specs, each with the registry that builds them."""


@dataclass(frozen=True)
class _Found:
    cell: StoredCell
    address: str
    position: int | None
    trial: StoredTrial
    events: str | None
    source: Path
    """Where its relative paths start."""


class Recovery:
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
            events = stored.kept_events(connection, at.cell, repetition)
            written_in = stored.current_spec(connection)[1]
        source = self._folder.resolve() / written_in if written_in else self._home
        source = source if source.is_dir() else self._home
        return _Found(at.cell, at.address, at.position, trial, events, source)

    def _replay(self, found: _Found, game: int, kept: dict[str, Any]) -> Replay:
        cell, trial = found.cell, found.trial
        facts = {
            "position": found.position,
            "labels": cell.labels,
            "seed": trial.seed,
            "games": len(trial.rows),
            "metrics": metrics_of(cell, trial, game),
            "error": trial.error,
            "traceback": trial.traceback,
        }
        replay = Replay(facts)
        if found.position is None or trial.repetition >= cell.repetitions:
            replay.notes.append(Note("The study has changed, and no longer counts this trial"))
        with _noted(replay, "Its events cannot be made again"):
            if cell.trial == _DIALOGUES and not trial.error:
                _add_dialogue(replay, found)
            elif found.events:
                replay.events = stored.events_of_game(found.events, game)
            elif not trial.error and cell.trial in _REPEATABLE:
                if "events" not in kept:
                    kept["events"] = self._run_again(found)
                replay.events = stored.events_of_game(kept["events"], game)
        if replay.events and cell.trial in _ON_ONE_DOMAIN:
            with _noted(replay, "Only the timeline is shown"):
                replay.use_domain(self._domain(found, game))
        return replay

    def _run_again(self, found: _Found) -> str:
        """Offline, so that a click never pays for a model's reply."""
        config = found.cell.config
        for key in _SPEC_KEYS:
            self._check_code(found, key)
        policy = Policy(offline=True, cache=self._folder / CACHE_NAME).model_dump(mode="json")
        allowance, folders = {"policy": policy, "meter": None}, self._folders(found)
        task = Task(
            found.cell.trial, config, folders, _MOST_SECONDS, True, allowance, self._own_code
        )
        with self._one_at_a_time:
            [result] = self._sandbox.run(Batch(task, found.cell.version, [found.trial.seed]))
        if result.events is None or json.loads(result.rows) != found.trial.rows:
            raise InputError(
                f"{result.error or 'From the same seed, it ended differently.'} "
                "Run the study with events = true."
            )
        return result.events

    def _domain(self, found: _Found, game: int) -> Domain[Any]:
        text = found.cell.config["domain"]
        self._check_code(found, "domain")
        may_be_code = self._own_code or text in self._trusted
        with (
            within(found.source),
            user_modules.looked_for_in(self._folders(found)),
            nullcontext() if may_be_code else registered_only(),
        ):
            for file in [text] if is_path(text) else parse_spec(text).parameters.values():
                if digest(file) != found.cell.version.get(file, digest(file)):
                    raise InputError(f"{file} is missing, or has changed since the trial.")
            return load(text, game_seed(found.trial.seed, game))

    def _folders(self, found: _Found) -> list[str]:
        """Where the modules that the trial's specs name are looked for."""
        return [str(found.source), str(self._home)]

    def _check_code(self, found: _Found, key: str) -> None:
        """A name counts only in its own registry: as a domain, `negmas:own` imports negmas.py."""
        specs = () if self._own_code else found.cell.config.get(key) or ()
        for spec in [specs] if isinstance(specs, str) else specs:
            with within(found.source):
                is_file = key == "domain" and is_path(spec)
            if not (is_file or spec in self._trusted or _SPEC_KEYS[key].knows(spec)):
                raise InputError(
                    f"{spec} is code outside Accord. If you trust this study, serve it with "
                    "--own-code."
                )


def _add_dialogue(replay: Replay, found: _Found) -> None:
    row = replay.facts["metrics"]
    with within(found.source):
        corpus, fingerprint = _corpus(found.cell.config["data"], found.source)
        most = found.cell.config["most_dialogues"]
        if not most and fingerprint != found.cell.version["the dialogues"]:
            raise InputError(f"{corpus.name} has changed since the trial.")
        dialogue, ranker = corpus.split(row["split"])[row["dialogue"]], None
        if row["checkpoint"] and any(each.priorities for each in dialogue.scene.characters):
            with _noted(replay, "The model's beliefs are not shown"):
                ranker = loading.trained_ranker(row["checkpoint"])
        replay.events = list(record(dialogue, ranker))
    replay.truths = [
        {"goal": order_in_words(each.priorities)} for each in dialogue.scene.characters
    ]


@lru_cache(maxsize=1)
def _corpus(data: str, source: Path) -> tuple[Corpus, str]:
    corpus = read_corpus(data)
    return corpus, corpus.digest(*corpus.splits)


@contextmanager
def _noted(replay: Replay, consequence: str) -> Iterator[None]:
    try:
        yield
    except AccordError as error:
        replay.notes.append(Note(consequence, str(error)))
