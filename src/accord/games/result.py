"""What one negotiation came to."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from accord.core.acts import Inform
from accord.core.domain import Domain
from accord.core.events import Event, EventLog, to_json
from accord.games.mediation import Settlement, mediate, settle
from accord.language.spans import usage

Outcome = Literal["agreement", "withdrawal", "timeout"]


@dataclass(frozen=True)
class Result:
    domain: Domain[Any] = field(repr=False, compare=False)
    agents: tuple[str, ...]
    seed: int
    outcome: Outcome
    offers: tuple[Any, ...]
    deal: Any
    """None without an agreement."""
    time: float
    """When it ended, from 0 to 1."""
    utilities: tuple[float, ...]
    """Discounted to that time."""
    gains: tuple[float, ...]
    """Over the reservation value, discounted likewise, before the cost of the offers."""
    cost: float
    """What the offers cost each seat."""
    protocol: str
    log: EventLog = field(repr=False, compare=False)

    @cached_property
    def events(self) -> tuple[Event, ...]:
        return tuple(self.log)

    @cached_property
    def communication(self) -> dict[str, int] | None:
        """Under argumentation: the turns taken, and the statements in proposals and arguments."""
        if self.protocol != "argumentation":
            return None
        said = [act.argument for _, _, act in self.log.entries() if type(act) is Inform]
        return {
            "steps": len(self.offers) + (self.outcome != "timeout"),
            "proposal_units": len(self.offers) * len(getattr(self.domain.view(0), "parts", [0])),
            "arguments": len(said),
            "argument_units": sum(argument.units for argument in said),
        }

    @cached_property
    def usage(self) -> dict[str, int] | None:
        """If a language model took part: its calls, tokens and failures."""
        totals = usage((kind, payload) for _, kind, payload in self.log.entries())
        return totals if totals["calls"] else None

    @property
    def undiscounted_utilities(self) -> tuple[float, ...]:
        return settle(self.domain, self.deal).utilities

    @property
    def net_gains(self) -> tuple[float, ...]:
        return tuple(gain - self.cost for gain in self.gains)

    @cached_property
    def mediator(self) -> Settlement | None:
        """What the Nash mediator reaches, or None if the domain cannot be solved."""
        return mediate(self.domain)

    @property
    def share_of_mediator(self) -> float | None:
        """The joint gain over the mediator's, or None if the mediator gains nothing."""
        if self.mediator is None or self.mediator.deal is None:
            return None
        return sum(self.gains) / sum(self.mediator.gains)

    def to_dict(self) -> dict[str, Any]:
        summary: dict[str, Any] = to_json(
            {
                "domain": self.domain.name,
                "agents": self.agents,
                "seed": self.seed,
                "protocol": self.protocol,
                "outcome": self.outcome,
                "offers": self.offers,
                "deal": self.deal,
                "time": self.time,
                "utilities": self.utilities,
                "undiscounted_utilities": self.undiscounted_utilities,
                "gains": self.gains,
                "cost": self.cost,
                "net_gains": self.net_gains,
                "communication": self.communication,
                "usage": self.usage,
                "mediator": self.mediator and vars(self.mediator),
                "share_of_mediator": self.share_of_mediator,
            }
        )
        return {**summary, "events": [event.to_dict() for event in self.events]}
