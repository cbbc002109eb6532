"""The seven-joint arm of Gymnasium's Pusher, reaching for a point in space."""

from functools import cache
from importlib.resources import files
from typing import Any

import mujoco
import numpy as np

from lit_hrl.envs.base import GoalEnv

JOINTS = 7
FRAMES = 2
SHOULDER = (0.0, -0.188, 0.0)
GOAL_CENTRE = (0.0, 0.25, 0.0)
"""The shoulder and the goals lie where HIGL's reacher has them."""


@cache
def arm_model() -> Any:
    spec = mujoco.MjSpec.from_file(str(files("gymnasium") / "envs/mujoco/assets/pusher_v5.xml"))
    spec.body("r_shoulder_pan_link").pos = SHOULDER
    model = spec.compile()
    model.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_CONTACT)  # the table and the puck play no part
    return model


class Reacher(GoalEnv):
    """The action is seven joint torques. It observes the joints' angles and speeds, and the hand's position."""

    def __init__(self) -> None:
        model = arm_model()
        self._hand = model.body("tips_arm").id
        super().__init__(model, JOINTS, radius=0.25, sparse=True)

    def position(self) -> np.ndarray:
        return self.data.xpos[self._hand].copy()

    def state(self) -> np.ndarray:
        return np.concatenate([self.position(), self.data.qpos[:JOINTS], self.data.qvel[:JOINTS]])

    def draw_goal(self) -> np.ndarray:
        return self.np_random.normal(GOAL_CENTRE, 0.1)

    def place(self) -> None:
        """The arm starts straight and at rest."""

    def move(self, action: np.ndarray) -> None:
        self.data.ctrl[:] = action * self.model.actuator_ctrlrange[:, 1]
        mujoco.mj_step(self.model, self.data, FRAMES)
        mujoco.mj_kinematics(self.model, self.data)  # a step leaves body positions one frame behind
