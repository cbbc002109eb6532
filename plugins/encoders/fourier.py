"""Random Fourier features (Tancik et al., 2020)."""

import torch
from torch import Tensor

from lit_hrl import Encoder, Spec


class FourierEncoder(Encoder):
    """Adds waves of the state and goal, and their difference, so that a small network resolves walls quickly.

    Args:
        features: The number of random frequencies. Each gives a sine and a cosine.
        scale: Their deviation, in radians for each standard deviation of the state.
    """

    frequencies: Tensor

    def __init__(self, spec: Spec, features: int = 16, scale: float = 3.0) -> None:
        super().__init__(spec)
        self.register_buffer("frequencies", scale * torch.randn(spec.goal_size, features))
        self.state_size = spec.state_size + 2 * features
        self.goal_size = spec.goal_size + 2 * features
        self.pair_size = self.state_size + self.goal_size + spec.goal_size

    def _waves(self, position: Tensor) -> list[Tensor]:
        phase = (position[..., None] * self.frequencies).sum(-2)  # not a matmul, which autocast would round
        return [phase.sin(), phase.cos()]

    def state(self, state: Tensor) -> Tensor:
        return torch.cat([state, *self._waves(self.spec.achieved(state))], -1)

    def goal_features(self, goal: Tensor) -> Tensor:
        return torch.cat([goal, *self._waves(goal)], -1)

    def pair(self, state: Tensor, goal: Tensor) -> Tensor:
        return torch.cat([self.state(state), self.goal_features(goal), goal - self.spec.achieved(state)], -1)
