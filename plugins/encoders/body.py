"""Standardised joint angles and speeds."""

import torch
from torch import Tensor

from lit_hrl import Encoder, Spec

LEAST_DEVIATION = 0.2
"""A column that barely moves in the first random steps may move later, and must not then swamp the others."""


class BodyEncoder(Encoder):
    """Standardises the columns that goals do not name. Positions keep their units, and so stand out."""

    regimes = ("online",)
    mean: Tensor
    deviation: Tensor

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.register_buffer("mean", torch.zeros(spec.state_size))
        self.register_buffer("deviation", torch.ones(spec.state_size))

    def calibrate(self, states: Tensor) -> None:
        body = [column for column in range(self.spec.state_size) if column not in self.spec.goal_columns]
        self.mean[body] = states.mean(0)[body]
        self.deviation[body] = states.std(0, correction=0).clamp(min=LEAST_DEVIATION)[body]

    def state(self, state: Tensor) -> Tensor:
        return (state - self.mean) / self.deviation
