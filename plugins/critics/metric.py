"""A value that is a distance between embeddings, learned much as in Quasimetric RL (Wang et al., 2023)."""

import math

import torch
from torch import Tensor

from lit_hrl import Batch, Critic, LevelSpec, Losses, Transitions, in_range

STRANGERS = 8
"""How many other rows of the batch each state is pushed away from."""
JUMP = 4
"""A move this many times as long as nine in ten of them is a teleport, and not a way between two places."""


class MetricCritic(Critic):
    """V(s, g) is the return of d = ‖f(φ(s)) - f(g)‖ steps. It has no target network and bootstraps nothing.

    Each step of the data is a link of length one, and all else is pushed apart, so d becomes the length of the shortest
    way. It is the same in both directions, and so suits moves that can be undone.

    Args:
        size: The numbers in an embedding.
        tension: The weight on links that are stretched.
    """

    regimes = ("offline",)
    trains_space = False

    def __init__(self, spec: LevelSpec, size: int = 32, tension: float = 4.0) -> None:
        super().__init__(spec)
        self.tension, size = in_range("The critic's tension", tension, above=0), in_range("Its size", size, least=1)
        self.network = spec.network(spec.space.encoder.goal_size, size, layer_norm=True, final_variance=0.1)

    def embed(self, places: Tensor) -> Tensor:
        return self.spec.horizon * self.network(self.spec.space.encoder.goal_features(places))

    def steps(self, batch: Batch) -> Tensor:
        return torch.ones_like(batch.remaining)

    def losses(self, transitions: Transitions) -> Losses:
        """λ max(d(s, s') - 1, 0)² - log(1 + d(s, x) / horizon), for a random state x."""
        places = self.spec.achieved(torch.stack([transitions.state, transitions.next_state]))
        here, there = self.embed(places)
        moved, step = distance(*places), distance(here, there)
        usual = moved.sort().values[9 * len(moved) // 10]
        stretch = (step - 1).relu() * ((moved < JUMP * usual) | (usual < 1e-5))  # data that rarely moves has no jumps
        apart = distance(here, torch.stack([here.roll(1 + shift, 0) for shift in range(STRANGERS)]))
        return {
            "link_loss": self.tension * stretch.square().mean(),
            "spread_loss": -(apart / self.spec.horizon).log1p().mean(),
        }

    def value(self, state: Tensor, goal: Tensor, target: bool = False) -> Tensor:
        return self.value_across(state, goal)

    def value_across(self, state: Tensor, goal: Tensor) -> Tensor:
        starts, ends = (side.reshape(-1, goal.shape[-1]) for side in (self.spec.achieved(state), goal))
        here, there = self.embed(torch.cat([starts, ends])).split([len(starts), len(ends)])
        steps = distance(here.view(*state.shape[:-1], -1), there.view(*goal.shape[:-1], -1))
        return torch.expm1(steps * math.log(self.spec.discount)) / (1 - self.spec.discount)


def distance(first: Tensor, second: Tensor) -> Tensor:
    return ((first - second).square().sum(-1) + 1e-12).sqrt()
