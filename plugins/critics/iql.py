"""Implicit Q-learning (Kostrikov et al., 2022). Equation numbers are the ESD paper's."""

import torch
from torch import Tensor

from lit_hrl import Critic, LevelSpec, Losses, Target, Transitions, expectile_loss, in_range


class IQLCritic(Critic):
    """V(s, g) and twin Q(s, g, a), which never ask about an action outside the data.

    Args:
        expectile: τ. The closer to 1, the more V follows the best actions in the data.
    """

    regimes = ("offline",)

    def __init__(self, spec: LevelSpec, expectile: float = 0.9) -> None:
        super().__init__(spec)
        self.expectile = in_range("The critic's expectile", expectile, above=0, below=1)
        self.v_network = spec.value_network(spec.space.value_input_size, members=1)
        self.q_network = spec.value_network(spec.space.value_input_size + spec.choice_size, members=2)
        self.q_target = Target(self.q_network)

    def losses(self, transitions: Transitions) -> Losses:
        t = transitions
        seen = self.spec.space.value_input(t.state, t.goal)
        chosen = torch.cat([seen.detach(), t.choice], -1)
        with torch.no_grad():
            returns = t.reward + t.discount * self.value(t.next_state, t.next_goal)
        value = self.v_network(seen)[0]
        return {
            "value_loss": expectile_loss(self.q_target(chosen).amin(0) - value, self.expectile).mean(),  # Eq. 2
            "q_loss": ((returns - self.q_network(chosen)) ** 2).mean(-1).sum(),  # Eq. 3
            "value": value.detach().mean(),
        }

    def value(self, state: Tensor, goal: Tensor, target: bool = False) -> Tensor:
        return self.v_network(self.spec.space.value_input(state, goal))[0]

    def q(self, state: Tensor, goal: Tensor, choice: Tensor) -> Tensor:
        seen = self.spec.space.value_input(state, goal).detach()
        return self.q_network(torch.cat([seen, choice], -1), frozen=True).amin(0)

    def advantage(self, transitions: Transitions) -> Tensor:
        return self.q_advantage(transitions)  # Eq. 4
