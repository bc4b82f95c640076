"""Games by the rules of the 2026 league, played and scored by NegMAS alone.

The league's entries come from `pip install --no-deps anl-agents==0.2.0`.
"""

import contextlib
import io
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np
from negmas.preferences.ops import compare_ufuns
from negmas.sao import SAOMechanism

import accord
from accord.core.user_modules import import_named
from benchmarks.corpus import corpus_folder

STEPS = 100
_PACKAGE = "anl_agents"

Pair = tuple[str, str]


class Game(NamedTuple):
    offers: int
    gains: tuple[float, ...]
    accuracies: tuple[float, ...]
    scores: tuple[float, ...]


def entries(**which: bool) -> list[str]:
    paths = import_named(f"{_PACKAGE}.registry").get_participants(2026, **which)
    return [":".join(path.rsplit(".", 1)) for path in paths]


def finalists() -> list[str]:
    return entries(finalists_only=True)


def short_name(agent: str) -> str:
    return agent.split(":")[1] if agent.startswith(_PACKAGE) else f"`{agent}`"


def undiscounted(folder: str) -> list[Any]:
    """The utility functions of an ANAC folder."""
    ufuns = accord.to_negmas_domain(corpus_folder("anac", folder))[1]
    for ufun in ufuns:
        ufun.discount_factor = 1.0
    return list(ufuns)


def in_negmas(ufuns: Any, pair: Pair, seed: int = 0) -> Game | None:
    """None if one of the league's entries fails. `seed` is for Accord's negotiators."""
    space = ufuns[0].outcome_space
    mechanism = SAOMechanism(outcome_space=space, n_steps=STEPS)
    with contextlib.redirect_stdout(io.StringIO()):
        agents = [_agent(spec, seed) for spec in pair]
        for agent, ufun in zip(agents, deepcopy(ufuns), strict=True):
            mechanism.add(agent, ufun=ufun)
        try:
            state = mechanism.run()
        except Exception:
            if failures := [agent._failure for agent in agents if getattr(agent, "_failure", None)]:
                raise failures[0] from None
            return None
        if state.has_error:
            return None
        accuracies = [
            compare_ufuns(agent.opponent_ufun, truth, "kendall_optimality", outcome_space=space)
            for agent, truth in zip(agents, ufuns[::-1], strict=True)
        ]
    gains = [float(ufun(state.agreement) - ufun.reserved_value) for ufun in ufuns]
    scores = np.add(gains, np.divide(accuracies, sum(accuracies) or 1.0))
    return Game(len(mechanism.offers), tuple(gains), tuple(accuracies), tuple(scores))


def _agent(spec: str, seed: int) -> Any:
    if not spec.startswith(_PACKAGE):
        return accord.to_negmas(spec, seed=seed)
    module, name = spec.split(":")
    return getattr(import_named(module), name)()
