"""The critic interface."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor

from lit_hrl.parts.head import Head
from lit_hrl.parts.part import Part
from lit_hrl.parts.spec import LevelSpec
from lit_hrl.transitions import Losses, Transitions

if TYPE_CHECKING:
    from lit_hrl.data.sampler import Batch


def expectile_loss(residual: Tensor, expectile: float, side: Tensor | None = None) -> Tensor:
    """L₂(u) = |τ - 1(u < 0)| u², elementwise. `side`, if given, takes the place of u in the indicator."""
    below = (residual if side is None else side) < 0
    return torch.where(below, 1 - expectile, expectile) * residual**2


def paired(state: Tensor, goal: Tensor) -> tuple[Tensor, Tensor]:
    """Both, with their leading axes broadcast against each other."""
    shape = np.broadcast_shapes(state.shape[:-1], goal.shape[:-1])  # torch's takes far longer
    return state.expand(*shape, -1), goal.expand(*shape, -1)


class Critic(Part, ABC):
    """How good a state or a choice is for a goal."""

    trains_space = True
    """Whether its losses go through the space's `value_input`, which is how a subgoal code is learned."""
    is_return = True
    """Whether `value` is a discounted sum of rewards, as a planner needs it to be."""

    def __init__(self, spec: LevelSpec) -> None:
        super().__init__()
        self.spec = spec

    @abstractmethod
    def losses(self, transitions: Transitions) -> Losses:
        """The critic's own losses."""

    @abstractmethod
    def value(self, state: Tensor, goal: Tensor, target: bool = False) -> Tensor:
        """V(s, g), over any leading axes. With `target`, the cautious estimate to bootstrap from."""

    def value_across(self, state: Tensor, goal: Tensor) -> Tensor:
        """V(s, g), where the leading axes broadcast. A critic that embeds each side alone can do less work here."""
        return self.value(*paired(state, goal))

    def q(self, state: Tensor, goal: Tensor, choice: Tensor) -> Tensor:
        """Q(s, g, a). Its gradient must reach `choice` and nothing else. Policy gradients need this."""
        raise NotImplementedError

    @property
    def has_q(self) -> bool:
        return type(self).q is not Critic.q

    def advantage(self, transitions: Transitions) -> Tensor:
        """How much better than usual each choice was. By default, the gain in value: V(s', g) - V(s, g)."""
        before, after = self.ends(transitions)
        return after - before

    def q_advantage(self, transitions: Transitions) -> Tensor:
        """Q(s, g, a) - V(s, g), which a critic with a Q may take for its `advantage`."""
        t = transitions
        return self.q(t.state, t.goal, t.choice) - self.value(t.state, t.goal)

    def ends(self, transitions: Transitions) -> tuple[Tensor, Tensor]:
        """V(s, g) and V(s', g), from one pass of the network."""
        states = torch.stack([transitions.state, transitions.next_state])
        before, after = self.value(states, torch.stack([transitions.goal, transitions.next_goal]))
        return before, after

    def steps(self, batch: "Batch") -> Tensor:
        """[B]: how many steps each offline transition handed to `losses` spans. By default, one choice's."""
        return torch.full_like(batch.remaining, self.spec.choice_size // self.spec.action_size)

    def follow(self, head: Head) -> None:
        """Meet the level's head, once. A critic that evaluates the policy keeps a `Target` of it."""
