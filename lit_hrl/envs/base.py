"""What the online tasks share: a MuJoCo body, a goal, and a reward for being near it."""

import math
from abc import ABC, abstractmethod
from typing import Any, TypeAlias

import gymnasium
import mujoco
import numpy as np
from gymnasium.spaces import Box, Dict

Observation: TypeAlias = dict[str, np.ndarray]


class GoalEnv(gymnasium.Env, ABC):
    """Actions lie within ±1. Reward is minus the distance to the goal or, if sparse, -1 until within its radius."""

    ends_at_goal = False

    def __init__(self, model: Any, action_size: int, radius: float, sparse: bool) -> None:
        self.model, self.data = model, mujoco.MjData(model)
        self.radius, self.sparse = radius, sparse
        self.steps, self.goal = 0, self.position()
        self.action_space = Box(-1.0, 1.0, (action_size,), np.float32)
        self.observation_space = Dict(
            {key: Box(-np.inf, np.inf, value.shape, np.float64) for key, value in self._observation().items()}
        )

    @abstractmethod
    def position(self) -> np.ndarray:
        """A copy of the achieved goal."""

    @abstractmethod
    def state(self) -> np.ndarray: ...

    @abstractmethod
    def draw_goal(self) -> np.ndarray:
        """A training goal."""

    @abstractmethod
    def place(self) -> None:
        """Put the body at an episode's start."""

    @abstractmethod
    def move(self, action: np.ndarray) -> None: ...

    def jitter_positions(self) -> None:
        self.data.qpos += self.np_random.uniform(-0.1, 0.1, self.model.nq)
        mujoco.mj_normalizeQuat(self.model, self.data.qpos)

    def jitter_speeds(self) -> None:
        self.data.qvel += self.np_random.normal(0, 0.1, self.model.nv)

    def _observation(self) -> Observation:
        return {"observation": self.state(), "achieved_goal": self.position(), "desired_goal": self.goal.copy()}

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, dict]:
        super().reset(seed=seed)
        mujoco.mj_resetData(self.model, self.data)
        self.place()
        mujoco.mj_forward(self.model, self.data)
        goal = np.array(options["goal"], float) if options and "goal" in options else self.draw_goal()
        if goal.shape != self.goal.shape:
            raise ValueError(f"The goal must have {len(self.goal)} numbers, not {goal.tolist()}.")
        self.steps, self.goal = 0, goal
        return self._observation(), {}

    def step(self, action: np.ndarray) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        self.move(np.minimum(np.maximum(action, -1.0), 1.0))
        self.steps += 1
        observation = self._observation()
        distance = math.dist(observation["achieved_goal"], self.goal)
        success = distance <= self.radius
        reward = float(success) - 1.0 if self.sparse else -distance
        return observation, reward, success and self.ends_at_goal, False, {"success": success}
