"""`to_pettingzoo` and `to_gymnasium`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from accord.api.names import listed_agents
from accord.api.playing import GameLike
from accord.core.errors import InputError, quote
from accord.core.extras import require
from accord.core.negotiator import Negotiator
from accord.core.seating import Agent
from accord.games.protocol import Protocol
from accord.rl.encoding import Offers
from accord.rl.learners import Setting

if TYPE_CHECKING:
    from accord.rl.gymnasium_env import OneSeatEnv
    from accord.rl.pettingzoo_env import AllSeatsEnv


def to_pettingzoo(
    game: GameLike,
    *,
    rounds: int | None = None,
    offer_cost: float | None = None,
    protocol: str | Protocol | None = None,
    offers: Offers = "bands",
    render_mode: str | None = None,
) -> "AllSeatsEnv":
    """A PettingZoo AECEnv with an agent in every seat, whose reward is its payoff at the end.

    `reset(seed=...)` starts the game that `accord.start` does with that seed. An offer is made by
    "bands" of gain, as the "nearest" deal of a band to the others' offers, or by its "parts".
    """
    require("pettingzoo", "rl")
    from accord.rl.pettingzoo_env import AllSeatsEnv

    return AllSeatsEnv(Setting(game, None, rounds, offer_cost, protocol, offers), render_mode)


def to_gymnasium(
    game: GameLike,
    opponents: Iterable[str | Negotiator],
    seat: int = 0,
    *,
    rounds: int | None = None,
    offer_cost: float | None = None,
    protocol: str | Protocol | None = None,
    offers: Offers = "bands",
    render_mode: str | None = None,
) -> "OneSeatEnv":
    """A Gymnasium environment for one seat. The opponents take the others, in their order.

    Everything else is as in `to_pettingzoo`.
    """
    require("gymnasium", "rl")
    from gymnasium.envs.registration import EnvSpec

    from accord.rl.gymnasium_env import OneSeatEnv

    if isinstance(opponents, str | Negotiator):
        raise InputError('Give a list with an opponent for each other seat, such as ["boulware"].')
    agents = listed_agents(opponents, may_be_open=False)
    if seat not in range(len(agents) + 1):
        raise InputError(
            f"With {len(agents)} opponent(s), the learner's seat is from 0 to {len(agents)}, "
            f"not {quote(seat)}."
        )
    agents.insert(seat := int(seat), Agent("learner"))
    setting = Setting(game, agents, rounds, offer_cost, protocol, offers)
    env = OneSeatEnv(setting, seat, render_mode)
    # With a spec, `gymnasium.make(env.spec)` and `make_vec` can build more like it.
    env.spec = EnvSpec(
        "accord/OneSeat-v0",
        f"{OneSeatEnv.__module__}:{OneSeatEnv.__name__}",
        kwargs={"setting": setting, "seat": seat, "render_mode": render_mode},
    )
    return env
