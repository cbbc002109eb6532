"""The ant on open ground, told which way to go. It trains the walker that collects ant-maze data."""

from typing import Any

import numpy as np

from lit_hrl.envs.ant import FRAMES, ant_model, drive
from lit_hrl.envs.base import GoalEnv, Observation

TURN_EVERY = 50
FAR_ENOUGH = 25.0
LEAST_UPRIGHT = 0.3
"""The cosine of the torso's tilt at which it has fallen over."""


class AntWalk(GoalEnv):
    """The goal is a unit direction, drawn anew every 50 steps, and the reward is the speed along it.

    The ant does not see where it is, and its achieved goal is its velocity. Falling over ends an episode, which
    succeeds once it has gone 25 units the right way.
    """

    def __init__(self) -> None:
        super().__init__(ant_model(None), 8, radius=0.0, sparse=False)

    def position(self) -> np.ndarray:
        return self.data.qvel[:2].copy()

    def state(self) -> np.ndarray:
        return np.concatenate([self.data.qpos[2:], self.data.qvel])

    def draw_goal(self) -> np.ndarray:
        angle = self.np_random.uniform(0, 2 * np.pi)
        return np.array([np.cos(angle), np.sin(angle)])

    def place(self) -> None:
        self.jitter_positions()
        self.jitter_speeds()
        self.gone = 0.0

    def move(self, action: np.ndarray) -> None:
        drive(self.model, self.data, action)

    def step(self, action: np.ndarray) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        before = self.data.qpos[:2].copy()
        self.move(np.clip(action, -1.0, 1.0))
        advance = float((self.data.qpos[:2] - before) @ self.goal)
        self.steps, self.gone = self.steps + 1, self.gone + advance
        if self.steps % TURN_EVERY == 0:
            self.goal = self.draw_goal()
        fallen = bool(1 - 2 * (self.data.qpos[4:6] ** 2).sum() < LEAST_UPRIGHT)
        speed = advance / (FRAMES * self.model.opt.timestep)
        return self._observation(), speed, fallen, False, {"success": self.gone >= FAR_ENOUGH}
