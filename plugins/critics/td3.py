"""TD3's twin critics (Fujimoto et al., 2018)."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lit_hrl import Critic, Head, LevelSpec, Losses, Target, Transitions


class TD3Critic(Critic):
    """Twin Q of the level's own policy, with a smoothed, pessimistic target and a Huber loss.

    Args:
        target_noise: The deviation of the noise on the target policy's choice, as a share of its half-range.
        noise_clip: The bound on that noise.
    """

    regimes = ("online",)
    unit = 1.0
    """The return that one unit of a network's output stands for."""

    def __init__(self, spec: LevelSpec, target_noise: float = 0.2, noise_clip: float = 0.5) -> None:
        super().__init__(spec)
        self.target_noise, self.noise_clip = target_noise, noise_clip
        self.network = spec.network(spec.condition_size + spec.choice_size, 1, members=2)
        self.target = Target(self.network)

    def follow(self, head: Head) -> None:
        self.target_head = Target(head)

    def losses(self, transitions: Transitions) -> Losses:
        t = transitions
        with torch.no_grad():
            noise = (self.target_noise * torch.randn_like(t.choice)).clamp(-self.noise_clip, self.noise_clip)
            returns = t.reward + t.discount * self._policy_value(t.next_state, t.next_goal, noise)
        q = self._estimate(self.network, t.state, t.goal, t.choice)
        loss = F.huber_loss(q / self.unit, returns.expand_as(q) / self.unit, reduction="none").mean(-1).sum()
        return {"q_loss": loss, "q": q.detach().mean()}

    def baseline(self, state: Tensor, goal: Tensor) -> Tensor | float:
        """The part of Q that is known beforehand, and so left out of what the networks learn."""
        return 0.0

    def _estimate(self, network: nn.Module, state: Tensor, goal: Tensor, choice: Tensor, **options: bool) -> Tensor:
        inputs = torch.cat([self.spec.condition(state, goal), choice], -1)
        return self.baseline(state, goal) + self.unit * network(inputs, **options)[..., 0]

    def _policy_value(self, state: Tensor, goal: Tensor, noise: Tensor | float) -> Tensor:
        choice = self.target_head.copy.sample(self.spec.condition(state, goal), deterministic=True)
        return self._estimate(self.target, state, goal, (choice + noise).clamp(-1, 1)).amin(0)

    def value(self, state: Tensor, goal: Tensor, target: bool = False) -> Tensor:
        return self._policy_value(state, goal, 0.0)

    def q(self, state: Tensor, goal: Tensor, choice: Tensor) -> Tensor:
        return self._estimate(self.network, state, goal, choice, frozen=True, first=True)[0]
