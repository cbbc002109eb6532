"""Maze data made the way OGBench made its own: bodies that head noisily for random goals, all stepping together."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import mujoco
import numpy as np
import torch
from mujoco import rollout
from scipy.sparse.csgraph import shortest_path
from tqdm import trange

from lit_hrl.data.collectors import Recipe
from lit_hrl.tasks.ogbench import make_env
from lit_hrl.tasks.task import Task

STITCH_CELLS = 4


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


class Bodies(ABC):
    """Many copies of one body in one maze. A state is MuJoCo's positions and then its velocities, with xy first."""

    action_noise: ClassVar[float]

    def __init__(self, env: Any) -> None:
        self.env, self.maze = env, Maze(env)
        self._workers = [mujoco.MjData(env.model) for _ in range(torch.get_num_threads())]
        self._pool = rollout.Rollout(nthread=len(self._workers))

    @abstractmethod
    def start(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """The states at a reset, but for xy."""

    @abstractmethod
    def steer(self, state: np.ndarray, heading: np.ndarray) -> np.ndarray:
        """The actions that follow unit directions."""

    @abstractmethod
    def step(self, state: np.ndarray, action: np.ndarray) -> np.ndarray:
        """The environment's own step, without its Python."""

    def simulate(self, state: np.ndarray, control: np.ndarray | None = None) -> np.ndarray:
        timed, frames = np.insert(state, 0, 0.0, 1), self.env.frame_skip
        held = None if control is None else np.repeat(control[:, None], frames, 1)
        return self._pool.rollout(self.env.model, self._workers, timed, held, nstep=frames)[0][:, -1, 1:]

    def teleport(self, position: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        if (teleports := self.env._teleport_info) is None:
            return position
        gaps = np.linalg.norm(position[:, None] - np.array(teleports["teleport_in_xys"]), axis=-1)
        caught = (gaps <= 1.5 * teleports["teleport_radius"]).any(1, keepdims=True)
        return np.where(caught, rng.choice(teleports["teleport_out_xys"], len(position)), position)


def maze_recipe(task: Task, body: type[Bodies]) -> Recipe:
    dataset = str(task.dataset)
    kind = dataset.split("-")[-2]
    length = 201 if kind == "stitch" else 2001 if "giant" in dataset else 1001

    def record(count: int, rng: np.random.Generator) -> dict[str, np.ndarray]:
        env = make_env(dataset).unwrapped
        states, actions = _wander(body(env), kind, count, length, rng)
        qpos, qvel = np.split(states, [env.model.nq], 2)
        seen = states[..., : env.observation_space.shape[0]]
        return {"observations": seen, "actions": actions, "qpos": qpos, "qvel": qvel}

    return Recipe(1_000_000 // (length - 1), record)


def _wander(bodies: Bodies, kind: str, count: int, length: int, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    """The states and the actions, each [count, length, ...]."""
    maze = bodies.maze
    start = rng.integers(len(maze.centres), size=count)
    if kind == "stitch":
        goal = np.where(maze.distance[start] == STITCH_CELLS, rng.random(maze.distance[start].shape), -1).argmax(1)
    else:
        goal = rng.choice(maze.junctions, count)
    state = bodies.start(count, rng)
    state[:, :2], goal_position = maze.scatter(start, rng), maze.scatter(goal, rng)

    states, actions = (np.empty((count, length, size), np.float32) for size in (state.shape[1], bodies.env.model.nu))
    for step in trange(length, desc="Collecting", unit="step", leave=False, disable=None):
        heading = maze.centres[maze.next_cell[maze.cell(state[:, :2]), goal]] - state[:, :2]
        heading /= np.linalg.norm(heading, axis=1, keepdims=True) + 1e-6
        action = bodies.steer(state, heading)
        action = np.clip(action + rng.normal(0, bodies.action_noise, action.shape), -1, 1)
        states[:, step], actions[:, step] = state, action
        state = bodies.step(state, action)
        if kind == "navigate":
            arrived = np.linalg.norm(state[:, :2] - goal_position, axis=1) <= bodies.env._goal_tol
            goal[arrived] = rng.choice(maze.junctions, arrived.sum())
            goal_position[arrived] = maze.scatter(goal[arrived], rng)
        state[:, :2] = bodies.teleport(state[:, :2], rng)
    return states, actions
