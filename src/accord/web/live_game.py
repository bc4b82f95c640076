"""One game in which a person has a seat, from its first move to its place in the store."""

import threading
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from accord.api.names import as_agent
from accord.api.playing import set_up
from accord.core.acts import Act
from accord.core.errors import IllegalActError, InputError, check_choice
from accord.core.presentation import in_words, presentation_of
from accord.core.seating import Agent
from accord.games.protocol import Protocol
from accord.games.stages import Staged
from accord.rendering.narration import Narrator, summary_in
from accord.rendering.sentences import observation_in_words
from accord.studies.execution.messages import Finished
from accord.studies.execution.values import compact, error_line, row_of, storable
from accord.studies.games import PERSON
from accord.studies.negotiations import person_trial
from accord.studies.plan import Cell, Description
from accord.studies.store.played_games import add_game
from accord.web import seat_view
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


class _Talks(NamedTuple):
    """The negotiation that the person is in: the whole game, or its current stage."""

    protocol: Protocol
    seat: int
    """The person's, as the protocol numbers it."""
    title: str
    offer: OfferForm


class LiveGame:
    """The seed fixes the others' secrets, so it stays here until the game is stored."""

    def __init__(self, seating: Seating, seed: int, games: Path, home: Path) -> None:
        self._seating, self._seed, self._games, self._home = seating, seed, games, home
        self._seat = seating.agents.index(PERSON)
        config = {"domain": seating.game, "agents": list(seating.agents), "rounds": seating.rounds}
        with within(home):
            agents = [Agent(name) if name == PERSON else as_agent(name) for name in seating.agents]
            self._episode = set_up(seating.game, agents, seed, seating.rounds)
            self._kind, self._trial = person_trial(config | {"offer_cost": None, "games": 1})
            self._description = Description(self._trial.version(), self._trial.columns())
        self._narrator = narrator = Narrator(self._episode.rules, seed)
        self._title = seating.title or narrator.title or seat_view.public_name(narrator.game_name)
        self._lock = threading.RLock()
        self._talks: _Talks | None = None
        self._stored_at: tuple[str, int] | None = None
        self._result: Finished | None = None
        self._moves = 0
        self._started = time.perf_counter()
        self._play(self._episode.play)

    def state(self) -> dict[str, Any]:
        with self._lock:
            if self._result is not None:
                self._stored_at = self._stored_at or self._store(self._result)
                return {"stored": self._stored_at}
            talks, turn = self._talks, self._episode.turn(self._seat)
            offer = None if talks is None else turn.offer
            return self._replay.seen_by(self._seat, is_playing=True) | {
                "title": self._title,
                "who": self._narrator.name(self._seat),
                "summary": self._summary(),
                "rules": " ".join(filter(None, dict.fromkeys(self._rules_in_words()))),
                "situation": self._situation(turn),
                "negotiation": talks and {"title": talks.title, "seat": talks.seat},
                "offer": None if offer is None else self._appraised(offer, turn),
                "choices": [form.to_dict() for form in self._forms().values()],
                "panels": self._panels(),
                "move": self._moves,
            }

    def appraise(self, entries: Sequence[Any]) -> dict[str, Any]:
        """A draft of an offer, as if it were accepted."""
        with self._lock:
            if self._result is not None or self._talks is None:
                raise InputError("No offer can be made now. Reload the page.")
            draft: Any = self._checked(self._talks.offer.act(entries))
            turn = self._episode.turn(self._seat)
            # The answer comes once the draft has been counted among the offers.
            appraisal = self._appraised(draft.deal, turn._replace(offers_made=turn.offers_made + 1))
            return appraisal | {"panels": self._panels(draft.deal)}

    def move(self, number: int, name: str, entries: Sequence[Any], text: str) -> dict[str, Any]:
        """`number` is the state's `move`, so that a second click or an old tab plays nothing."""
        with self._lock:
            if self._result is not None or number != self._moves:
                raise InputError("The game has moved on since. Reload the page.")
            forms = self._forms()
            check_choice("act", name, list(forms))
            if not forms[name].choice.is_open:
                raise InputError(f"You cannot {name} now.")
            act = forms[name].act(entries, storable(text))
            self._checked(act)  # Within `_play`, a refusal would count as the game's failure.
            self._moves += 1
            self._play(partial(self._episode.submit, self._seat, act))
            return self.state()

    def _checked(self, act: Act) -> Act:
        try:
            return self._episode.check(self._seat, act)
        except IllegalActError as error:
            _, is_no_deal, fault = str(error).rpartition(" is not a deal: ")
            raise InputError(f"That is no deal: {fault}" if is_no_deal else fault) from None

    def _forms(self) -> dict[str, Form]:
        episode, talks = self._episode, self._talks
        presentation = presentation_of(talks.protocol if talks else episode.rules)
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
        return summary_in(talks.protocol.domain, talks.seat)

    def _situation(self, turn: Any) -> str:
        """Rules that have no words for it show what the seat observes, unless that is old news."""
        rules = self._talks.protocol if self._talks else self._episode.rules
        if own := presentation_of(rules).situation(turn):
            return own
        observed, at_first = map(observation_in_words, (turn, self._narrator.view(self._seat)))
        return "" if observed == at_first and self._summary() else observed

    def _rules_in_words(self) -> list[str]:
        sentences = [presentation.rules() for presentation in self._narrator.presentations]
        if self._talks is None:
            return sentences
        protocol, seat, *_ = self._talks
        side = presentation_of(protocol.domain).side(seat)
        sentences += [presentation_of(each).rules() for each in (protocol, side.domain)]
        without = in_words(round(side.domain.view(side.seat).reservation, 3))
        sentences.append(f"Gains are over the {without} that you get without a deal.")
        if protocol.offer_cost:
            sentences.append(f"Each offer costs every seat {in_words(protocol.offer_cost)}.")
        if (discount := protocol.domain.discount(seat)) < 1:
            sentences.append(
                f"With each offer everything is worth less, down to {discount:.3g} times its "
                "worth by the last. The gains shown count that."
            )
        return sentences

    def _appraised(self, deal: Any, turn: Any) -> dict[str, Any]:
        """With what the store would hold if the deal were accepted in that turn."""
        assert self._talks
        protocol, seat, _, form = self._talks
        domain, is_answered = protocol.domain, turn.offers_made < turn.rounds
        presentation, entries = presentation_of(domain), None
        with suppress(InputError):  # Another seat's offer may have no codes in this seat's view.
            entries = form.entries_of(presentation.side(seat, deal).deal)
        return {
            "codes": entries,
            "text": presentation.describe(deal, seat),
            "gain": seat_view.gain(domain, seat, deal, turn.time) if is_answered else None,
            "objection": domain.objection(seat, deal),
            "range": seat_view.gain_range(domain, seat, deal),
            "cost": protocol.offer_cost * turn.offers_made,
        }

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
        protocol, seat, title = self._episode.rules, self._seat, ""
        if isinstance(protocol, Staged):
            stage, protocol, _ = self._episode.state.current
            seat, title = stage.seats.index(seat), stage.title
        if not isinstance(protocol, Protocol):
            return None
        if self._talks and self._talks.protocol is protocol:
            return self._talks
        choices = self._episode.choices(self._seat)
        offer = next((choice for choice in choices if choice.name == OFFER), None)
        side = presentation_of(protocol.domain).side(seat)
        return _Talks(protocol, seat, title, offer_form(offer, side))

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
