"""Point-maze data. The point's action is its heading."""

import numpy as np

from lit_hrl.data.collectors import Recipe
from lit_hrl.data.collectors.maze import Bodies, maze_recipe
from lit_hrl.tasks.task import Task

STEP_LENGTH = 0.2


class Points(Bodies):
    action_noise = 0.5

    def start(self, count: int, rng: np.random.Generator) -> np.ndarray:
        return np.zeros((count, 4))

    def steer(self, state: np.ndarray, heading: np.ndarray) -> np.ndarray:
        return heading

    def step(self, state: np.ndarray, action: np.ndarray) -> np.ndarray:
        state = np.hstack([state[:, :2] + STEP_LENGTH * action, np.zeros_like(action)])
        # The point is put down at rest, so only a wall's push can move it further.
        reach = float(self.env.model.geom("pointbody").size[0]) + 0.05
        if (pushed := self.maze.near_wall(state[:, :2], reach)).any():
            state[pushed] = self.simulate(state[pushed])
        return state


def recipe(task: Task) -> Recipe:
    return maze_recipe(task, Points)
