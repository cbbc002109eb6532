"""Point-maze data made the way OGBench made its own, with all episodes stepping together in MuJoCo."""

from typing import Any

import mujoco
import numpy as np
import torch
from mujoco import rollout
from scipy.sparse.csgraph import shortest_path
from tqdm import trange

from lit_hrl.data.collectors import Recipe
from lit_hrl.tasks.ogbench import make_env
from lit_hrl.tasks.task import Task

ACTION_NOISE = 0.5
STITCH_CELLS = 4
GOAL_RADIUS = 1.0
STEP_LENGTH = 0.2


class Maze:
    """The free cells of a maze, and the way between any two."""

    def __init__(self, env: Any) -> None:
        cells = np.argwhere(env.maze_map == 0)
        self.centres = np.array([env.ij_to_xy(cell) for cell in cells])
        offsets = cells[None] - cells[:, None]
        adjacent = np.abs(offsets).sum(-1) == 1
        self.distance = shortest_path(adjacent, unweighted=True)

        # Between equally short ways OGBench prefers up, then left, down and right.
        preference = np.select([offsets[..., 0] < 0, offsets[..., 1] < 0, offsets[..., 0] > 0], [0, 1, 2], 3)
        cost = np.where(adjacent[:, None], self.distance[None] + preference[:, None] / 4, np.inf)
        self.next_cell = cost.argmin(-1)
        """[cell, goal]: the neighbour to head for."""
        np.fill_diagonal(self.next_cell, np.arange(len(cells)))

        straight = (adjacent.sum(1) == 2) & ~(offsets * adjacent[..., None]).sum(1).any(-1)
        self.junctions = np.flatnonzero(~straight)
        """The cells that are not mid-corridor."""

        self._corner = np.array(env.ij_to_xy((-0.5, -0.5)))
        self._unit = env.ij_to_xy((0, 1))[0] - env.ij_to_xy((0, 0))[0]
        self._index = np.full_like(env.maze_map, -1)
        self._index[tuple(cells.T)] = np.arange(len(cells))

    def cell(self, position: np.ndarray) -> np.ndarray:
        """The free cell that holds each position, or -1 in a wall."""
        column, row = np.moveaxis((position - self._corner) // self._unit, -1, 0).astype(int)
        return self._index[row, column]

    def near_wall(self, position: np.ndarray, reach: float) -> np.ndarray:
        corners = position[:, None] + reach * np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)])
        return self.cell(corners).min(1) < 0

    def scatter(self, cells: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """A point near the centre of each cell."""
        return self.centres[cells] + rng.uniform(-1, 1, (len(cells), 2)) * self._unit / 4


class Points:
    """Many copies of OGBench's point in one maze. A step is the environment's own, without its Python."""

    def __init__(self, env: Any, maze: Maze) -> None:
        self._maze = maze
        self._reach = float(env.model.geom("pointbody").size[0]) + 0.05
        self._model, self._frames, self._teleports = env.model, env.frame_skip, env._teleport_info
        self._workers = [mujoco.MjData(env.model) for _ in range(torch.get_num_threads())]
        self._pool = rollout.Rollout(nthread=len(self._workers))

    def step(self, position: np.ndarray, action: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The next positions and velocities."""
        state = np.zeros((len(position), 5))  # time, position, velocity
        state[:, 1:3] = position + STEP_LENGTH * action
        # The point is put down at rest, so only a wall's push can move it further.
        if (pushed := self._maze.near_wall(state[:, 1:3], self._reach)).any():
            state[pushed] = self._pool.rollout(self._model, self._workers, state[pushed], nstep=self._frames)[0][:, -1]
        return state[:, 1:3], state[:, 3:]

    def teleport(self, position: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        if self._teleports is None:
            return position
        gaps = np.linalg.norm(position[:, None] - np.array(self._teleports["teleport_in_xys"]), axis=-1)
        caught = (gaps <= 1.5 * self._teleports["teleport_radius"]).any(1, keepdims=True)
        return np.where(caught, rng.choice(self._teleports["teleport_out_xys"], len(position)), position)


def recipe(task: Task) -> Recipe:
    dataset = str(task.dataset)
    kind = dataset.split("-")[-2]
    length = 201 if kind == "stitch" else 2001 if "giant" in dataset else 1001

    def record(count: int, rng: np.random.Generator) -> dict[str, np.ndarray]:
        position, action, velocity = np.split(_wander(make_env(dataset).unwrapped, kind, count, length, rng), 3, 2)
        return {"observations": position, "actions": action, "qpos": position, "qvel": velocity}

    return Recipe(1_000_000 // (length - 1), record)


def _wander(env: Any, kind: str, count: int, length: int, rng: np.random.Generator) -> np.ndarray:
    """[count, length, 6]: the position, action and velocity of points that head noisily for random goals."""
    maze = Maze(env)
    points = Points(env, maze)
    start = rng.integers(len(maze.centres), size=count)
    if kind == "stitch":
        goal = np.where(maze.distance[start] == STITCH_CELLS, rng.random(maze.distance[start].shape), -1).argmax(1)
    else:
        goal = rng.choice(maze.junctions, count)
    position, goal_position = maze.scatter(start, rng), maze.scatter(goal, rng)
    velocity = np.zeros((count, 2))

    rows = np.empty((count, length, 6), np.float32)
    for step in trange(length, desc="Collecting", unit="step", leave=False, disable=None):
        heading = maze.centres[maze.next_cell[maze.cell(position), goal]] - position
        heading /= np.linalg.norm(heading, axis=1, keepdims=True) + 1e-6
        action = np.clip(heading + rng.normal(0, ACTION_NOISE, heading.shape), -1, 1)
        rows[:, step] = np.hstack([position, action, velocity])
        position, velocity = points.step(position, action)
        if kind == "navigate":
            arrived = np.linalg.norm(position - goal_position, axis=1) <= GOAL_RADIUS
            goal[arrived] = rng.choice(maze.junctions, arrived.sum())
            goal_position[arrived] = maze.scatter(goal[arrived], rng)
        position = points.teleport(position, rng)
    return rows
