"""The built-in names, and the step from a spec or path to a domain or negotiator."""

import inspect
import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext, suppress
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any, TypeGuard

from accord.agents.negmas.classes import adapted, is_negmas
from accord.core.domain import Domain
from accord.core.errors import InputError, quote
from accord.core.files import StrPath
from accord.core.finite import check_domain_numbers
from accord.core.negotiator import Negotiator
from accord.core.origins import is_built_in
from accord.core.registry import Family, Registry, Wrapper, check_complete
from accord.core.rules import Rules
from accord.core.seating import Agent
from accord.core.seeds import SeededGlobals, derive_seed
from accord.core.specs import name_of, parse_spec
from accord.gdl.game import Game

DomainLike = Domain[Any] | Game | StrPath | Mapping[str, Any]
AgentLike = str | Negotiator | Agent | Callable[..., Any] | None
"""What is callable is a class of negotiator, or a NegMAS negotiator."""

_GDL_SUFFIXES = (".kif", ".gdl", ".hrf")

DOMAINS: Registry[Domain[Any]] = Registry(
    "domain",
    Domain,
    {
        "casino": "accord.api.casino:casino",
        "centipede": "accord.domains.strategic.named:centipede",
        "colored-trails": "accord.domains.trails.colored:colored_trails",
        "dollar-auction": "accord.domains.strategic.named:dollar_auction",
        "energy-trails": "accord.domains.trails.energy:energy_trails",
        "gdl": "accord.domains.strategic.named:gdl",
        "gdl-trails": "accord.domains.strategic.named:gdl_trails",
        "genius": "accord.domains.issues.genius.folders:genius",
        "hypercube": "accord.domains.issues.generators:hypercube",
        "items": "accord.domains.issues.items:items",
        "linear": "accord.domains.issues.generators:linear",
        "prisoners-dilemma": "accord.domains.strategic.named:prisoners_dilemma",
        "queue-stack": "accord.domains.queue_stack.domain:queue_stack",
        "scenario-file": "accord.api.scenario_files:scenario_file",
    },
)
NEGOTIATORS: Registry[Negotiator] = Registry(
    "negotiator",
    Negotiator,
    {
        "tom": "accord.agents.tom.agent:TheoryOfMind",
        "bayes": "accord.agents.bayes.agent:Bayes",
        "mcns": "accord.agents.mcns.agent:MonteCarloNegotiationSearch",
        "arguing": "accord.agents.arguing.arguing:Arguing",
        "proposing": "accord.agents.arguing.proposing:Proposing",
        "llm": "accord.api.language_models:Llm",
        "boulware": "accord.agents.classic.agent:boulware",
        "linear": "accord.agents.classic.agent:linear",
        "conceder": "accord.agents.classic.agent:conceder",
        "hardliner": "accord.agents.classic.agent:hardliner",
        "random": "accord.agents.classic.agent:at_random",
        "tit-for-tat": "accord.agents.classic.agent:tit_for_tat",
        "micro": "accord.agents.classic.agent:micro",
        "frequency": "accord.agents.classic.agent:frequency",
        "classic": "accord.agents.classic.agent:Classic",
        "random-move": "accord.agents.random_move:RandomMove",
        "free-rider": "accord.agents.scripted:FreeRider",
        "conditional-cooperator": "accord.agents.scripted:ConditionalCooperator",
    },
)
NEGOTIATORS.families["negmas"] = Family(
    "accord.agents.negmas.classes:seat_factory",
    "Atlas3",
    "A negotiator of NegMAS or negmas-genius-agents, with its own parameters. "
    "Needs the negmas extra.",
    [
        {
            "name": "brief",
            "default": True,
            "description": "Fill in a discount or reservation value that an ANAC port never reads",
        },
        {
            "name": "league",
            "default": 2026,
            "description": "With 2024 it is told its partner's utility, as that league's were",
        },
    ],
)
NEGOTIATORS.adapt = adapted
NEGOTIATORS.wrapper = Wrapper("voice", "accord.api.voices:wrapped")

GAMES: Registry[Rules[Any]] = Registry(
    "game",
    Rules,
    {
        "campus": "accord.energy.campus_game:campus",
        "gdl-match": "accord.api.games:gdl_match",
        "one-shot": "accord.api.games:one_shot",
        "public-goods": "accord.games.society.games:PublicGoods",
        "queue-stack-game": "accord.api.games:queue_stack_game",
        "voting": "accord.games.society.games:Voting",
    },
)


def uses_model(spec: str) -> bool:
    """Whether this negotiator or its voice calls a language model. It imports a user's class."""
    name = name_of(spec) if name_of(spec) in NEGOTIATORS.built_in else parse_spec(spec).name
    return bool(getattr(NEGOTIATORS.factory(name), "uses_model", False) or voice_models(spec))


def is_model(spec: str) -> bool:
    """Whether a built-in language model itself decides. It imports no user's class."""
    return name_of(spec) in NEGOTIATORS.built_in and uses_model(name_of(spec))


def voice_models(spec: str) -> list[str]:
    """The language models that a spec gives to its voice."""
    with suppress(InputError):  # Building it says what is wrong.
        return [name for key, name in parse_spec(spec).parameters.items() if key == "voice_model"]
    return []


def adviser_of(spec: str) -> str | None:
    """The spec of the negotiator that advises an `llm`."""
    given = parse_spec(spec).parameters.get("adviser") if name_of(spec) == "llm" else None
    return given and given.replace(";", ",")


def with_voice(spec: str, voice: str = "candid") -> str:
    """The spec with a voice, unless it has one or a model speaks for it already."""
    parameters = parse_spec(spec).parameters
    if "voice" in parameters or uses_model(spec):
        return spec
    return f"{spec.rstrip(' :,')}{',' if parameters else ':'}voice={voice}"


def load(
    spec_or_path: DomainLike, seed: int = 0, *, profiles: Sequence[str | int] | None = None
) -> Domain[Any]:
    """A domain from a spec string, a scenario, or a GDL game or its .kif file.

    A scenario is Accord's own, a folder in the format of Genius, GeniusWeb or NegMAS, or a NegMAS
    `Scenario`. The seed picks the instance where a spec names a family of random games, and the
    ranking of an uncertain profile. `profiles` seats some of an issue domain's profiles, given by
    name, file name or position from 0.
    """
    domain = load_unchecked(spec_or_path, seed, profiles)
    if not is_built_in(domain):  # The built-in readers refuse what is not finite.
        check_domain_numbers(domain)
    elif hasattr(domain, "with_seed"):  # What a seat is shown may be drawn anew for each game.
        domain = domain.with_seed(seed)
    return domain


def load_unchecked(
    spec_or_path: DomainLike, seed: int, profiles: Sequence[str | int] | None = None
) -> Domain[Any]:
    if _is_place(spec_or_path):
        from accord.domains.issues.formats import read_scenario

        if found := read_scenario(Path(spec_or_path), profiles):
            return found
    if profiles is not None:
        from accord.domains.issues.seating import reseat

        return reseat(load(spec_or_path, seed), profiles)
    if isinstance(spec_or_path, Domain):
        return spec_or_path
    if isinstance(spec_or_path, str) and not is_path(spec_or_path):
        if is_game(spec_or_path):
            raise not_a_domain(spec_or_path)
        # A stream of its own, or an agent's first draws would repeat the domain's secrets.
        is_foreign = _import_foreign(DOMAINS, spec_or_path)
        with SeededGlobals(derive_seed(seed, "domain")) if is_foreign else nullcontext():
            return DOMAINS.build(spec_or_path, seed)
    if isinstance(spec_or_path, Game) or is_gdl_file(spec_or_path):
        from accord.domains.strategic.domain import strategic_domain
        from accord.gdl import loading

        game = spec_or_path if isinstance(spec_or_path, Game) else loading.load(spec_or_path)
        return strategic_domain(game)

    if isinstance(spec_or_path, Mapping | str | os.PathLike):
        return _scenario(spec_or_path)
    if _is_negmas_scenario(spec_or_path):
        from accord.agents.negmas.scenarios import import_scenario

        return import_scenario(spec_or_path)
    raise InputError(f"{quote(spec_or_path)} is not a domain, a spec string or a path.")


def _scenario(given: Mapping[str, Any] | StrPath) -> Domain[Any]:
    from accord.domains.scenarios import from_file, from_scenario

    try:
        if isinstance(given, Mapping):
            return from_scenario(given, "scenario")
        return from_file(Path(given))
    except InputError:
        # CaSiNo's records have no `kind`, and its files are larger than a scenario may be.
        from accord.api.casino import casino_file, casino_record

        if found := casino_record(given) if isinstance(given, Mapping) else casino_file(given):
            return found
        raise


def _is_place(given: DomainLike) -> TypeGuard[StrPath]:
    return is_path(given) if isinstance(given, str) else isinstance(given, os.PathLike)


def _is_negmas_scenario(given: object) -> bool:
    """Whoever has one has imported NegMAS, so asking need not."""
    return isinstance(given, getattr(sys.modules.get("negmas.inout"), "Scenario", ()))


def is_gdl_file(place: DomainLike) -> TypeGuard[StrPath]:
    return isinstance(place, str | os.PathLike) and Path(place).suffix.lower() in _GDL_SUFFIXES


def negotiator(spec: str) -> Negotiator:
    """A negotiator from a spec string. Seat the same one again and it keeps what it learned."""
    return NEGOTIATORS.build(spec)


def as_agent(agent: AgentLike) -> Agent:
    if agent is None:
        return Agent("open")
    if isinstance(agent, str):
        return Agent(agent, negotiator(agent), partial(negotiator, agent))
    if isinstance(agent, Negotiator):
        return Agent(type(agent).__name__, agent)
    if isinstance(agent, Agent):
        return agent
    if isinstance(agent, type) and (is_negmas(agent) or issubclass(agent, Negotiator)):
        make = partial(_built_unaided, agent)
        return Agent(agent.__name__, make(), make)
    if is_negmas(agent):
        return Agent(type(agent).__name__, adapted(agent))
    raise _not_an_agent(agent)


def _built_unaided(kind: type[Any]) -> Negotiator:
    check_complete(kind.__name__, kind)
    factory: Callable[[], Negotiator] = adapted(kind)
    try:
        inspect.signature(factory).bind()
    except TypeError as error:
        raise InputError(f"{kind.__name__} is {error}. Give an instance.") from None
    return factory()


def as_agents(agents: Iterable[AgentLike]) -> list[Agent]:
    listed = listed_agents(agents)
    instances = [id(each) for each in listed if is_negmas(each) and not isinstance(each, type)]
    if len(set(instances)) < len(instances):
        raise InputError("One negotiator cannot take two seats. Make one for each seat.")
    return list(map(as_agent, listed))


def listed_agents(agents: Iterable[Any], may_be_open: bool = True) -> list[Any]:
    if isinstance(agents, str) or not isinstance(agents, Iterable):
        raise InputError('Give a list with an agent for each seat, such as ["bayes", "boulware"].')
    listed = list(agents)
    if not may_be_open and any(agent is None for agent in listed):
        raise _not_an_agent(None)
    return listed


def _not_an_agent(given: object) -> InputError:
    return InputError(
        f"{quote(given)} is not a spec string or an instance of accord.Negotiator. A class of "
        "those will do as well, and so will a NegMAS negotiator or its class."
    )


def is_game(spec: str) -> bool:
    """Whether it names rules of their own, and not a domain. It imports a class that it names."""
    name = name_of(spec)
    if name in DOMAINS.built_in or name in GAMES.built_in or is_path(spec):
        return name in GAMES.built_in
    name = parse_spec(spec).name
    if ":" not in name:
        return name in GAMES.targets()
    factory = DOMAINS.factory(name)
    return isinstance(factory, type) and issubclass(factory, Rules)


def game_meant_by(spec: str) -> str | None:
    """The game whose name is the nearest to a misspelt one, if no domain's is nearer."""
    name = name_of(spec)
    known = [*DOMAINS.targets(), *GAMES.targets()]
    if name in known or is_path(spec) or ":" in parse_spec(spec).name:
        return None
    nearest = get_close_matches(name, known, n=1)
    return next((each for each in nearest if each in GAMES.targets()), None)


def not_a_domain(game: object) -> InputError:
    return InputError(
        f"{quote(game)} is a game with its own rules, and not a domain. Play it with "
        "`accord play`, or accord.start."
    )


def runs_users_code(game: object, agents: Iterable[AgentLike]) -> bool:
    """Such code may draw from the global generators."""
    seated = (each.negotiator if isinstance(each, Agent) else each for each in agents)
    foreign = [_import_foreign(NEGOTIATORS, each) for each in seated if each is not None]
    if isinstance(game, Domain | Rules):
        foreign.append(not is_built_in(game))
    elif isinstance(game, str) and not is_path(game):
        foreign.append(_import_foreign(GAMES if is_game(game) else DOMAINS, game))
    return any(foreign)


def globals_seed(game: object, seed: int) -> int:
    """The seed of the global generators in that game.

    Where a user's game is handed the seed, it may draw its secrets from `random.Random(seed)`. An
    agent that calls `random.random()` must then get other numbers. Accord's own games never do.
    """
    is_handed = isinstance(game, Rules) and not is_built_in(game)
    if isinstance(game, str) and not is_path(game):
        registry = GAMES if is_game(game) else DOMAINS
        is_handed = _import_foreign(registry, game) and (
            registry is GAMES or DOMAINS.takes_seed(game)
        )
    return derive_seed(seed, "globals") if is_handed else seed


def _import_foreign(registry: Registry[Any], given: object) -> bool:
    """Whether it is a user's code. That is imported now, so that importing cannot move a seed."""
    if not isinstance(given, str):
        return not is_built_in(given)
    name = parse_spec(given).name
    return registry.module_of(name) is not None and callable(registry.factory(name))


def is_path(text: str) -> bool:
    """Built-in names win over files, so that a stray file cannot change what a spec means."""
    name, colon, _ = text.partition(":")
    if name_of(text) in (*DOMAINS.built_in, *GAMES.built_in):
        return False
    looks_like_one = any(mark in name for mark in "/\\") or (not colon and "." in name)
    return looks_like_one or bool(Path(text).drive) or os.path.exists(text)  # noqa: PTH110
