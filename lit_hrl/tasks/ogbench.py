"""OGBench's simulators and evaluation protocol."""

import warnings
from pathlib import Path
from typing import Any

import gymnasium
import mujoco
import numpy as np
import ogbench
from scipy import ndimage

from lit_hrl.errors import UsageError, first_line
from lit_hrl.tasks.task import Simulator, Step

SPACES = ("observation_space", "action_space")


def make_env(dataset: str, **arguments: Any) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):
            env = ogbench.make_env_and_datasets(dataset, env_only=True, disable_env_checker=True, **arguments)
            # The arms make new spaces each time they are asked, so the one that `reset` draws from cannot be seeded.
            kind, spaces = type(env.unwrapped), {name: getattr(env, name) for name in SPACES}
            env.unwrapped.__class__ = type(kind.__name__, (kind,), spaces)
    except (gymnasium.error.Error, TypeError, mujoco.FatalError) as error:
        raise UsageError(
            f"OGBench cannot make the simulator of {dataset}: {first_line(error)} "
            "Check --task.dataset and --task.env_args. A visual task with no display needs MUJOCO_GL=egl or osmesa."
        ) from None
    if hasattr(env.unwrapped, "maze_map"):
        Path(env.unwrapped.fullpath).unlink()  # each maze leaves its XML in the temporary folder
    return env


class OGBenchSimulator(Simulator):
    protocol = "OGBench: its fixed goals, success at the episode's end"

    def __init__(self, dataset: str, **arguments: Any) -> None:
        self.env, self._dataset, self._arguments = make_env(dataset, **arguments), dataset, arguments
        self.cases = [task["task_name"] for task in self.env.unwrapped.task_infos]
        self.observation_shape = shape = self.env.observation_space.shape
        self.goal_columns = tuple(range(shape[0])) if len(shape) == 1 else ()
        actions = self.env.action_space
        self.discrete = isinstance(actions, gymnasium.spaces.Discrete)
        self.action_low = np.array([0]) if self.discrete else actions.low
        self.action_high = np.array([actions.n - 1]) if self.discrete else actions.high
        if hasattr(maze := self.env.unwrapped, "maze_map"):
            corners = np.array([maze.ij_to_xy(cell - 0.5) for cell in np.argwhere(maze.maze_map)])
            self.walls = np.hstack(
                [corners, np.full_like(corners, maze.ij_to_xy((0, 1))[0] - maze.ij_to_xy((0, 0))[0])]
            )
        else:
            self.in_flight = 10  # each takes a second to build

    def _problem(self, case: int) -> dict[str, Any]:
        return {"task_id": case + 1}

    def reset(self, case: int, seed: int) -> Step:
        # `reset` also draws from NumPy's global generator and from the action space's.
        np.random.seed(seed)
        self.env.action_space.seed(seed)
        state, info = self.env.reset(seed=seed, options=self._problem(case))
        self._goal = info["goal"]
        return Step(state, self._goal)

    def step(self, action: np.ndarray) -> Step:
        state, _, terminated, truncated, info = self.env.step(action)
        return Step(state, self._goal, float(info["success"]), terminated or truncated)

    def distance(self, step: Step) -> float:
        """In a maze, along the floor: a walker's joints are no part of its goal."""
        in_maze = self.goal_columns and "maze" in self._dataset
        return np.linalg.norm(step.state[:2] - step.goal[:2]).item() if in_maze else super().distance(step)

    def twin(self) -> Simulator:
        return type(self)(self._dataset, **self._arguments)

    def check_data(self, states: np.ndarray) -> None:
        maze = self.env.unwrapped
        if not (hasattr(maze, "maze_map") and self.goal_columns):
            return
        free = {tuple(cell) for cell in np.argwhere(maze.maze_map == 0)}
        outside = np.mean([maze.xy_to_ij(state) not in free for state in states[:: len(states) // 2000 + 1]])
        if outside > 0.01:
            raise UsageError(
                f"{outside:.0%} of the training data lies in this maze's walls or outside it, so it comes from "
                "another maze or has other units. Choose the task it was recorded in, or train with no task."
            )


class AnywhereSimulator(OGBenchSimulator):
    """Between random cells of a maze. It leaves out teleporters, and cells that no one can walk to."""

    protocol = "OGBench's maze: any two free cells, success at the episode's end"

    def __init__(self, dataset: str, **arguments: Any) -> None:
        super().__init__(dataset, **arguments)
        maze, self.cases = self.env.unwrapped, ["anywhere"]
        free = maze.maze_map == 0
        for cell in (maze._teleport_info or {}).get("teleport_in_ijs", []):
            free[cell] = False
        regions = ndimage.label(free)[0]
        self.cells = np.argwhere(regions == np.bincount(regions[free]).argmax())

    def _problem(self, case: int) -> dict[str, Any]:
        start, goal = np.random.permutation(self.cells)[:2]
        return {"task_info": {"init_ij": tuple(start), "goal_ij": tuple(goal)}}
