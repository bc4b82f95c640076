"""From what a user names to a game under way."""

from collections.abc import Iterable
from contextlib import nullcontext
from functools import cache
from typing import Any

from accord.agents.negmas import AnyNegmasSeat
from accord.agents.tracking import TrackedResult, Tracker
from accord.api.names import (
    GAMES,
    AgentLike,
    DomainLike,
    as_agents,
    game_meant_by,
    globals_seed,
    is_game,
    listed_agents,
    load,
    not_a_domain,
    runs_users_code,
)
from accord.core.domain import Domain
from accord.core.errors import IncompatibleError, InputError, quote
from accord.core.negotiator import Negotiator
from accord.core.parts import completed
from accord.core.rules import Rules
from accord.core.seating import Agent, unmet_need
from accord.core.seeds import SeededGlobals
from accord.core.specs import name_of
from accord.games.episode import Episode
from accord.games.protocol import Protocol, protocol_for
from accord.games.result import Result
from accord.games.stages import Staged
from accord.games.timed_episode import MOST_TIMED_OFFERS, Stopwatch, TimedEpisode

GameLike = DomainLike | Rules[Any]


def start(
    game: GameLike,
    agents: Iterable[AgentLike] | None = None,
    seed: int = 0,
    rounds: int | None = None,
    *,
    offer_cost: float | None = None,
    protocol: str | Protocol | None = None,
    time_limit: float | None = None,
) -> Episode:
    """Start any game, or a negotiation over any domain, and play until an open seat is to act.

    A seat is open where its agent is None, and all are if no agents are given. Act for one with
    `submit`. `rounds`, `offer_cost` and `protocol` are those of each negotiation. A single
    negotiation may also have a `time_limit`, in seconds.
    """
    return _play(game, agents, seed, rounds, offer_cost, protocol, time_limit)


def _play(
    game: GameLike,
    agents: Iterable[AgentLike] | None,
    seed: int,
    rounds: int | None,
    offer_cost: float | None,
    protocol: str | Protocol | None,
    time_limit: float | None,
    tracker: Tracker | None = None,
) -> Episode:
    given = None if agents is None else listed_agents(agents)
    is_foreign = runs_users_code(game, given or ())
    generators = SeededGlobals(globals_seed(game, seed)) if is_foreign else None
    with generators or nullcontext():
        stopwatch = None if time_limit is None else Stopwatch(time_limit)
        terms = (rounds, offer_cost, protocol)
        return set_up(game, given, seed, *terms, generators, tracker, stopwatch).play()


def set_up(
    game: GameLike,
    agents: Iterable[AgentLike] | None,
    seed: int,
    rounds: int | None = None,
    offer_cost: float | None = None,
    protocol: str | Protocol | None = None,
    generators: SeededGlobals | None = None,
    tracker: Tracker | None = None,
    stopwatch: Stopwatch | None = None,
) -> Episode:
    """As `start`, but no move is made, and the global generators are left as they are."""
    seated = [] if agents is None else as_agents(agents)
    if stopwatch:
        _prepare_for_a_clock(game, seated)
    is_alone = stopwatch is not None and rounds is None
    most = MOST_TIMED_OFFERS if is_alone else rounds
    rules = rules_of(game, seated, seed, most, offer_cost, protocol)
    if isinstance(rules, Protocol) and len(seated) == rules.seats:
        for seat, agent in enumerate(seated):
            if isinstance(agent.negotiator, AnyNegmasSeat):
                agent.negotiator.share(rules.domain, seat)
        seated = tracker.seat(rules.domain, seated) if tracker else seated
    seated = as_agents([None] * rules.seats) if agents is None else seated
    if stopwatch and isinstance(rules, Protocol):
        return TimedEpisode(rules, seated, seed, generators, stopwatch, is_alone=is_alone)
    return Episode(rules, seated, seed, generators)


def _prepare_for_a_clock(game: GameLike, agents: Iterable[Agent]) -> None:
    if isinstance(game, Rules) or (isinstance(game, str) and is_game(game)):
        raise InputError(
            "time_limit is for one negotiation over a domain, and "
            f"{quote(getattr(game, 'name', game))} is a game with its own rules."
        )
    warm_up(agents)


def warm_up(agents: Iterable[Agent]) -> None:
    """Compile or load the code that they need, which would otherwise delay their first moves."""
    for agent in agents:
        _compile(tuple(getattr(agent.negotiator, "warm_up_games", ())))


@cache
def _compile(warm_up_games: tuple[tuple[str, str], ...]) -> None:
    for domain, agent in warm_up_games:
        negotiate(domain, [agent, agent])


def rules_of(
    game: GameLike,
    agents: list[Agent],
    seed: int,
    rounds: int | None = None,
    offer_cost: float | None = None,
    protocol: str | Protocol | None = None,
) -> Rules[Any]:
    if isinstance(game, str) and is_game(game):
        game = GAMES.build(game, seed)
    elif isinstance(game, str) and (meant := game_meant_by(game)):
        raise InputError(f"No game is named {quote(name_of(game))}. Did you mean {meant!r}?")
    if not isinstance(game, Rules):
        domain = load(game, seed)
        return protocol_for(agents, protocol).over(domain, rounds, offer_cost)
    if isinstance(game, Staged):
        return game.under(agents, rounds, offer_cost, protocol)
    if (rounds, offer_cost, protocol) != (None, None, None):
        raise InputError(
            f"rounds, offer_cost and protocol are for negotiations. Write the parameters of "
            f"{game.name} in its spec, as in public-goods:rounds=5."
        )
    return game


def negotiate(
    domain: DomainLike,
    agents: Iterable[AgentLike],
    seed: int = 0,
    rounds: int | None = None,
    *,
    offer_cost: float | None = None,
    protocol: str | Protocol | None = None,
    time_limit: float | None = None,
    track_models: bool = False,
) -> Result:
    """Play one negotiation, with the first agent opening.

    The `protocol` is "alternating-offers", unless another is named or an agent needs one.
    `rounds` limits the number of offers, and each costs every seat `offer_cost`. Both default
    to the domain's own. `time_limit` is a deadline in seconds, and the only one unless `rounds` is
    given. An agent's exception, or IllegalActError, ends the call.
    With `track_models`, `accord.measure` can tell how accurate the opponent models were.
    """
    if isinstance(domain, Rules) or (isinstance(domain, str) and is_game(domain)):
        raise not_a_domain(getattr(domain, "name", domain))
    agents = listed_agents(agents, may_be_open=False)
    tracker = Tracker() if track_models else None
    terms = (rounds, offer_cost, protocol, time_limit)
    result: Result = _play(domain, agents, seed, *terms, tracker).result
    return TrackedResult.of(result, tracker.readings()) if tracker else result


def refusal(agent: Agent | Negotiator | type[Negotiator], domain: Domain[Any]) -> str | None:
    """Why it cannot negotiate over the domain, by the tests that precede a game's first move."""
    negotiator = agent.negotiator if isinstance(agent, Agent) else agent
    if negotiator is None:
        return None
    try:
        rules = protocol_for([], negotiator.protocol or None).over(domain, 1)
    except IncompatibleError as error:
        return str(error).rstrip(".")
    state, needs = rules.initial(0), negotiator.needs
    views = (completed(rules.view(state, seat), needs) for seat in range(rules.seats))
    return next(filter(None, (unmet_need(negotiator, view, rules.seats) for view in views)), None)
