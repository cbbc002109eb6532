"""Goal-conditioned Gymnasium environments: the built-in online tasks, and users' own."""

import warnings
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Dict

import lit_hrl.envs  # noqa: F401  (registers the built-in tasks)
from lit_hrl.data.layout import Layout
from lit_hrl.errors import UsageError, first_line
from lit_hrl.extras import require
from lit_hrl.tasks.task import Simulator, Step, Task

KEYS = ("observation", "achieved_goal", "desired_goal")
SUCCESS_KEYS = ("success", "is_success")


def make_env(task: Task) -> Any:
    """The task's environment, or a refusal that says what it lacks."""
    assert task.env is not None
    if task.suite == "robotics":
        require("gymnasium_robotics", "robotics", str(task.name))
    try:
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # data belongs to one version
            env = gymnasium.make(task.env, disable_env_checker=True, **task.env_args)
    except (gymnasium.error.Error, ImportError, TypeError) as error:
        raise UsageError(
            f"Gymnasium cannot make {task.env}: {first_line(error)}\n"
            "Check --task.env and --task.env_args. --plugin FILE loads a file that registers an environment."
        ) from None

    def is_vector(space: Any) -> bool:
        return isinstance(space, Box) and len(space.shape) == 1

    spaces = env.observation_space.spaces if isinstance(env.observation_space, Dict) else {}
    lacks = [f"a one-dimensional Box `{key}` in a Dict observation" for key in KEYS if not is_vector(spaces.get(key))]
    if not lacks and spaces["achieved_goal"].shape != spaces["desired_goal"].shape:
        lacks.append("the same shape for `achieved_goal` and `desired_goal`")
    actions: Any = env.action_space
    if not (is_vector(actions) and actions.is_bounded()):
        lacks.append("a one-dimensional Box action space with finite bounds")
    if env.spec is None or env.spec.max_episode_steps is None:
        lacks.append("a time limit: register it with max_episode_steps, or put that in task.env_args")
    if lacks:
        raise UsageError(f"{task.env} does not fit. It needs:" + "".join(f"\n- {item}" for item in lacks))
    return env


def probe(task: Task) -> tuple[Layout, float]:
    """From a few random steps: the layout, and the farthest that a goal lay from the start along any axis."""
    env = make_env(task)
    env.action_space.seed(0)
    seen = []
    for seed in range(16):
        env.reset(seed=seed)
        try:
            observation, *_, info = env.step(env.action_space.sample())
        except ValueError as error:
            if "(expected 5, got 4)" not in str(error):  # from Gymnasium's own wrappers
                raise
            raise UsageError(
                f"{task.env} does not fit. Its `step` must return Gymnasium's five values, not Gym's four."
            ) from None
        seen.append([np.array(observation[key]) for key in KEYS])
    try:
        env.reset(options=dict(task.evaluation_options) or None)
    except (ValueError, TypeError, KeyError) as error:
        raise UsageError(f"{task.env} refuses --task.evaluation_options: {first_line(error)}") from None
    env.close()
    if not any(key in info for key in SUCCESS_KEYS):
        raise UsageError(f"{task.env} does not fit. It needs `success` or `is_success` in the info of `step`.")
    state, achieved, desired = (np.stack(column) for column in zip(*seen, strict=True))
    return Layout.of(state, achieved), float(np.abs(desired - achieved).max()) or 1.0


def succeeded(info: Mapping[str, Any]) -> bool:
    return any(bool(info.get(key)) for key in SUCCESS_KEYS)


class GoalSimulator(Simulator):
    protocol = "Gymnasium: no exploration noise, success at any step"

    def __init__(self, task: Task, probed: tuple[Layout, float] | None = None) -> None:
        self.env = make_env(task)
        self.layout, self.goal_reach = probed or probe(task)
        self.walls = getattr(self.env.unwrapped, "wall_rectangles", self.walls)
        self.cases, self._task = ["goal"], task
        self.goal_columns = self.layout.goal_columns
        self.observation_shape = self.layout.state(self.env.observation_space.sample()).shape
        self.action_low, self.action_high = self.env.action_space.low, self.env.action_space.high

    def reset(self, case: int, seed: int) -> Step:
        np.random.seed(seed)  # for environments that draw from the global generator
        observation, _ = self.env.reset(seed=seed, options=dict(self._task.evaluation_options) or None)
        self._success = False
        return Step(self.layout.state(observation), observation["desired_goal"])

    def step(self, action: np.ndarray) -> Step:
        observation, _, terminated, truncated, info = self.env.step(action)
        self._success |= succeeded(info)
        done = terminated or truncated
        return Step(self.layout.state(observation), observation["desired_goal"], self._success, done)

    def twin(self) -> Simulator:
        return GoalSimulator(self._task, (self.layout, self.goal_reach))
