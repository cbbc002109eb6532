"""A value that is a distance between embeddings, trained as in Quasimetric RL (Wang et al., 2023)."""

import math

import torch
from torch import Tensor
from torch.nn import functional as F

from lit_hrl import Critic, LevelSpec, Losses, Target, Transitions, expectile_loss


class MetricCritic(Critic):
    regimes = ("offline",)

    def __init__(
        self,
        spec: LevelSpec,
        size: int = 32,
        directed: int = 0,
        mode: str = "qrl",
        tension: float = 1.0,
        expectile: float = 0.9,
        far: float = 8.0,
        huber: float = 1.0,
    ) -> None:
        super().__init__(spec)
        self.size, self.directed, self.mode, self.tension, self.expectile = size, directed, mode, tension, expectile
        self.far, self.huber = far * spec.horizon, huber
        self.network = spec.network(spec.space.encoder.goal_size, size + directed, layer_norm=True, final_variance=0.1)
        if mode == "td":
            self.target = Target(self.network)

    def embed(self, goal, network=None):
        return self.spec.horizon * (network or self.network)(self.spec.space.encoder.goal_features(goal))

    def distance(self, start, end):
        gap = end - start
        d = (gap[..., : self.size].square().sum(-1) + 1e-6).sqrt()
        return d + gap[..., self.size :].relu().amax(-1) if self.directed else d

    def returns(self, steps):
        return torch.expm1(steps * math.log(self.spec.discount)) / (1 - self.spec.discount)

    def losses(self, transitions: Transitions) -> Losses:
        t, achieved = transitions, self.spec.achieved
        if self.mode == "td":
            here, goal = self.embed(torch.stack([achieved(t.state), t.goal]))
            there, slow = self.embed(torch.stack([achieved(t.next_state), t.goal]), self.target)
            value = -self.distance(here, goal)
            returns = t.reward - t.discount * self.distance(there, slow)
            return {
                "value_loss": expectile_loss(returns - value, self.expectile).mean(),
                "value": value.detach().mean(),
            }
        here, there = self.embed(torch.stack([achieved(t.state), achieved(t.next_state)]))
        step = self.distance(here, there)
        apart = self.distance(here, here.roll(1, 0))
        excess = (step - 1).relu()
        return {
            "step_loss": self.tension * F.huber_loss(excess, torch.zeros_like(excess), delta=self.huber),
            "spread_loss": -(apart / self.far).log1p().mean(),
            "step": step.detach().mean(),
            "apart": apart.detach().mean(),
        }

    def value(self, state: Tensor, goal: Tensor, target: bool = False) -> Tensor:
        d = self.distance(*self.embed(torch.stack([self.spec.achieved(state), goal])))
        return (-d).clamp(min=-0.99 / (1 - self.spec.discount)) if self.mode == "td" else self.returns(d)
