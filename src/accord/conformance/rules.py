"""`check_rules`."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from accord.api.playing import GameLike, set_up, start
from accord.conformance.games import LEGAL, PRIVATE, REPEATS, Effort, changed, failing
from accord.conformance.negotiators import AgentLike, maker
from accord.conformance.surface import digest, members
from accord.core.acts import Act
from accord.core.domain import View
from accord.core.errors import ConformanceError, IllegalActError, InputError, quote
from accord.core.presentation import Moment, Panel, presentation_of
from accord.core.rules import Announcement, Move, Rules
from accord.core.seeds import generator
from accord.core.validation import validate
from accord.games.checked_rules import checked
from accord.games.episode import Episode
from accord.games.protocol import Protocol
from accord.games.stages import Staged

PURE = "a step changes nothing"
SHOWN = "it can be shown"
MAX_ACTS = 10_000
_TRIES = 1000

StateTwin = Callable[[Any, int], Any]
"""From a state and a seat, a state that differs only in what that seat must not know."""


@dataclass(frozen=True)
class _Nonsense(Act):
    """An act that no rules know."""


def check_rules(
    game: GameLike,
    *,
    agent: AgentLike | None = None,
    twin: StateTwin | None = None,
    protocol: str | Protocol | None = None,
    seeds: int = 5,
) -> list[str]:
    """Raise ConformanceError unless a game ends, pays, repeats, is pure, and keeps its secrets.

    It is played by random draws from its `choices`, and by the `agent` in every seat if one is
    given. `twin(state, seat)` changes what the seat must not know. To check a `protocol`, give a
    domain for the game. Returns the checks that passed.
    """
    validate(Effort, {"seeds": seeds, "rounds": 2}, "check_rules")
    make = None if agent is None else maker(agent)
    for seed in range(seeds):
        episode = set_up(game, None, seed, protocol=protocol)
        where, seats = f"{episode.rules.name}, seed {seed}", range(episode.rules.seats)
        is_drawn = not episode.pending or bool(episode.choices(episode.pending[0]))
        if not is_drawn:
            if make is None or twin is not None:
                raise InputError(
                    f"{episode.rules.name} has no choices to draw from. Define them, or give an "
                    "agent and no twin."
                )
        else:
            acts = _play_at_random(episode, twin, where)
            with failing(REPEATS, where):
                again = set_up(game, None, seed, protocol=protocol)
                for seat, act in acts:
                    again.submit(seat, act)
            _check_same(episode, again, where)
        if make is not None:
            with failing(LEGAL, where):
                first, second = (
                    start(game, [make() for _ in seats], seed, protocol=protocol) for _ in range(2)
                )
                _check_ending(first, where)
            _check_same(first, second, where)
    return [LEGAL, REPEATS, SHOWN, *[PURE] * is_drawn, *[PRIVATE] * (twin is not None)]


def _play_at_random(episode: Episode, twin: StateTwin | None, where: str) -> list[tuple[int, Act]]:
    rules, rng, played = episode.rules, generator(episode.seed, "acts"), list[tuple[int, Act]]()
    has_differed = twin is None
    while pending := episode.pending:
        if len(played) > MAX_ACTS:
            raise ConformanceError(LEGAL, f"{where}: it is not over after {MAX_ACTS:,} acts.")
        with failing(LEGAL, where):
            acts = {seat: _drawn(episode, seat, rng, where) for seat in sorted(pending)}
            _check_pure(rules, episode.state, {n: episode.check(n, acts[n]) for n in acts}, where)
            if twin is not None:
                has_differed |= _check_private(rules, episode.state, twin, where)
            for seat, act in acts.items():
                episode.submit(seat, act)
        played += acts.items()
    if not has_differed:
        raise InputError(f"{where}: no seat sees any change in a twin, so no leak could show.")
    with failing(LEGAL, where):
        _check_ending(episode, where)
    return played


def _drawn(episode: Episode, seat: int, rng: np.random.Generator, where: str) -> Act:
    with suppress(IllegalActError):  # Any other error is a fault.
        episode.check(seat, _Nonsense())
    choices, reason = [each for each in episode.choices(seat) if each.is_open], "none is open"
    # A kind with many values is likelier, or most negotiations would end at their first act.
    weights = np.array([1 + 4 * bool(each.parts) * (not each.is_speech) for each in choices])
    for _ in range(_TRIES * bool(choices)):
        choice = choices[rng.choice(len(choices), p=weights / weights.sum())]
        codes = [int(rng.integers(len(part.values))) for part in choice.parts]
        try:
            act = choice.act(codes, text="Hello.") if choice.is_speech else choice.act(codes)
            episode.check(seat, act)
        except IllegalActError as error:
            reason = str(error)
        else:
            return act
    raise ConformanceError(LEGAL, f"{where}: no choice of seat {seat} is admitted: {reason}")


def _check_pure(rules: Rules[Any], state: Any, acts: Mapping[int, Act], where: str) -> None:
    def seen(state: Any) -> bytes:
        return digest([rules.to_act(state), *(rules.observe(state, n) for n in range(rules.seats))])

    def stepped() -> tuple[bytes, bytes]:
        following, events = checked(rules).step(state, dict(acts))
        return seen(following), digest([e for e in events if isinstance(e, Move | Announcement)])

    before, first = seen(state), stepped()
    if seen(state) != before or stepped() != first:
        raise ConformanceError(
            PURE,
            f"{where}: the step with {quote(dict(acts))} changed its state or the rules, or drew "
            "from a generator. Return a new state, and keep the seed in it.",
        )


def _check_private(rules: Rules[Any], state: Any, twin: StateTwin, where: str) -> bool:
    """Returns whether some twin changed what another seat sees."""
    has_differed = False
    for seat in range(rules.seats):
        other = twin(state, seat)
        own, changed_own = _shown(rules, state, seat), _shown(rules, other, seat)
        if leaks := [method for method in own if own[method] != changed_own[method]]:
            raise ConformanceError(
                PRIVATE, f"{where}: `{leaks[0]}` gives seat {seat} something else in the twin."
            )
        has_differed = has_differed or any(
            _shown(rules, state, n) != _shown(rules, other, n) for n in range(rules.seats)
        )
    return has_differed


def _shown(rules: Rules[Any], state: Any, seat: int) -> dict[str, bytes]:
    view = rules.view(state, seat)
    choices = rules.choices(state, seat) if seat in rules.to_act(state) else ()
    return {
        "observe": digest(rules.observe(state, seat)),
        "view": digest(members(view, (), rules.seats) if isinstance(view, View) else view),
        "choices": digest([(each.name, each.parts, each.is_open) for each in choices]),
    }


def _check_ending(episode: Episode, where: str) -> None:
    if episode.payoffs is None and not any(event.kind == "void" for event in episode.events):
        raise ConformanceError(
            LEGAL, f"{where}: `payoffs` returned None, and no `void` event says why."
        )
    for event in episode.events:
        event.to_dict()
    episode.result  # noqa: B018 - that it can be built is the check
    with failing(SHOWN, where):
        _check_shown(episode, where)


def _check_shown(episode: Episode, where: str) -> None:
    """Asks the presentation directly, since a replay passes over a sentence that fails."""

    def expect(member: str, given: Any, kind: Any, wanted: str) -> None:
        if not isinstance(given, kind):
            raise ConformanceError(
                SHOWN, f"{where}: `{member}` gives {quote(given)}, not {wanted}."
            )

    presentation, events = presentation_of(episode.rules), episode.events
    expect("title", presentation.title, str, "a string")
    expect("rules", presentation.rules, Callable, "a method")
    expect("rules()", presentation.rules(), str, "a string")
    if isinstance(episode.rules, Staged | Protocol):  # Their domains present the rest.
        return
    state = episode.rules.initial(episode.seed)
    views = {seat: episode.rules.view(state, seat) for seat in range(episode.rules.seats)}
    for event in events:
        expect("sentence()", presentation.sentence(event), str | None, "a string or None")
    moments = [Moment(None, views, events[:1]), Moment(None, views, events)]
    for seat, view in views.items():
        expect("summary()", presentation.summary(view), str, "a string")
        moments.append(Moment(seat, {seat: view}, episode.seen_by(seat)))
    for moment in moments:
        expect("panels()", panels := presentation.panels(moment), list | tuple, "a list of panels")
        for panel in panels:
            expect("panels()", panel, Panel, "an accord.Panel")
            panel.to_dict()


def _check_same(first: Episode, second: Episode, where: str) -> None:
    if change := changed(first.events, second.events):
        raise ConformanceError(
            REPEATS, f"{where}: played again, {change}. Draw only from what the seed fixes."
        )
