"""One game in which a person has a seat, from its first move to its place in the store."""

import threading
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from accord.api.bargaining_seat import Appraisal, BargainingSeat, checked_act, current_rules
from accord.api.names import as_agent
from accord.api.playing import set_up, warm_up
from accord.core.acts import Act
from accord.core.errors import InputError, check_choice
from accord.core.presentation import presentation_of
from accord.core.seating import Agent
from accord.games.protocol import Protocol
from accord.rendering.narration import Narrator, summary_in
from accord.rendering.sentences import observation_in_words
from accord.studies.execution.messages import Finished
from accord.studies.execution.values import compact, error_line, row_of, storable
from accord.studies.games import PERSON
from accord.studies.negotiations import person_trial
from accord.studies.plan import Cell, Description
from accord.studies.store.played_games import add_game
from accord.web.catalogue import title_of
from accord.web.folders import within
from accord.web.forms import OFFER, Form, OfferForm, form_for, offer_form
from accord.web.replay import Replay
from accord.web.store_pages import StorePages

_ONE_WRITER = threading.Lock()


@dataclass(frozen=True)
class Seating:
    game: str
    """The spec of a domain or of rules."""
    agents: Sequence[str]
    """For each seat, with PERSON in one."""
    rounds: int | None
    title: str = ""
    is_guided: bool = False
    model: str | None = None
    """Helps to understand what the person types."""


class _Talks(NamedTuple):
    """The negotiation that the person is in: the whole game, or its current stage."""

    own: BargainingSeat
    offer: OfferForm


class LiveGame:
    """The seed fixes the others' secrets, so it stays here until the game is stored."""

    def __init__(self, seating: Seating, seed: int, games: Path, home: Path) -> None:
        self._seating, self._seed, self._games, self._home = seating, seed, games, home
        self._seat = seating.agents.index(PERSON)
        config = {"domain": seating.game, "agents": list(seating.agents), "rounds": seating.rounds}
        with within(home):
            agents = [Agent(name) if name == PERSON else as_agent(name) for name in seating.agents]
            warm_up(agents)
            self._episode = set_up(seating.game, agents, seed, seating.rounds)
            self._kind, self._trial = person_trial(config | {"offer_cost": None, "games": 1})
            self._description = Description(self._trial.version(), self._trial.columns())
        self._narrator = narrator = Narrator(self._episode.rules, seed)
        self._title = seating.title or narrator.title or title_of(narrator.game_name)
        self._lock = threading.RLock()
        self._talks: _Talks | None = None
        self._stored_at: tuple[str, int] | None = None
        self._result: Finished | None = None
        self._moves = 0
        self._understood: Act | None = None
        """What the last text that was read in this move states."""
        self._started, self._date = time.perf_counter(), datetime.now(UTC).isoformat()
        self._play(self._episode.play)

    @property
    def is_stored(self) -> bool:
        return self._stored_at is not None

    def heading(self) -> dict[str, Any]:
        """What tells it from other open games. It does not wait for an agent that is thinking."""
        opponents = [agent for agent in self._seating.agents if agent != PERSON]
        about = {"title": self._title, "opponents": opponents}
        return about | {"date": self._date, "moves": self._moves}

    def state(self) -> dict[str, Any]:
        with self._lock:
            if self._result is not None:
                self._stored_at = self._stored_at or self._store(self._result)
                return {"stored": self._stored_at}
            forms = self._forms()
            return self._replay.seen_by(self._seat, is_playing=True) | {
                "title": self._title,
                "who": self._narrator.name(self._seat),
                "summary": self._summary(),
                "rules": self._rules_in_words(),
                "situation": self._situation(self._episode.turn(self._seat)),
                "choices": [form.to_dict() for form in forms.values()],
                "panels": self._panels(),
                "move": self._moves,
                **self._negotiation("say" in forms),
            }

    def appraise(self, entries: Sequence[Any]) -> dict[str, Any]:
        """A draft of an offer, as if it were accepted."""
        with self._lock:
            if self._result is not None or self._talks is None:
                raise InputError("No offer can be made now. Reload the page.")
            draft: Any = checked_act(self._episode, self._seat, self._talks.offer.act(entries))
            appraisal = self._talks.own.appraise_offer(draft.deal)
            return self._with_codes(appraisal) | {"panels": self._panels(draft.deal)}

    def read(self, number: int, text: str) -> dict[str, Any]:
        """The move that typed words state, or else a question. Only `confirm` plays it."""
        with self._lock:
            self._check_is_current(number)
            if self._talks is None:
                raise InputError("Words can state a move only in a negotiation.")
            own = self._talks.own
            act, question, _ = own.read(storable(text))
            self._understood = act
            if act is None:
                return {"question": question}
            appraisal = own.appraise(act)
            deal = appraisal and self._with_codes(appraisal)
            return {"act": type(act).__name__.lower(), "deal": deal}

    def confirm(self, number: int, text: str) -> dict[str, Any]:
        """Plays the very move that `read` showed for this text."""
        with self._lock:
            self._check_is_current(number)
            if self._understood is None or self._understood.text != storable(text):
                raise InputError("Those are not the words that were last read. Send them again.")
            return self._submit(self._understood)

    def move(self, number: int, name: str, entries: Sequence[Any], text: str) -> dict[str, Any]:
        with self._lock:
            self._check_is_current(number)
            forms = self._forms()
            check_choice("act", name, list(forms))
            if not forms[name].choice.is_open:
                raise InputError(f"You cannot {name} now.")
            return self._submit(forms[name].act(entries, storable(text)))

    def _submit(self, act: Act) -> dict[str, Any]:
        # Within `_play`, a refusal would count as the game's failure.
        checked_act(self._episode, self._seat, act)
        self._moves, self._understood = self._moves + 1, None
        self._play(partial(self._episode.submit, self._seat, act))
        return self.state()

    def _check_is_current(self, number: int) -> None:
        """`number` is the state's `move`, so that a second click or an old tab plays nothing."""
        if self._result is not None or number != self._moves:
            raise InputError("The game has moved on since. Reload the page.")

    def _negotiation(self, has_talk: bool) -> dict[str, Any]:
        if self._talks is None:
            return {"negotiation": None, "offer": None, "briefing": ""}
        own = self._talks.own
        standing = own.appraise_standing()
        return {
            "negotiation": {"title": own.title, "seat": own.seat},
            "offer": standing and self._with_codes(standing),
            "briefing": own.briefing,
            "is_understood": has_talk and own.understands,
            "suggested": own.suggest() if has_talk else {},
            "guided": self._seating.is_guided,
        }

    def _forms(self) -> dict[str, Form]:
        episode, talks = self._episode, self._talks
        presentation = presentation_of(current_rules(episode))
        view, forms = episode.view(self._seat), dict[str, Form]()
        if talks:
            forms[OFFER] = talks.offer
        for choice in episode.choices(self._seat):
            if talks and choice.name == OFFER:
                if choice.is_open != talks.offer.choice.is_open:
                    opened = replace(talks.offer.choice, is_open=choice.is_open)
                    forms[OFFER] = replace(talks.offer, choice=opened)
            else:
                forms[choice.name] = form_for(choice, presentation, view)
        return forms

    def _panels(self, draft: Any = None) -> list[dict[str, Any]]:
        lines = self._replay.visible(self._seat)
        return [panel.to_dict() for panel in self._narrator.panels(lines, self._seat, draft)]

    def _summary(self) -> str:
        if (talks := self._talks) is None:
            return self._narrator.summary(self._seat)
        return summary_in(talks.own.protocol.domain, talks.own.seat)

    def _situation(self, turn: Any) -> str:
        """Rules that have no words for it show what the seat observes, unless that is old news."""
        if own := presentation_of(current_rules(self._episode)).situation(turn):
            return own
        observed, at_first = map(observation_in_words, (turn, self._narrator.view(self._seat)))
        return "" if observed == at_first and self._summary() else observed

    def _rules_in_words(self) -> str:
        """Those that the briefing does not tell."""
        sentences = [presentation.rules() for presentation in self._narrator.presentations]
        if self._talks:
            own = self._talks.own
            sentences += [presentation_of(each).rules() for each in (own.protocol, own.side.domain)]
            sentences = [each for each in sentences if each not in own.briefing] + own.terms()
        return " ".join(filter(None, dict.fromkeys(sentences)))

    def _with_codes(self, appraisal: Appraisal) -> dict[str, Any]:
        assert self._talks
        shown, entries = dict(vars(appraisal)), None
        with suppress(InputError):  # Another seat's offer may have no codes in this seat's view.
            entries = self._talks.offer.entries_of(shown.pop("deal"))
        return shown | {"codes": entries}

    def _play(self, advance: Callable[[], object]) -> None:
        """Until the person is to act again, or the game is over."""
        episode, rows = self._episode, []
        failure: tuple[str, ...] = ()
        try:
            advance()
            if not episode.pending:
                rows = [row_of(self._trial.record(episode).metrics, self._description.columns)]
        except BaseException as error:
            failure = error_line(error), storable(traceback.format_exc())
        if episode.pending:
            labels = {"domain": self._seating.game}
            self._replay = Replay(self._narrator.read(episode.events), {"labels": labels})
            self._talks = self._current_talks()
            return
        events = compact([[event.to_dict() for event in episode.log]])
        seconds = time.perf_counter() - self._started
        self._result = Finished(seconds, compact(rows), events, *failure)

    def _current_talks(self) -> _Talks | None:
        if not isinstance(rules := current_rules(self._episode), Protocol):
            return None
        if self._talks and self._talks.own.protocol is rules:
            return self._talks
        choices = self._episode.choices(self._seat)
        offer = next((choice for choice in choices if choice.name == OFFER), None)
        own = BargainingSeat(self._episode, self._seat, self._seating.model)
        return _Talks(own, offer_form(offer, own.side))

    def _store(self, result: Finished) -> tuple[str, int]:
        config = dict(self._trial.config)
        labels = {f"agent_{seat}": agent for seat, agent in enumerate(config["agents"])}
        labels = {"domain": config["domain"], **labels}
        if config["rounds"] is not None:
            labels["round_limit"] = config["rounds"]
        cell = Cell(self._kind, config, labels, 1)
        with _ONE_WRITER:
            position, repetition = add_game(
                self._games, self._home, cell, self._description, self._seed, result
            )
        return StorePages(self._games).address(position), repetition
