"""The ant that the `ogbench` package ships, in a maze."""

from functools import cache
from importlib.resources import files
from typing import Any

import mujoco
import numpy as np

from lit_hrl.envs.maze import MAZES, Maze, MazeEnv

FRAMES = 5


@cache
def ant_model(maze: Maze | None) -> Any:
    spec = mujoco.MjSpec.from_file(str(files("ogbench") / "locomaze/assets/ant.xml"))
    if maze is not None:
        half = maze.cell_size / 2
        for x, y in maze.centres("#"):
            spec.worldbody.add_geom(
                type=mujoco.mjtGeom.mjGEOM_BOX, pos=[x, y, half / 2], size=[half, half, half / 2], conaffinity=1
            )
    return spec.compile()


def drive(model: Any, data: Any, torques: np.ndarray) -> None:
    data.ctrl[:] = torques
    mujoco.mj_step(model, data, FRAMES)


class AntMaze(MazeEnv):
    """The action is eight joint torques, geared by 30. `position_noise` is the deviation added to xy each step."""

    def __init__(self, maze: str = "U", sparse: bool = False, position_noise: float = 0.0) -> None:
        self.position_noise = position_noise
        super().__init__(ant_model(MAZES[maze]), 8, MAZES[maze], sparse)

    def move(self, action: np.ndarray) -> None:
        drive(self.model, self.data, action)
        if self.position_noise:
            self.data.qpos[:2] += self.np_random.normal(0, self.position_noise, 2)
