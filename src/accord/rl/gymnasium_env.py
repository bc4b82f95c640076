"""One seat of a game as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from accord.core.arrays import Bools
from accord.core.errors import AccordError, IllegalActError, check_choice
from accord.games.episode import Episode
from accord.rl.encoding import MaskedActionError, Observation
from accord.rl.learners import Learners, Setting, drawn_seed

MOST_REFUSALS = 10_000


class OneSeatEnv(gymnasium.Env[Observation, Any]):
    """A masked action plays nothing, and `info["refused"]` says why.

    It cannot raise, since Gymnasium's own checks and many learners sample without a mask.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012 - as Gymnasium has it

    def __init__(self, setting: Setting, seat: int, render_mode: str | None = None) -> None:
        self._learners, self._seat = Learners(setting), seat
        self.encoding = encoding = self._learners.encoding
        if render_mode is not None:
            check_choice("render mode", render_mode, ["ansi"])
        self.render_mode = render_mode
        self.action_space = spaces.Discrete(len(encoding.actions))
        self.observation_space = spaces.Box(-encoding.bounds, encoding.bounds)
        self._mask = encoding.idle()[1]
        self._is_over, self._refusals = True, 0

    @property
    def episode(self) -> Episode:
        """The game under way, or just over, with every seat's secrets."""
        return self._learners.episode

    def action_masks(self) -> Bools:
        """By the name that sb3-contrib looks for."""
        return self._mask.astype(np.bool_)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._is_over = True
        self._learners.reset(drawn_seed(self.np_random) if seed is None else seed)
        self._is_over, self._refusals = False, 0
        return self._observe({})

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if self._is_over:
            raise AccordError("The environment has no game under way. Call reset() first.")
        reward, info = 0.0, {}
        try:
            self._learners.step(action)
        except MaskedActionError as error:
            if self._learners.has_failed:  # It was an opponent's own policy that erred.
                raise
            self._refusals += 1
            if self._refusals >= MOST_REFUSALS:
                raise IllegalActError(
                    f"{MOST_REFUSALS:,} actions in a row were masked, so the game cannot go on. "
                    "Give the learner `env.action_masks()`, as MaskablePPO takes them."
                ) from error
            info = {"refused": str(error)}
        else:
            self._is_over, self._refusals = self._learners.seat is None, 0
            if self._is_over:
                reward, info = self._learners.outcome(self._seat)
        observation, info = self._observe(info)
        return observation, reward, self._is_over, False, info

    def render(self) -> Any:
        return self._learners.transcript() if self.render_mode else None

    def _observe(self, info: dict[str, Any]) -> tuple[Observation, dict[str, Any]]:
        observation, self._mask = self._learners.observe(self._seat)
        return observation, info | {"action_mask": self._mask.copy()}
