"""Ant-maze data, from a walker that follows a heading. benchmarks/walker.py trains it."""

from pathlib import Path
from typing import Any

import numpy as np

from lit_hrl.data.collectors import Recipe
from lit_hrl.data.collectors.maze import Bodies, maze_recipe
from lit_hrl.policy import load_policy
from lit_hrl.tasks.task import Task

WALKER = Path(__file__).with_name("walker.ckpt")
RESET_NOISE = 0.1


class Ants(Bodies):
    action_noise = 0.2

    def __init__(self, env: Any) -> None:
        super().__init__(env)
        self._walker = load_policy(WALKER)

    def start(self, count: int, rng: np.random.Generator) -> np.ndarray:
        qpos, qvel = self.env.init_qpos, self.env.init_qvel
        noise = [rng.uniform(-1, 1, (count, len(qpos))), rng.standard_normal((count, len(qvel)))]
        return np.concatenate([qpos, qvel]) + RESET_NOISE * np.hstack(noise)

    def steer(self, state: np.ndarray, heading: np.ndarray) -> np.ndarray:
        return self._walker.act(state[:, 2:], heading)

    def step(self, state: np.ndarray, action: np.ndarray) -> np.ndarray:
        return self.simulate(state, action)


def recipe(task: Task) -> Recipe:
    return maze_recipe(task, Ants)
