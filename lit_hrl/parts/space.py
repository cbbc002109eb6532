"""The subgoal space interface."""

from abc import ABC, abstractmethod

import torch
from torch import Tensor

from lit_hrl.errors import UsageError
from lit_hrl.parts.encoder import Encoder
from lit_hrl.parts.part import Part
from lit_hrl.parts.spec import Spec


class Space(Part, ABC):
    """What a subgoal is: the language in which the high level speaks to the low one."""

    bounded = False
    """Whether subgoals must lie within ±1."""
    taught_by_low = False
    """Whether the offline low level's loss reaches back through `encode`."""

    def __init__(self, spec: Spec, encoder: Encoder) -> None:
        super().__init__()
        self.spec, self.encoder = spec, encoder
        self.size = spec.goal_size
        """The size of a subgoal."""

    @abstractmethod
    def encode(self, state: Tensor, target: Tensor) -> Tensor:
        """The subgoal that, from `state`, stands for `target`, a point in goal coordinates."""

    def decode(self, state: Tensor, subgoal: Tensor) -> Tensor:
        """The point in goal coordinates that a subgoal stands for. Online spaces need this."""
        raise UsageError(
            f"A part needs subgoals as positions, which {type(self).__name__} cannot give. "
            "Choose a space that can, such as --model.space StateSpace."
        )

    @property
    def decodes(self) -> bool:
        return type(self).decode is not Space.decode

    def calibrate(self, state: Tensor, target: Tensor) -> None:
        """See typical pairs from the dataset, once, before offline training."""

    def project(self, subgoal: Tensor) -> Tensor:
        """The nearest valid subgoal to a head's output."""
        return subgoal.clamp(-1, 1) if self.bounded else subgoal

    def advance(self, subgoal: Tensor, state: Tensor, next_state: Tensor) -> Tensor:
        """The same subgoal, as seen from the next state."""
        return self.encode(next_state, self.decode(state, subgoal))

    def reward(self, subgoal: Tensor, state: Tensor, next_state: Tensor) -> Tensor:
        """The online low level's reward: minus the distance left to the subgoal."""
        return -(self.decode(state, subgoal) - self.spec.achieved(next_state)).norm(dim=-1)

    @property
    def condition_size(self) -> int:
        return self.encoder.state_size + self.size

    def condition(self, state: Tensor, subgoal: Tensor) -> Tensor:
        """What the low level sees."""
        return torch.cat([self.encoder.state(state), subgoal], -1)

    @property
    def value_input_size(self) -> int:
        return self.encoder.pair_size

    def value_input(self, state: Tensor, goal: Tensor) -> Tensor:
        """What an offline value sees. A learned space puts itself here, to be trained through the value."""
        return self.encoder.pair(state, goal)
