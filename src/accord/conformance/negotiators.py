"""`check_negotiator`."""

from collections.abc import Callable
from functools import partial
from typing import Any

from accord.api.names import DomainLike, as_agent, load
from accord.api.playing import refusal
from accord.conformance.games import LEGAL, PRIVATE, REPEATS, Effort, Lineup, Maker
from accord.conformance.kinds import KINDS, Twin
from accord.conformance.twins import twin_of
from accord.core.domain import Domain
from accord.core.errors import IncompatibleError, InputError, quote
from accord.core.negotiator import Negotiator
from accord.core.validation import validate

AgentLike = str | Callable[[], Negotiator]


def check_negotiator(
    agent: AgentLike,
    domain: DomainLike | None = None,
    *,
    twin: Twin | None = None,
    seeds: int = 2,
    rounds: int = 12,
) -> dict[str, list[str]]:
    """Raise ConformanceError unless a negotiator acts legally, repeats, and uses no secret.

    `agent` is a spec, a class, or a function that makes a new one. It plays itself and `random`
    on the `domain`, or on every kind of domain that has what it needs. A given domain needs a
    `twin` for the leak check, as in `check_domain`. Returns the checks passed on each domain.
    """
    effort = validate(Effort, {"seeds": seeds, "rounds": rounds}, "check_negotiator")
    make = maker(agent)
    if domain is not None:
        loaded = load(domain)
        return {loaded.name: check_games(make, loaded, twin, effort)}
    if twin is not None:
        raise InputError("check_negotiator: a twin is of one domain. Give that domain too.")
    player, passed, reasons = make(), {}, []
    for kind in KINDS:
        example = kind.load()
        if reason := refusal(player, example):
            reasons.append(reason)
        else:
            passed[kind.name] = check_games(make, example, kind.twin, effort)
    if not passed:
        raise IncompatibleError(
            f"{player.name} plays no built-in kind of domain: {reasons[0]}. Give it a domain."
        )
    return passed


def maker(agent: AgentLike) -> Maker:
    if isinstance(agent, str):
        return partial(as_agent, agent)
    if isinstance(agent, Negotiator) or not callable(agent):
        raise InputError(
            f"{quote(agent)}: each game needs a new negotiator. Give a spec string, a class, or a "
            "function that makes one."
        )
    try:
        first, second = agent(), agent()
    except TypeError as error:
        raise InputError(f"{quote(agent)} must make a negotiator unaided: {error}") from error
    if first is second:
        raise InputError(f"{quote(agent)} must make a new negotiator each time.")
    return lambda: as_agent(agent())


def check_games(make: Maker, domain: Domain[Any], twin: Twin | None, effort: Effort) -> list[str]:
    seats, rival = range(domain.seats), maker("random")
    tables = [[make] * domain.seats]
    if not refusal(rival(), domain):
        tables += [[make if seat == own else rival for seat in seats] for own in seats]
    twins: dict[int, Domain[Any]] = {}
    for seed in range(effort.seeds):
        for makers in tables:
            lineup = Lineup(makers, seed, effort.rounds)
            first = lineup.play(domain)
            lineup.check_repeats(first, domain)
            for seat in seats:
                if twin and makers[seat] is make:
                    if seat not in twins:
                        twins[seat] = twin_of(domain, seat, twin, first.offers)
                    lineup.check_private(first, twins[seat], seat)
    return [LEGAL, REPEATS, PRIVATE] if twin else [LEGAL, REPEATS]
