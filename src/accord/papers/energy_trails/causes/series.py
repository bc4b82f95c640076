"""One pairing's series of games, through which the players keep what they have learned."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from accord.agents.tom.experience import UNSEEN
from accord.agents.tom.kernels import ACCEPT, EPSILON, WITHDRAW
from accord.core.arrays import Floats, Ints
from accord.core.seeds import generator
from accord.core.splits import Splits
from accord.domains.trails.energy import EnergyTrails, energy_trails
from accord.domains.trails.profiles import thesis_catalogue
from accord.papers.energy_trails.causes.departures import Departure, Departures
from accord.papers.energy_trails.causes.minds import MixedOrders, Seat, Situation
from accord.papers.energy_trails.causes.scoring import score_hands

_MOST_CHIPS = 32


@dataclass(frozen=True, eq=False)
class Instance:
    """A game as it is dealt: the chips, each seat's profile, and what each hand scores."""

    seed: int
    boards: int
    splits: Splits
    goals: list[int]
    own: Floats
    shared: Floats

    @classmethod
    def of(cls, seed: int, boards: int, departures: Departures) -> "Instance":
        domain = energy_trails(seed, boards)
        goals = list(map(list(thesis_catalogue(boards, 4)).index, domain.goals))
        scores = score_hands(
            domain.boards, domain.splits, departures, generator(seed, "own boards")
        )
        return cls(seed, boards, domain.splits, goals, *scores)

    @cached_property
    def starts(self) -> list[int]:
        return list(map(self.splits.code, self.splits.start))

    @cached_property
    def kinds(self) -> Ints:
        """The type of each offer, which is its chips given and got, indexed [seat, code]."""
        change = self.splits.hands - np.array(self.splits.start)[:, :, None]
        given, got = (np.maximum(sign * change, 0).sum(axis=1) for sign in (-1, 1))
        return np.asarray(given * (_MOST_CHIPS + 1) + got)

    def seat(self, seat: int, is_cooperative: bool, acceptance: Floats) -> Seat:
        start = [self.starts[seat]]
        shared = self.shared[: None if is_cooperative else 0, ::-1]
        made = np.zeros(self.splits.size, dtype=np.bool_)
        gains = self.own - self.own[:, start]
        return Seat(self.own, gains, shared - shared[:, start], acceptance[self.kinds[seat]], made)


class PairingSeries:
    def __init__(self, orders: list[int], is_cooperative: bool, departures: Departures) -> None:
        self._orders, self._is_cooperative, self._on = orders, is_cooperative, departures
        self._confidence = [[1.0] * order for order in orders]
        first, second = np.full((2, 2, (_MOST_CHIPS + 1) ** 2), UNSEEN)
        self._counts = first, first if Departure.ONE_TABLE in departures else second
        """For each seat, how many offers of each type were accepted, and how many made."""

    def play(self, game: Instance) -> dict[str, Any]:
        """The next game's outcome, with the columns that a study gives a negotiation."""
        first, second = (
            game.seat(seat, self._is_cooperative, accepted / total)
            for seat, (accepted, total) in enumerate(self._counts)
        )
        situation = Situation(game.splits, (first, second), self._on, generator(game.seed, "ties"))
        players = [
            MixedOrders(
                situation, seat, goal, self._confidence[seat], order == 2 and game.boards == 4
            )
            for seat, (order, goal) in enumerate(zip(self._orders, game.goals, strict=True))
        ]
        outcome, offers, hand = self._negotiate(game, situation, players)
        row: dict[str, Any] = {"outcome": outcome, "rounds": offers}
        for seat, player in enumerate(players):
            code, partner_goal = situation.other(hand) if seat else hand, game.goals[1 - seat]
            gain = situation.seats[seat].gains[game.goals[seat], code]
            if self._is_cooperative and Departure.OWN_GAIN_ONLY not in self._on:
                gain += situation.seats[seat].shared[partner_goal, code]
            row[f"gain_{seat}"] = float(gain)
            if player.beliefs is not None and offers >= seat:
                is_top = player.beliefs >= player.beliefs.max() - EPSILON
                row[f"belief_correct_{seat}"] = float(is_top[partner_goal] / is_top.sum())
            if Departure.CARRIED_CONFIDENCE in self._on:
                self._confidence[seat] = player.confidence
        return row

    def _negotiate(
        self, game: Instance, situation: Situation, players: list[MixedOrders]
    ) -> tuple[str, int, int]:
        """The outcome, the number of offers, and the code of the opener's last hand."""
        offered = game.starts[0]
        if Departure.OPENER_RECEIVES in self._on:
            players[0].receive(offered)
        for offers in range(EnergyTrails.default_rounds):
            seat, made = offers % 2, situation.seats[offers % 2].made
            reply = players[seat].reply(offered)
            if self._orders[seat] and Departure.ONE_TABLE in self._on:
                imagined = situation.seats[seat].allowed(np.array([game.goals[seat]]))[0]
                self._counts[seat][:] += np.bincount(
                    game.kinds[1 - seat, imagined[::-1]], minlength=(_MOST_CHIPS + 1) ** 2
                )
            if reply == WITHDRAW:
                return "withdrawal", offers, game.starts[0]
            if reply == ACCEPT:
                if Departure.NO_REJECTIONS not in self._on:
                    self._counts[1 - seat][0, game.kinds[1 - seat, situation.other(offered)]] += 1
                return "agreement", offers, situation.other(offered) if seat else offered
            offered = situation.other(reply)
            self._counts[seat][:, game.kinds[seat, reply]] += Departure.NO_REJECTIONS in self._on, 1
            self._counts[1 - seat][:, game.kinds[1 - seat, offered]] += 1
            made[reply] = Departure.OFFER_AS_REPEAT in self._on
            players[seat].send(reply)
            if offers + 1 < EnergyTrails.default_rounds:
                players[1 - seat].receive(offered)
            made[reply] = True
        return "timeout", EnergyTrails.default_rounds, game.starts[0]
