"""The head for discrete actions."""

import torch
from torch import Tensor

from lit_hrl import Head, LevelSpec, in_range


class CategoricalHead(Head):
    """A softmax over the actions in the data. Choices are one-hot, and its `noise` is [..., choice].

    Args:
        temperature: When acting, sample at this temperature. With 0, take the likeliest action.
    """

    regimes = ("offline",)
    discrete = True

    def __init__(self, spec: LevelSpec, temperature: float = 0.0) -> None:
        super().__init__(spec)
        self.temperature = in_range("The head's temperature", temperature, least=0)
        self.logits = spec.policy_network(spec.condition_size, self.size)

    def loss(self, condition: Tensor, target: Tensor) -> Tensor:
        """-log π(target)"""
        return -(target * self.logits(condition).log_softmax(-1)).sum(-1)

    def sample(self, condition: Tensor, noise: Tensor | None = None, deterministic: bool = False) -> Tensor:
        """The Gumbel-max trick, with the softmax's gradient passed straight through."""
        logits = self.logits(condition)
        if temperature := self.temperature if deterministic else 1.0:
            uniform = torch.special.ndtr(torch.randn_like(logits) if noise is None else noise)
            logits = logits / temperature - (-uniform.clamp(1e-7, 1 - 1e-7).log()).log()
        chosen = logits.argmax(-1, keepdim=True) == torch.arange(self.size, device=logits.device)
        soft = logits.softmax(-1)
        return chosen + (soft - soft.detach())
