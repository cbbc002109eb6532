"""The encoder interface."""

import torch
from torch import Tensor

from lit_hrl.parts.part import Part
from lit_hrl.parts.spec import Spec


class Encoder(Part):
    """What networks see of a state, and of a state with its goal. By default, the numbers themselves."""

    def __init__(self, spec: Spec) -> None:
        super().__init__()
        self.spec = spec
        self.state_size = spec.state_size
        """The size of `state(...)`."""
        self.goal_size = spec.goal_size
        """The size of `goal_features(...)`."""
        self.pair_size = spec.state_size + spec.goal_size
        """The size of `pair(...)`."""

    def calibrate(self, states: Tensor) -> None:
        """See some observations, once, before the first update: online the warm-up's, and offline any frames."""

    def state(self, state: Tensor) -> Tensor:
        """[..., state] to [..., state_size]."""
        return state

    def goal_features(self, goal: Tensor) -> Tensor:
        """[..., goal] to [..., goal_size]."""
        return goal

    def pair(self, state: Tensor, goal: Tensor) -> Tensor:
        """[..., state] and [..., goal] to [..., pair_size]."""
        return torch.cat([self.state(state), self.goal_features(goal)], -1)
