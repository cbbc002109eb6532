"""One level of an agent: a head, an objective and a critic."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import torch
from torch import Tensor, nn

from lit_hrl.errors import in_range
from lit_hrl.parts.critic import Critic
from lit_hrl.parts.head import Head
from lit_hrl.parts.objective import Objective
from lit_hrl.parts.spec import LevelSpec


@dataclass
class LevelRecipe:
    """The parts of one level.

    Args:
        head: The distribution over the level's choices.
        objective: How the head learns.
        critic: What judges the choices. Offline, the high level shares the low level's.
        discount: The discount per decision, by default the task's. Offline, the low level's holds for both levels.
        exploration: Online, the deviation of the noise on choices, as a share of their half-range.
        chunk: Offline, how many actions the low level chooses at once. They are then taken without looking.
        goal_noise: Offline, the deviation of the noise on the subgoals that the low level learns from, so that it
            copes with the high level's errors.
    """

    head: Callable[[LevelSpec], Head]
    objective: Objective
    critic: Callable[[LevelSpec], Critic] | None = None
    discount: float | None = None
    exploration: float = 0.0
    chunk: int = 1
    goal_noise: float = 0.0

    def __post_init__(self) -> None:
        in_range("A level's discount", self.discount, above=0, below=1)
        in_range("A level's exploration", self.exploration, least=0)
        in_range("A level's chunk", self.chunk, least=1)
        in_range("A level's goal_noise", self.goal_noise, least=0)


class Level(nn.Module):
    """The parts that a recipe names, built."""

    q: Callable[[Tensor, Tensor, Tensor], Tensor]
    """Q(s, g, choice), which the agent supplies if the objective guides."""

    def __init__(self, recipe: LevelRecipe, spec: LevelSpec) -> None:
        super().__init__()
        self.spec = replace(spec, discount=recipe.discount) if recipe.discount and spec.regime == "online" else spec
        self.exploration, self.chunk, self.goal_noise = recipe.exploration, recipe.chunk, recipe.goal_noise
        self.head, self.objective = recipe.head(self.spec), recipe.objective
        self.critic = recipe.critic(self.spec) if recipe.critic else None
        if self.critic is not None:
            self.critic.follow(self.head)

    def choose(self, state: Tensor, goal: Tensor, deterministic: bool = True) -> Tensor:
        """The head's choice when acting."""
        condition = self.spec.condition(state, goal)
        if not self.objective.guides:
            return self.head.sample(condition, deterministic=deterministic)
        return self.head.steer(condition, lambda x: self.objective.guidance(self.q(state, goal, x), self.spec.discount))

    def explore(self, choice: Tensor, factor: float = 1.0) -> Tensor:
        return choice + factor * self.exploration * torch.randn_like(choice)
