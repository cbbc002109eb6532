"""Mazes seen as pixels, on Minigrid's grid and renderer, scored the way HIQL scores Procgen Maze. It is not Procgen."""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree, shortest_path

from lit_hrl.extras import require
from lit_hrl.tasks.task import Simulator, Step

minigrid = require("minigrid.core.grid", "minigrid", "minigrid-maze")

SIDE = 9
"""Cells along each side, of which the outer two are the boundary wall."""
TILE_PIXELS = 4
OFFSETS = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])
MOVES = len(OFFSETS)
TRAINING_LEVELS, TEST_LEVELS = range(50), range(5000, 5050)
STEPS = 100
RANDOM_MOVES = 0.05


class Level(NamedTuple):
    """One maze, by its free cells."""

    frames: np.ndarray
    """[cells, 36, 36, 3]: the picture with the agent in each."""
    successor: np.ndarray
    """[cells, moves]"""
    distance: np.ndarray
    """[cells, cells], in moves."""

    @property
    def dead_ends(self) -> np.ndarray:
        return np.flatnonzero((self.distance == 1).sum(1) == 1)


@cache
def level(number: int) -> Level:
    """A random spanning tree over the rooms at odd coordinates."""
    rooms = np.argwhere(np.ones((SIDE // 2, SIDE // 2))) * 2 + 1
    adjacent = np.abs(rooms[:, None] - rooms).sum(-1) == 2
    first, second = minimum_spanning_tree(
        adjacent * np.random.default_rng(number).uniform(1, 2, adjacent.shape)
    ).nonzero()
    cells = sorted(map(tuple, np.vstack([rooms, (rooms[first] + rooms[second]) // 2]).tolist()))

    grid = minigrid.Grid(SIDE, SIDE)
    for x, y in set(np.ndindex(SIDE, SIDE)) - set(cells):
        grid.set(x, y, minigrid.Wall())
    index = {cell: number for number, cell in enumerate(cells)}
    successor = np.array([[index.get((x + dx, y + dy), index[x, y]) for dx, dy in OFFSETS] for x, y in cells])
    linked = (successor[:, :, None] == np.arange(len(cells))).any(1)
    frames = np.stack([grid.render(TILE_PIXELS, cell, agent_dir=0) for cell in cells])
    return Level(frames, successor, shortest_path(linked, unweighted=True))


class MinigridSimulator(Simulator):
    protocol = "minigrid-maze: from a random cell to the picture of a dead end, in 100 moves, 5% of them random"
    observation_shape = (SIDE * TILE_PIXELS, SIDE * TILE_PIXELS, 3)
    goal_columns, discrete = (), True
    action_low, action_high = np.array([0]), np.array([MOVES - 1])

    def __init__(self, max_episode_steps: int = STEPS) -> None:
        self.cases, self._limit = ["train", "test"], max_episode_steps

    def reset(self, case: int, seed: int) -> Step:
        rng = self._rng = np.random.default_rng(seed)
        maze = self._maze = level(int(rng.choice((TRAINING_LEVELS, TEST_LEVELS)[case])))
        self._goal = rng.choice(maze.dead_ends)
        self._cell, self._steps = rng.choice(np.flatnonzero(maze.distance[self._goal] > 0)), 0
        return Step(maze.frames[self._cell], maze.frames[self._goal])

    def step(self, action: np.ndarray) -> Step:
        move = self._rng.integers(MOVES) if self._rng.random() < RANDOM_MOVES else int(action)
        self._cell, self._steps = self._maze.successor[self._cell, move], self._steps + 1
        arrived, frames = self._cell == self._goal, self._maze.frames
        return Step(frames[self._cell], frames[self._goal], float(arrived), arrived or self._steps >= self._limit)

    def distance(self, step: Step) -> float:
        return self._maze.distance[self._cell, self._goal]

    def twin(self) -> Simulator:
        return MinigridSimulator(self._limit)
