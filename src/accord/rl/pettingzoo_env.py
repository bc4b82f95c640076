"""Every seat of a game as an agent of a PettingZoo environment."""

from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.utils.seeding import np_random
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from accord.core.errors import AccordError, check_choice
from accord.core.seeds import generator
from accord.games.episode import Episode
from accord.rl.learners import Learners, Setting, drawn_seed


class AllSeatsEnv(AECEnv):  # type: ignore[misc]
    """Seats that act at once take turns here, unseen by each other. A masked action raises."""

    def __init__(self, setting: Setting, render_mode: str | None = None) -> None:
        super().__init__()
        self._learners = Learners(setting)
        self.encoding = encoding = self._learners.encoding
        self.metadata = {"name": "accord", "render_modes": ["ansi"], "is_parallelizable": False}
        if render_mode is not None:
            check_choice("render mode", render_mode, ["ansi"])
        self.render_mode = render_mode
        self._seats = {f"seat_{seat}": seat for seat in range(len(self._learners.agents))}
        self.possible_agents = list(self._seats)
        self.agents: list[str] = []
        self.agent_selection = self.possible_agents[0]
        count, bounds = len(encoding.actions), encoding.bounds
        self.action_spaces = {agent: spaces.Discrete(count) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-bounds, bounds),
                action_mask=spaces.Box(0, 1, (count,), np.int8),
            )
            for agent in self._seats
        }
        self._rng = np_random()[0]

    @property
    def episode(self) -> Episode:
        """The game under way, or just over, with every seat's secrets."""
        return self._learners.episode

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng = generator(seed, "episodes")
        self._learners.reset(drawn_seed(self._rng) if seed is None else seed)
        self.agents = list(self._seats)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[self._learners.seat or 0]

    def observe(self, agent: str) -> dict[str, Any]:
        observation, mask = self._learners.observe(self._seats[agent])
        return {"observation": observation, "action_mask": mask}

    def step(self, action: Any) -> None:
        if not self.agents:
            raise AccordError("The environment has no game under way. Call reset() first.")
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._learners.step(action)
        self.agent_selection = self.agents[self._learners.seat or 0]
        if self._learners.seat is None:
            for agent, seat in self._seats.items():
                self.rewards[agent], self.infos[agent] = self._learners.outcome(seat)
                self.terminations[agent] = True
            self._accumulate_rewards()

    def render(self) -> str | None:
        return self._learners.transcript() if self.render_mode else None

    def close(self) -> None:
        """It holds nothing that needs closing."""
