"""What critics and selectors learn from, at either level and in either regime."""

from dataclasses import dataclass
from typing import TypeAlias

from torch import Tensor

Losses: TypeAlias = dict[str, Tensor]
"""Named scalars. All are logged, and those that carry a gradient are summed and minimised."""


@dataclass
class Transitions:
    """B decisions of one level, in the agent's scaled units. A decision may last several steps.

    Its bootstrapped return is `reward + discount * V(next_state, next_goal)`.
    """

    state: Tensor
    """[B, state]"""
    goal: Tensor
    """[B, goal]: what the level was after. For the online low level, that is the subgoal."""
    choice: Tensor
    """[B, choice]: the action, or at the high level the subgoal."""
    reward: Tensor
    """[B]: the return gathered until `next_state`."""
    discount: Tensor
    """[B]: zero where nothing follows, because the goal was reached or the episode terminated."""
    next_state: Tensor
    """[B, state]: where the decision ended."""
    next_goal: Tensor
    """[B, goal]: the goal as seen from there."""
