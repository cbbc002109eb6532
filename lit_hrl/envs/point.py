"""A point robot that turns and advances."""

import math

import mujoco
import numpy as np

from lit_hrl.envs.maze import MAZES, MazeEnv

MODEL = """
<mujoco>
  <option timestep="0.02" integrator="RK4"/>
  <worldbody>
    <body>
      <joint type="slide" axis="1 0 0"/>
      <joint type="slide" axis="0 1 0"/>
      <joint type="hinge" axis="0 0 1"/>
      <geom type="sphere" size="0.5" pos="0 0 0.5" density="100"/>
    </body>
  </worldbody>
</mujoco>
"""


class PointMaze(MazeEnv):
    """The action is (advance, turn): up to 0.2 units, after up to 1 radian. A move into a wall is undone."""

    def __init__(self, maze: str = "U", sparse: bool = False) -> None:
        super().__init__(mujoco.MjModel.from_xml_string(MODEL), 2, MAZES[maze], sparse)

    def move(self, action: np.ndarray) -> None:
        qpos, (advance, turn) = self.data.qpos, action.tolist()
        x, y, heading = qpos.tolist()
        heading = math.remainder(heading + turn, math.tau)
        qpos[:] = x + 0.2 * advance * math.cos(heading), y + 0.2 * advance * math.sin(heading), heading
        mujoco.mj_step(self.model, self.data)
        if self.maze.is_wall(qpos[0], qpos[1]):
            qpos[:2] = x, y
