"""TD3's actor."""

from torch import Tensor

from lit_hrl import Head, LevelSpec


class DeterministicHead(Head):
    """One choice for each condition, squashed by tanh where the level is bounded. It takes no noise."""

    def __init__(self, spec: LevelSpec) -> None:
        super().__init__(spec)
        self.network = spec.policy_network(spec.condition_size, self.size)

    def loss(self, condition: Tensor, target: Tensor) -> Tensor:
        return ((target - self.sample(condition)) ** 2).sum(-1)

    def sample(self, condition: Tensor, noise: Tensor | None = None, deterministic: bool = False) -> Tensor:
        choice = self.network(condition)
        return choice.tanh() if self.bounded else choice
