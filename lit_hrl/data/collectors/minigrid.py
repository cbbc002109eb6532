"""Frames of an agent that heads for dead ends of the training levels, with some random moves."""

import numpy as np

from lit_hrl.data.collectors import Recipe
from lit_hrl.tasks.minigrid import MOVES, TRAINING_LEVELS, level
from lit_hrl.tasks.task import Task

ROWS = 21
RANDOM_MOVES = 0.2


def recipe(task: Task) -> Recipe:
    return Recipe(4000, _record)


def _record(count: int, rng: np.random.Generator) -> dict[str, np.ndarray]:
    frames, actions = [], np.empty((count, ROWS), np.int64)
    for episode in range(count):
        maze = level(TRAINING_LEVELS[episode % len(TRAINING_LEVELS)])
        cell = goal = rng.integers(len(maze.frames))
        cells = []
        for row in range(ROWS):
            while cell == goal:
                goal = rng.choice(maze.dead_ends)
            best = maze.distance[maze.successor[cell], goal].argmin()
            actions[episode, row] = action = rng.integers(MOVES) if rng.random() < RANDOM_MOVES else best
            cells.append(cell)
            cell = maze.successor[cell, action]
        frames.append(maze.frames[cells])
    return {"observations": np.stack(frames), "actions": actions}
