"""The spec `llm`, whose adviser is itself named by a spec."""

from typing import Any

from accord.agents.llm.agent import LanguageModel
from accord.agents.llm.bargaining import BargainingSettings
from accord.api.names import as_agent
from accord.core.errors import InputError, quote
from accord.core.seating import Agent


class Llm(LanguageModel):
    """A language model, or a structure of them, that bargains, or talks in a society."""

    parameters = BargainingSettings

    def __init__(self, **parameters: Any) -> None:
        settings = BargainingSettings(**parameters)
        super().__init__(settings, _adviser(settings.adviser) if settings.adviser else None)


def _adviser(spec: str) -> Agent:
    adviser = as_agent(spec.replace(";", ","))
    assert adviser.negotiator
    if adviser.negotiator.uses_model or adviser.protocol:
        reason = f"needs the protocol {adviser.protocol}" if adviser.protocol else "calls a model"
        raise InputError(f"{quote(spec)} cannot advise, since it {reason}. Try adviser=bayes.")
    return adviser
