"""The action-free value of HIQL and ESD. Equation numbers are the ESD paper's."""

from typing import Literal

import torch
from torch import Tensor

from lit_hrl import Batch, Critic, LevelSpec, Losses, Target, Transitions, expectile_loss, in_range


class ExpectileCritic(Critic):
    """V(s, g), by expectile regression on its own bootstrapped target.

    Args:
        expectile: τ. The closer to 1, the more the value follows the best transitions in the data.
        members: The number of networks.
        max_steps: Each target sums the rewards of 1 to this many steps, drawn uniformly.
        advantage: The low level's advantage: "gain" is V(s', z) - V(s, z), as in both released codes, and "td" is
            r + γ V(s', z) - V(s, z), as in the ESD paper.
    """

    regimes = ("offline",)

    def __init__(
        self,
        spec: LevelSpec,
        expectile: float = 0.7,
        members: int = 2,
        max_steps: int = 1,
        advantage: Literal["gain", "td"] = "gain",
    ) -> None:
        super().__init__(spec)
        self.expectile = in_range("The critic's expectile", expectile, above=0, below=1)
        self.max_steps, self.td_advantage = in_range("The critic's max_steps", max_steps, least=1), advantage == "td"
        self.network = spec.value_network(spec.space.value_input_size, members)
        self.target = Target(self.network)  # as in OGBench's code, a learned space has no slow copy

    def steps(self, batch: Batch) -> Tensor:
        return torch.randint_like(batch.remaining, 1, self.max_steps + 1)

    def losses(self, transitions: Transitions) -> Losses:
        """Eq. 15. As in HIQL's code, the target networks pick the expectile's side, and each member is regressed."""
        t, space = transitions, self.spec.space
        seen, seen_next = space.value_input(t.state, t.goal), space.value_input(t.next_state, t.next_goal)
        now, after = self.target(torch.stack([seen, seen_next]).detach()).unbind(1)
        returns = t.reward + t.discount * after
        side = returns.amin(0) - now.mean(0)
        value = self.network(seen)
        loss = expectile_loss(returns - value, self.expectile, side).mean(-1).sum()
        return {"value_loss": loss, "value": value.detach().mean()}

    def value(self, state: Tensor, goal: Tensor, target: bool = False) -> Tensor:
        seen = self.spec.space.value_input(state, goal)
        return self.target(seen).amin(0) if target else self.network(seen).mean(0)

    def advantage(self, transitions: Transitions) -> Tensor:
        if not self.td_advantage:
            return super().advantage(transitions)
        before, after = self.ends(transitions)
        return transitions.reward + transitions.discount * after - before
