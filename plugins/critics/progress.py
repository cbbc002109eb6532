"""TD3's critics with potential-based shaping, as an initial Q (Wiewiora, 2003)."""

from typing import Any

from torch import Tensor

from lit_hrl import LevelSpec, UsageError

from .td3 import TD3Critic


class ProgressCritic(TD3Critic):
    """A low level's Q, whose networks learn only how much better a choice is than standing still.

    Far from its subgoal, a walker's Q is nearly all distance, and one step's action changes a thousandth of it. This
    takes the distance out. Q means the same, and so does the best policy.
    """

    unit = 4.0

    def __init__(self, spec: LevelSpec, **kwargs: Any) -> None:
        super().__init__(spec, **kwargs)
        if spec.condition != spec.space.condition:
            raise UsageError("ProgressCritic is for a low level that pursues subgoals. Use TD3Critic elsewhere.")

    def baseline(self, state: Tensor, goal: Tensor) -> Tensor:
        return self.spec.space.reward(goal, state, state) / (1 - self.spec.discount)
