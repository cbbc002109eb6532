"""Frames of an agent that heads for random cells of the training levels, with many random moves."""

import numpy as np

from lit_hrl.data.collectors import Recipe
from lit_hrl.tasks.minigrid import MOVES, TRAINING_LEVELS, level
from lit_hrl.tasks.task import Task

ROWS = 51
RANDOM_MOVES = 0.3


def recipe(task: Task) -> Recipe:
    return Recipe(1500, _record)


def _record(count: int, rng: np.random.Generator) -> dict[str, np.ndarray]:
    frames, actions = [], np.empty((count, ROWS), np.int64)
    for episode in range(count):
        maze = level(TRAINING_LEVELS[episode % len(TRAINING_LEVELS)])
        cell, goal = rng.integers(len(maze.frames), size=2)
        cells = []
        for row in range(ROWS):
            while cell == goal:
                goal = rng.integers(len(maze.frames))
            best = maze.distance[maze.successor[cell], goal].argmin()
            actions[episode, row] = action = rng.integers(MOVES) if rng.random() < RANDOM_MOVES else best
            cells.append(cell)
            cell = maze.successor[cell, action]
        frames.append(maze.frames[cells])
    return {"observations": np.stack(frames), "actions": actions}
