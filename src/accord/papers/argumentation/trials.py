"""The trials that compare a mediator, proposals and arguments."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from accord.api.games import play_queue_stack
from accord.api.names import DOMAINS, NEGOTIATORS, as_agents, is_path, load
from accord.api.playing import set_up
from accord.core.acts import Propose
from accord.core.events import EventLog
from accord.core.registry import Registry
from accord.core.seeds import generator
from accord.core.trial import ColumnType, Record, Trial
from accord.games.mediation import mediate
from accord.games.protocol import protocol_for
from accord.games.result import Result
from accord.studies.sources import digest

VERSION = 1
ROUNDS = range(1, 11)
STEPS = (0, 2, 5, 10, 15, 20, 30, 40, 60, 80, 120, 160, 240, 320)
"""The numbers of offers after which the possible worlds are counted."""

_TALK = ("steps", "proposal_units", "argument_units")
_PER_NEGOTIATION = (*_TALK, "agreed", "accepted_0", "accepted_1", "caught")


class _Comparison(Trial):
    """Its `seats` are the agents, or None for the mediator."""

    def version(self) -> dict[str, Any]:
        return {"Accord's rules": VERSION, "the domain's files": digest(self.config["domain"])}

    def specs(self) -> list[tuple[Registry[Any], str]]:
        agents = [(NEGOTIATORS, agent) for agent in self.config["seats"] or ()]
        domain = self.config["domain"]
        return agents if is_path(domain) else [(DOMAINS, domain), *agents]

    def warm_up(self) -> None:
        _compile_kernels()


class WholeGame(_Comparison):
    """A game of ten rounds. What is measured of a negotiation is averaged over them."""

    def columns(self) -> dict[str, ColumnType]:
        rewards = (f"reward_{seat}_round_{number}" for seat in (0, 1) for number in ROUNDS)
        worlds = (f"worlds_{step}" for step in (*STEPS, "end"))
        return {
            **dict.fromkeys(("payoff_0", "payoff_1", *rewards), "int"),
            **dict.fromkeys((*_PER_NEGOTIATION, *worlds), "float"),
        }

    def run(self, seed: int) -> Iterator[Record]:
        game = play_queue_stack(self.config["domain"], self.config["seats"], seed)
        measured: dict[str, Any] = {f"payoff_{seat}": game.rewards[seat] for seat in (0, 1)}
        for number, each in zip(ROUNDS, game.rounds, strict=True):
            measured |= {f"reward_{seat}_round_{number}": each.rewards[seat] for seat in (0, 1)}
        measured["agreed"] = float(np.mean([each.deal is not None for each in game.rounds]))
        talks = [_talk(each.negotiation) for each in game.rounds if each.negotiation]
        for key in dict.fromkeys(key for talk in talks for key in talk):
            values = [talk[key] for talk in talks if key in talk]
            measured[key] = sum(values) / len(values)
        if talks:
            measured["caught"] = max(talk["caught"] for talk in talks)
        yield Record(measured, game.log)


class OneNegotiation(_Comparison):
    """The payoff is the gain. The opener is drawn at random."""

    def domain_spec(self) -> str:
        return str(self.config["domain"])

    def columns(self) -> dict[str, ColumnType]:
        return dict.fromkeys(("payoff_0", "payoff_1", *_PER_NEGOTIATION), "float")

    def run(self, seed: int) -> Iterator[Record]:
        domain = load(self.config["domain"], seed)
        events = EventLog()
        if self.config["seats"] is None:
            settlement = mediate(domain)
            assert settlement is not None
            gains, talk = settlement.gains, {"agreed": float(settlement.deal is not None)}
        else:
            players, opener = as_agents(self.config["seats"]), int(generator(seed).integers(2))
            rules = protocol_for(players).over(domain, None, 0.0, opener)
            result = set_up(rules, players, seed).play().result
            gains, talk, events = result.gains, _talk(result), result.log
        kept = {key: talk[key] for key in _PER_NEGOTIATION if key in talk}
        yield Record({"payoff_0": gains[0], "payoff_1": gains[1], **kept}, events)


def _talk(result: Result) -> dict[str, float]:
    assert result.communication is not None
    measured = {key: float(result.communication[key]) for key in _TALK}
    offers, last_actor, caught = 0, None, False
    # Each seat's count of worlds, by the number of offers before it.
    counts: tuple[dict[int, int], ...] = ({}, {})
    for actor, kind, payload in result.log.entries():
        if not kind:
            offers, last_actor = offers + (type(payload) is Propose), actor
        elif kind == "worlds" and actor is not None:
            counts[actor][offers] = payload["count"]
        caught |= kind == "distrust"
    is_agreed = result.outcome == "agreement"
    measured |= {"agreed": float(is_agreed), "caught": float(caught)}
    measured |= {f"accepted_{seat}": float(is_agreed and last_actor == seat) for seat in (0, 1)}
    shares = [_shares(seat_counts) for seat_counts in counts if any(seat_counts.values())]
    if shares:
        means = np.mean(shares, axis=0).tolist()
        measured |= {
            f"worlds_{step}": mean for step, mean in zip((*STEPS, "end"), means, strict=True)
        }
    return measured


def _shares(counts: dict[int, int]) -> list[float]:
    """Of a seat's first count, at each of STEPS and at the end. A count stands until the next."""
    values = np.array(list(counts.values()))
    latest = (np.searchsorted(list(counts), STEPS, "right") - 1).clip(min=0)
    return list((np.append(values[latest], values[-1]) / values.max()).tolist())


@cache
def _compile_kernels() -> None:
    play_queue_stack("queue-stack:rounds=1")
    mediate(load("energy-trails:boards=1"))
