"""The step from a negotiator to one with a voice."""

from collections.abc import Mapping
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from accord.agents.voice.agent import Voice, VoiceSettings
from accord.api.names import AgentLike, as_agent, listed_agents
from accord.core.errors import InputError
from accord.core.files import StrPath
from accord.core.negotiator import Negotiator
from accord.core.validation import validate
from accord.dialogue.loading import trained_ranker
from accord.dialogue.predictions import Predicts
from accord.dialogue.priorities import PriorityReader


class _Settings(VoiceSettings):
    voice_ranker: Path | None = None


def voiced(
    agent: AgentLike,
    voice: str = "candid",
    *,
    trust: float | None = None,
    model: str | None = None,
    ranker: StrPath | None = None,
) -> Negotiator:
    """The agent with a voice, as the parameters `voice`, `voice_trust` and so on give a spec."""
    mind = as_agent(*listed_agents([agent], may_be_open=False)).negotiator
    assert mind is not None
    options = {"trust": trust, "model": model, "ranker": ranker}
    given = {f"voice_{key}": value for key, value in options.items() if value is not None}
    return wrapped(mind, {"voice": voice, **given}, "voiced")


def wrapped(mind: Negotiator, parameters: Mapping[str, Any], where: str) -> Voice:
    settings = validate(_Settings, parameters, where)
    if (place := settings.voice_ranker) is None:
        return Voice(mind, settings)
    if not place.exists():
        raise InputError(f"{where}: {place}: no such file. Give the --out folder of a training.")
    ranker = _ranker(place.resolve(), place.stat().st_mtime_ns)
    return Voice(mind, settings, partial(PriorityReader, ranker))


@lru_cache(maxsize=2)
def _ranker(place: Path, changed_at: int) -> Predicts:
    """A study builds its negotiators for every game."""
    return trained_ranker(place)
