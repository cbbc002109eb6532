"""The Gaussian head."""

import math

import torch
from torch import Tensor

from lit_hrl import Head, LevelSpec


class GaussianHead(Head):
    """A normal distribution with a learned mean and a deviation of one. Its `noise` is [..., choice]."""

    def __init__(self, spec: LevelSpec) -> None:
        super().__init__(spec)
        self.mean = spec.policy_network(spec.condition_size, self.size)

    def loss(self, condition: Tensor, target: Tensor) -> Tensor:
        """-log N(target; μ, I)"""
        return 0.5 * ((target - self.mean(condition)) ** 2 + math.log(2 * math.pi)).sum(-1)

    def sample(self, condition: Tensor, noise: Tensor | None = None, deterministic: bool = False) -> Tensor:
        choice = self.mean(condition)
        if not deterministic:
            choice = choice + (torch.randn_like(choice) if noise is None else noise)
        return choice.clamp(-1, 1) if self.bounded else choice
