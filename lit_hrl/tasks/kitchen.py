"""Gymnasium-Robotics' Franka Kitchen."""

from importlib.metadata import version
from typing import Any

import gymnasium
import numpy as np

from lit_hrl.errors import UsageError
from lit_hrl.extras import require
from lit_hrl.tasks.task import Simulator, Step

kitchen = require("gymnasium_robotics.envs.franka_kitchen.kitchen_env", "robotics", "Kitchen")

ROBOT_SPEEDS = 9
"""In an observation, these come between the robot's positions and the objects'."""


class KitchenSimulator(Simulator):
    """A goal names the positions of the objects to be moved."""

    protocol = "Kitchen: the share of its stages done"
    in_flight = 10

    def __init__(self, **arguments: Any) -> None:
        try:
            env: Any = gymnasium.make("FrankaKitchen-v1", disable_env_checker=True, **arguments)
        except (AssertionError, ValueError):
            raise UsageError(
                f"FrankaKitchen-v1 does not load with mujoco {version('mujoco')} and these --task.env_args. "
                "Give it an environment of its own: pip install '.[robotics,minari]' mujoco==3.8.1"
            ) from None
        self.env, self._arguments, targets = env, arguments, env.unwrapped.goal
        self.cases, self._stages, self._goal = ["stages"], len(targets), np.concatenate(list(targets.values()))
        self.goal_columns = tuple(int(i) + ROBOT_SPEEDS for name in targets for i in kitchen.OBS_ELEMENT_INDICES[name])
        self.observation_shape = self.env.observation_space["observation"].shape
        self.action_low, self.action_high = self.env.action_space.low, self.env.action_space.high

    def reset(self, case: int, seed: int) -> Step:
        return Step(self.env.reset(seed=seed)[0]["observation"], self._goal)

    def step(self, action: np.ndarray) -> Step:
        observation, _, terminated, truncated, info = self.env.step(action)
        share = len(info["episode_task_completions"]) / self._stages
        return Step(observation["observation"], self._goal, share, terminated or truncated)

    def twin(self) -> Simulator:
        return KitchenSimulator(**self._arguments)
