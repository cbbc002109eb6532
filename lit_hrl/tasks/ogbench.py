"""OGBench's simulators and evaluation protocol."""

import warnings
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import ogbench

from lit_hrl.errors import UsageError, first_line
from lit_hrl.tasks.task import Simulator, Step


def make_env(dataset: str, **arguments: Any) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):
            env = ogbench.make_env_and_datasets(dataset, env_only=True, disable_env_checker=True, **arguments)
    except (gymnasium.error.Error, TypeError) as error:
        raise UsageError(
            f"OGBench cannot make the simulator of {dataset}: {first_line(error)} "
            "Check --task.dataset and --task.env_args, or pick a task from `lit-hrl list`."
        ) from None
    if hasattr(env.unwrapped, "maze_map"):
        Path(env.unwrapped.fullpath).unlink()  # each maze leaves its XML in the temporary folder
    return env


class OGBenchSimulator(Simulator):
    protocol = "OGBench: its fixed goals, success at the episode's end"

    def __init__(self, dataset: str, **arguments: Any) -> None:
        self.env, self._dataset, self._arguments = make_env(dataset, **arguments), dataset, arguments
        self.cases = [task["task_name"] for task in self.env.unwrapped.task_infos]
        self.state_size = self.env.observation_space.shape[0]
        self.goal_columns = tuple(range(self.state_size))
        self.action_low, self.action_high = self.env.action_space.low, self.env.action_space.high

    def reset(self, case: int, seed: int) -> Step:
        # `reset` also draws from NumPy's global generator and from the action space's.
        np.random.seed(seed)
        self.env.action_space.seed(seed)
        state, info = self.env.reset(seed=seed, options={"task_id": case + 1})
        self._goal = info["goal"]
        return Step(state, self._goal)

    def step(self, action: np.ndarray) -> Step:
        state, _, terminated, truncated, info = self.env.step(action)
        return Step(state, self._goal, bool(info["success"]), terminated or truncated)

    def twin(self) -> Simulator:
        return OGBenchSimulator(self._dataset, **self._arguments)

    def check_data(self, states: np.ndarray) -> None:
        maze = self.env.unwrapped
        if not hasattr(maze, "maze_map"):
            return
        free = {tuple(cell) for cell in np.argwhere(maze.maze_map == 0)}
        outside = np.mean([maze.xy_to_ij(state) not in free for state in states[:: len(states) // 2000 + 1]])
        if outside > 0.01:
            raise UsageError(
                f"{outside:.0%} of the training data lies in this maze's walls or outside it, so it comes from "
                "another maze or has other units. Choose the task it was recorded in, or train with no task."
            )
