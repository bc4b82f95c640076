"""Agents that negotiate and reason about other minds.

The names here and in `accord.dialogue`, `.energy`, `.gdl` and `.studies` are public, and no others.
They load on first use, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from accord._version import __version__ as __version__

if TYPE_CHECKING:
    from accord import dialogue as dialogue
    from accord import energy as energy
    from accord import gdl as gdl
    from accord import studies as studies
    from accord.analysis.summary import Analysis as Analysis
    from accord.api.analysis import analyze as analyze
    from accord.api.analysis import isomorphic as isomorphic
    from accord.api.arguments import interpret as interpret
    from accord.api.asking import Answer as Answer
    from accord.api.asking import ask as ask
    from accord.api.conversion import to_gdl as to_gdl
    from accord.api.interop import to_negmas as to_negmas
    from accord.api.interop import to_negmas_domain as to_negmas_domain
    from accord.api.matches import Match as Match
    from accord.api.matches import play as play
    from accord.api.names import load as load
    from accord.api.names import negotiator as negotiator
    from accord.api.negotiation import Result as Result
    from accord.api.negotiation import negotiate as negotiate
    from accord.api.production import play_queue_stack as play_queue_stack
    from accord.api.societies import play_society as play_society
    from accord.conformance.domains import check_domain as check_domain
    from accord.conformance.negotiators import check_negotiator as check_negotiator
    from accord.core.acts import Accept as Accept
    from accord.core.acts import Act as Act
    from accord.core.acts import Inform as Inform
    from accord.core.acts import Propose as Propose
    from accord.core.acts import Reject as Reject
    from accord.core.acts import Withdraw as Withdraw
    from accord.core.capabilities import Listed as Listed
    from accord.core.domain import Domain as Domain
    from accord.core.domain import View as View
    from accord.core.errors import AccordError as AccordError
    from accord.core.errors import ConformanceError as ConformanceError
    from accord.core.errors import IllegalActError as IllegalActError
    from accord.core.errors import InputError as InputError
    from accord.core.events import Event as Event
    from accord.core.negotiator import Context as Context
    from accord.core.negotiator import Negotiator as Negotiator
    from accord.core.negotiator import Turn as Turn
    from accord.domains.issues.genius.writing import write_genius as write_genius
    from accord.domains.issues.written import issue_domain as issue_domain
    from accord.domains.strategic.domain import strategic_domain as strategic_domain
    from accord.language.errors import ModelError as ModelError
    from accord.language.errors import UnusableReplyError as UnusableReplyError
    from accord.language.policy import model_policy as model_policy
    from accord.rendering.utility_space import plot as plot
    from accord.society.outcome import SocietyResult as SocietyResult

_EXPORTS = {
    "analysis.summary": ("Analysis",),
    "api.analysis": ("analyze", "isomorphic"),
    "api.interop": ("to_negmas", "to_negmas_domain"),
    "api.arguments": ("interpret",),
    "api.asking": ("Answer", "ask"),
    "api.societies": ("play_society",),
    "language.errors": ("ModelError", "UnusableReplyError"),
    "language.policy": ("model_policy",),
    "society.outcome": ("SocietyResult",),
    "api.conversion": ("to_gdl",),
    "api.matches": ("Match", "play"),
    "api.names": ("load", "negotiator"),
    "api.negotiation": ("Result", "negotiate"),
    "api.production": ("play_queue_stack",),
    "conformance.domains": ("check_domain",),
    "conformance.negotiators": ("check_negotiator",),
    "core.acts": ("Accept", "Act", "Inform", "Propose", "Reject", "Withdraw"),
    "core.capabilities": ("Listed",),
    "core.domain": ("Domain", "View"),
    "core.errors": ("AccordError", "ConformanceError", "IllegalActError", "InputError"),
    "core.events": ("Event",),
    "core.negotiator": ("Context", "Negotiator", "Turn"),
    "rendering.utility_space": ("plot",),
    "domains.issues.genius.writing": ("write_genius",),
    "domains.issues.written": ("issue_domain",),
    "domains.strategic.domain": ("strategic_domain",),
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}

_PACKAGES = ("dialogue", "energy", "gdl", "studies")

__all__ = sorted([*_HOMES, *_PACKAGES])


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return import_module(f"accord.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'accord' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"accord.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
