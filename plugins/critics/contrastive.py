"""Contrastive RL (Eysenbach et al., 2022), in OGBench's form."""

import math

import torch
from torch import Tensor
from torch.nn import functional as F

from lit_hrl import Critic, Head, LevelSpec, Losses, Transitions


class ContrastiveCritic(Critic):
    """Twin Q = φ(s, a)ᵀψ(g) / √d: the log-odds that g follows (s, a), and is not just any goal.

    It is no return, and learns from no reward. Its goals must all be later states of the same episode.
    """

    regimes = ("offline",)
    trains_space = is_return = False

    def __init__(self, spec: LevelSpec) -> None:
        super().__init__(spec)
        encoder = spec.space.encoder
        self.phi = spec.network(encoder.state_size + spec.choice_size, spec.width, members=2, layer_norm=True)
        self.psi = spec.network(encoder.goal_size, spec.width, members=2, layer_norm=True)

    def follow(self, head: Head) -> None:
        self._act = head.sample

    def _embed(self, state: Tensor, goal: Tensor, choice: Tensor, frozen: bool = False) -> tuple[Tensor, Tensor]:
        encoder = self.spec.space.encoder
        phi = self.phi(torch.cat([encoder.state(state), choice], -1), frozen)
        return phi / math.sqrt(self.spec.width), self.psi(encoder.goal_features(goal), frozen)

    def losses(self, transitions: Transitions) -> Losses:
        """Binary cross-entropy over every pairing in the batch, of which each row's own is the true one."""
        phi, psi = self._embed(transitions.state, transitions.goal, transitions.choice)
        logits = (phi @ psi.mT).float()
        own = torch.eye(logits.shape[-1], device=logits.device).expand_as(logits)
        return {"contrastive_loss": F.binary_cross_entropy_with_logits(logits, own)}

    def q(self, state: Tensor, goal: Tensor, choice: Tensor) -> Tensor:
        phi, psi = self._embed(state.detach(), goal.detach(), choice, frozen=True)
        return (phi * psi).sum(-1).amin(0)

    def value(self, state: Tensor, goal: Tensor, target: bool = False) -> Tensor:
        """The Q of the policy's own choice."""
        spec = self.spec
        aim = spec.space.encode(state, goal) if spec.condition == spec.space.condition else goal
        return self.q(state, goal, self._act(spec.condition(state, aim), deterministic=True))

    def advantage(self, transitions: Transitions) -> Tensor:
        return self.q_advantage(transitions)
