"""Absolute subgoals, as HIGL uses for the arm (Kim et al., 2021)."""

from torch import Tensor

from lit_hrl import Encoder, Space, Spec


class PositionSpace(Space):
    """A subgoal is a point in goal coordinates, where ±1 is the task's subgoal range around the origin.

    Args:
        reward_scale: The low level's reward is minus this times its squared distance from the subgoal.
    """

    regimes = ("online",)
    bounded = True

    def __init__(self, spec: Spec, encoder: Encoder, reward_scale: float = 0.1) -> None:
        super().__init__(spec, encoder)
        self.reward_scale = reward_scale

    def encode(self, state: Tensor, target: Tensor) -> Tensor:
        return target / self.spec.subgoal_range

    def decode(self, state: Tensor, subgoal: Tensor) -> Tensor:
        return subgoal * self.spec.subgoal_range

    def reward(self, subgoal: Tensor, state: Tensor, next_state: Tensor) -> Tensor:
        return -self.reward_scale * super().reward(subgoal, state, next_state) ** 2
