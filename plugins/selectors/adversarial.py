"""SAGA's adversarial subgoals (Wang et al., 2023)."""

from typing import Any

import torch
from torch.nn import functional as F

from lit_hrl import MLP, Lesson, LevelSpec, Losses, Tools

from .adjacency import AdjacencySelector


class AdversarialSelector(AdjacencySelector):
    """Adds a discriminator that tells proposed subgoals from relabelled ones, and rewards the head for fooling it.

    Args:
        adversarial_weight: The weight of that reward.
    """

    def __init__(self, spec: LevelSpec, adversarial_weight: float = 1e-3, **kwargs: Any) -> None:
        super().__init__(spec, **kwargs)
        self.adversarial_weight = adversarial_weight
        self.discriminator = MLP(spec.state_size + spec.choice_size, 1, [64, 16], activation="relu")

    def policy_losses(self, lesson: Lesson, tools: Tools) -> Losses:
        t = lesson.transitions
        relabelled, proposed = (torch.cat([t.state, subgoal], -1) for subgoal in (t.choice, lesson.proposal()))
        real, fake = self.discriminator(torch.stack([relabelled, proposed.detach()]))
        fooling = F.logsigmoid(self.discriminator(proposed, frozen=True))
        return {
            **super().policy_losses(lesson, tools),
            "discriminator_loss": -(F.logsigmoid(real) + F.logsigmoid(-fake)).mean(),
            "adversarial_loss": -self.adversarial_weight * fooling.mean(),
        }
