"""Goal-conditioned Gymnasium environments: the built-in online tasks, and users' own."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Dict

import lit_hrl.envs  # noqa: F401  (registers the built-in tasks)
from lit_hrl.errors import UsageError, first_line
from lit_hrl.tasks.task import Simulator, Step, Task

KEYS = ("observation", "achieved_goal", "desired_goal")
SUCCESS_KEYS = ("success", "is_success")


def make_env(task: Task) -> Any:
    """The task's environment, or a refusal that says what it lacks."""
    assert task.env is not None
    try:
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


@dataclass(frozen=True)
class Layout:
    """How an environment's dict becomes a state that contains its achieved goal."""

    goal_columns: tuple[int, ...]
    prepend_goal: bool
    """Whether `achieved_goal` goes before `observation`, because that does not hold it already."""
    goal_reach: float
    """The farthest that a goal was seen to lie from the start, along any axis."""

    def state(self, observation: Mapping[str, np.ndarray]) -> np.ndarray:
        if self.prepend_goal:
            return np.concatenate([observation["achieved_goal"], observation["observation"]], -1)
        return observation["observation"]

    @classmethod
    def probe(cls, task: Task) -> "Layout":
        """Find the layout from a few random steps, and try out what evaluation will ask for."""
        env = make_env(task)
        env.action_space.seed(0)
        seen = []
        for seed in range(16):
            env.reset(seed=seed)
            observation, *rest, info = env.step(env.action_space.sample())
            if len(rest) != 3:
                raise UsageError(
                    f"{task.env} does not fit. Its `step` must return Gymnasium's five values, not Gym's four."
                )
            seen.append([np.array(observation[key]) for key in KEYS])
        try:
            env.reset(options=dict(task.evaluation_options) or None)
        except (ValueError, TypeError, KeyError) as error:
            raise UsageError(f"{task.env} refuses --task.evaluation_options: {first_line(error)}") from None
        env.close()
        if not any(key in info for key in SUCCESS_KEYS):
            raise UsageError(f"{task.env} does not fit. It needs `success` or `is_success` in the info of `step`.")
        state, achieved, desired = (np.stack(column) for column in zip(*seen, strict=True))
        reach = float(np.abs(desired - achieved).max()) or 1.0
        same = np.isclose(achieved[:, :, None], state[:, None, :]).all(0)  # [goal column, state column]
        if (same.sum(1) == 1).all():
            return cls(tuple(same.argmax(1).tolist()), False, reach)
        return cls(tuple(range(achieved.shape[1])), True, reach)


def succeeded(info: Mapping[str, Any]) -> bool:
    return any(bool(info.get(key)) for key in SUCCESS_KEYS)


class GoalSimulator(Simulator):
    protocol = "Gymnasium: no exploration noise, success at any step"

    def __init__(self, task: Task, layout: Layout | None = None) -> None:
        self.env, self.layout = make_env(task), layout or Layout.probe(task)
        self.cases, self._task = ["goal"], task
        self.goal_columns = self.layout.goal_columns
        self.state_size = len(self.layout.state(self.env.observation_space.sample()))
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
        return GoalSimulator(self._task, self.layout)
