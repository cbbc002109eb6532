"""Subgoals as state differences."""

import torch
from torch import Tensor

from lit_hrl import Encoder, Space, Spec, UsageError


class StateSpace(Space):
    """A subgoal is z - s, divided by its typical size in the dataset.

    Args:
        blind: The low level does not see the state's goal columns, so what it learns in one place holds everywhere.
            Where a goal is a whole state, it then sees only the subgoal: give a body --data.goal.
    """

    regimes = ("offline",)
    scale: Tensor
    visible: Tensor

    def __init__(self, spec: Spec, encoder: Encoder, blind: bool = False) -> None:
        super().__init__(spec, encoder)
        if spec.frame:
            raise UsageError("A difference of images is no subgoal. Set --model.space CodeSpace.")
        self.register_buffer("scale", torch.ones(self.size))
        self.blind = blind
        self.register_buffer("visible", spec.beside_goal(), persistent=False)

    def calibrate(self, state: Tensor, target: Tensor) -> None:
        typical = (target - self.spec.achieved(state)).square().mean(0).sqrt()
        self.scale.copy_(torch.where(typical > 1e-6, typical, 1.0))

    def encode(self, state: Tensor, target: Tensor) -> Tensor:
        return (target - self.spec.achieved(state)) / self.scale

    def decode(self, state: Tensor, subgoal: Tensor) -> Tensor:
        return self.spec.achieved(state) + subgoal * self.scale

    def condition(self, state: Tensor, subgoal: Tensor) -> Tensor:
        return super().condition(state * self.visible if self.blind else state, subgoal)
