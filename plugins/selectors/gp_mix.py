"""HIDI's selector (Wang, Wang and Pajarinen, 2025)."""

import torch
from torch import Tensor

from lit_hrl import Lesson, LevelSpec, Losses, Memory, Selector, Tools, in_range

from .sparse_gp import SparseGP


class GPMixSelector(Selector):
    """A Gaussian process of the subgoals that worked pulls the head's samples, and sometimes picks in its place.

    Args:
        epsilon: ε, the probability of pursuing the GP's mean.
        prior_weight: ψ, the weight of the pull.
        inducing: The number of learned inducing states.
        window: How many of the latest state and subgoal pairs the GP is fitted to.
        fit_every: The high-level updates between steps of that fit.
        rate: The fit's learning rate.
    """

    states: Tensor
    subgoals: Tensor

    def __init__(
        self,
        spec: LevelSpec,
        epsilon: float = 0.1,
        prior_weight: float = 1e-3,
        inducing: int = 16,
        window: int = 512,
        fit_every: int = 20,
        rate: float = 0.05,
    ) -> None:
        super().__init__(spec)
        self.epsilon = in_range("The selector's epsilon", epsilon, least=0, most=1)
        self.prior_weight, self.fit_every = prior_weight, in_range("The selector's fit_every", fit_every, least=1)
        in_range("The selector's window", window, above=in_range("The selector's inducing", inducing, least=1))
        self.gp = SparseGP(spec.state_size, spec.choice_size, inducing, rate)
        self.register_buffer("states", torch.full((window, spec.state_size), torch.nan))  # NaN: not yet filled
        self.register_buffer("subgoals", torch.zeros(window, spec.choice_size))
        self._updates = 0

    def policy_losses(self, lesson: Lesson, tools: Tools) -> Losses:
        """ψ L_gp = ψ ‖g - μ(s)‖² / 2σ²(s), for a g sampled through the whole chain."""
        state = lesson.transitions.state
        mean, variance = self.gp(state)
        pull = (lesson.proposal() - mean).square().sum(-1) / (2 * variance)
        for window, newest in ((self.states, state), (self.subgoals, lesson.transitions.choice)):
            if torch.is_grad_enabled():  # held-out batches are scored without gradients, and must not be fitted
                window.copy_(torch.cat([window, newest])[-len(window) :])
        return {"gp_loss": self.prior_weight * pull.mean(), "gp_deviation": variance.sqrt().mean()}

    def after_step(self) -> None:
        self._updates += 1
        if self._updates % self.fit_every == 0:
            filled = self.states.isfinite().all(-1) & self.subgoals.isfinite().all(-1)
            if filled.sum() > 1:
                self.gp.fit(self.states[filled], self.subgoals[filled])

    def memory(self, episodes: int) -> Memory:
        return {"gp_pick": torch.zeros(episodes, dtype=torch.bool)}

    def select(self, state: Tensor, goal: Tensor, tools: Tools, memory: Memory) -> tuple[Tensor, Memory]:
        """μ(s) with probability ε, and otherwise a sample of the head."""
        pick = torch.rand(len(state), device=state.device) < self.epsilon
        return torch.where(pick[:, None], self.gp(state)[0], tools.propose(state, goal)), {"gp_pick": pick}

    def landmarks(self) -> dict[str, Tensor]:
        return {"inducing states": self.spec.achieved(self.gp.inducing)}

    def get_extra_state(self) -> int:
        return self._updates

    def set_extra_state(self, state: int) -> None:
        self._updates = state
