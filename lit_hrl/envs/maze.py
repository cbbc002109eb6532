"""The U-maze and the W-maze, as HRAC and HIGL define them."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from lit_hrl.envs.base import GoalEnv


@dataclass(frozen=True)
class Maze:
    """`#` is a wall, and `s` a cell where episodes start. y grows with the row."""

    rows: tuple[str, ...]
    cell_size: float
    origin: int
    """The row and the column of the cell whose centre is at (0, 0)."""
    goal_low: tuple[float, float]
    goal_high: tuple[float, float]
    radius: float
    ends_at_goal: bool

    def centres(self, mark: str) -> np.ndarray:
        cells = [(x, y) for y, row in enumerate(self.rows) for x, cell in enumerate(row) if cell == mark]
        return (np.array(cells, float) - self.origin) * self.cell_size

    def is_wall(self, x: float, y: float) -> bool:
        row, column = (math.floor(place / self.cell_size + self.origin + 0.5) for place in (y, x))
        return self.rows[row][column] == "#"


MAZES = {
    "U": Maze(
        (
            "#####",
            "#s  #",
            "### #",
            "#   #",
            "#####",
        ),
        cell_size=4,
        origin=1,
        goal_low=(-2, -2),
        goal_high=(10, 10),
        radius=2.5,
        ends_at_goal=False,
    ),
    "W": Maze(
        (
            "##########",
            "#ssssssss#",
            "#ssssssss#",
            "#######ss#",
            "# sssssss#",
            "# sssssss#",
            "#######ss#",
            "#ssssssss#",
            "#ssssssss#",
            "##########",
        ),
        cell_size=2,
        origin=0,
        goal_low=(2, 9),
        goal_high=(2, 9),
        radius=1,
        ends_at_goal=True,
    ),
}


class MazeEnv(GoalEnv):
    """A body whose first two coordinates are its place in a maze.

    It observes its positions, its velocities and, as in the papers, a thousandth of the step count.
    """

    def __init__(self, model: Any, action_size: int, maze: Maze, sparse: bool) -> None:
        self.maze, self.ends_at_goal = maze, maze.ends_at_goal
        super().__init__(model, action_size, maze.radius, sparse)

    @property
    def wall_rectangles(self) -> np.ndarray:
        """[walls, 4]: left, bottom, width and height, for drawing."""
        corners = self.maze.centres("#") - self.maze.cell_size / 2
        return np.hstack([corners, np.full_like(corners, self.maze.cell_size)])

    def position(self) -> np.ndarray:
        return self.data.qpos[:2].copy()

    def state(self) -> np.ndarray:
        return np.concatenate([self.data.qpos, self.data.qvel, [0.001 * self.steps]])

    def draw_goal(self) -> np.ndarray:
        return self.np_random.uniform(self.maze.goal_low, self.maze.goal_high)

    def place(self) -> None:
        self.jitter_positions()
        self.data.qpos[:2] += self.np_random.choice(self.maze.centres("s"))
        self.jitter_speeds()
