"""Subgoals as state differences."""

import torch
from torch import Tensor

from lit_hrl import Encoder, Space, Spec, UsageError


class StateSpace(Space):
    """A subgoal is z - s, divided by its typical size in the dataset."""

    regimes = ("offline",)
    scale: Tensor

    def __init__(self, spec: Spec, encoder: Encoder) -> None:
        super().__init__(spec, encoder)
        if spec.frame:
            raise UsageError("A difference of images is no subgoal. Set --model.space CodeSpace.")
        self.register_buffer("scale", torch.ones(self.size))

    def calibrate(self, state: Tensor, target: Tensor) -> None:
        typical = (target - self.spec.achieved(state)).square().mean(0).sqrt()
        self.scale.copy_(torch.where(typical > 1e-6, typical, 1.0))

    def encode(self, state: Tensor, target: Tensor) -> Tensor:
        return (target - self.spec.achieved(state)) / self.scale

    def decode(self, state: Tensor, subgoal: Tensor) -> Tensor:
        return self.spec.achieved(state) + subgoal * self.scale
