"""ESD's elastic subgoals. Equation numbers are the paper's."""

import torch
from torch import Tensor

from lit_hrl import (
    Batch,
    LevelSpec,
    Losses,
    Memory,
    Selector,
    Target,
    Tools,
    Transitions,
    UsageError,
    expectile_loss,
    in_range,
)


class ElasticSelector(Selector):
    """Any state up to n steps ahead may be the subgoal, and Q_h(s, g, z) judges which is best.

    Args:
        min_steps: The nearest subgoal.
        max_steps: n, the farthest. By default, the task's horizon.
        learn_q: Learn Q_h. Without it, its one-sample target χ stands in for it, which is cheaper.
        expectile: τ of Q_h's regression.
        members: The number of Q_h networks.
        candidates: When acting, draw this many subgoals and pursue the best by the target Q_h.
    """

    regimes = ("offline",)

    def __init__(
        self,
        spec: LevelSpec,
        min_steps: int = 1,
        max_steps: int | None = None,
        learn_q: bool = True,
        expectile: float = 0.7,
        members: int = 2,
        candidates: int = 1,
    ) -> None:
        super().__init__(spec)
        self.max_steps = spec.horizon if max_steps is None else max_steps
        self.min_steps = in_range("The selector's min_steps", min_steps, least=1, most=self.max_steps)
        self.expectile = in_range("The selector's expectile", expectile, above=0, below=1)
        self.learn_q, self.candidates = learn_q, in_range("The selector's candidates", candidates, least=1)
        if candidates > 1 and not learn_q:
            raise UsageError("Q_h ranks the selector's candidates. Set learn_q true, or candidates 1.")
        if learn_q:
            self.q_network = spec.value_network(spec.space.value_input_size + spec.choice_size, members)
            self.q_target = Target(self.q_network)

    def steps(self, batch: Batch) -> Tensor:
        """z ∈ B(s, n)"""
        return torch.randint_like(batch.remaining, self.min_steps, self.max_steps + 1).minimum(batch.remaining)

    def losses(self, segments: Transitions, tools: Tools) -> Losses:
        """Eq. 14: L₂(χ - Q_h(s, g, z)), where χ = Σ γ^i r_i + γ^d V(z, g)."""
        if not self.learn_q:
            return {}
        chi = segments.reward + segments.discount * self.high_value(segments.next_state, segments.goal, tools, True)
        q = self.q_network(self._q_input(segments.state, segments.goal, segments.choice))
        return {"q_loss": expectile_loss(chi - q, self.expectile).mean(-1).sum(), "q": q.detach().mean()}

    def advantage(self, segments: Transitions, tools: Tools) -> Tensor:
        """A^h = Q_h(s, g, z) - V(s, g), for Eq. 22."""
        if self.learn_q:
            q = self.subgoal_q(segments.state, segments.goal, segments.choice)
        else:
            q = segments.reward + segments.discount * tools.value(segments.next_state, segments.goal)
        return q - self.high_value(segments.state, segments.goal, tools)

    def high_value(self, state: Tensor, goal: Tensor, tools: Tools, target: bool = False) -> Tensor:
        """V_h. With deterministic dynamics it is the low level's V (Proposition 1)."""
        return tools.value(state, goal, target)

    def subgoal_q(self, state: Tensor, goal: Tensor, subgoal: Tensor) -> Tensor:
        return self.q_network(self._q_input(state, goal, subgoal), frozen=True).mean(0)

    @property
    def has_q(self) -> bool:
        return self.learn_q

    def select(self, state: Tensor, goal: Tensor, tools: Tools, memory: Memory) -> tuple[Tensor, Memory]:
        if self.candidates == 1:
            return super().select(state, goal, tools, memory)
        state, goal = state.expand(self.candidates, -1, -1), goal.expand(self.candidates, -1, -1)
        subgoals = tools.propose(state, goal, deterministic=False)
        best = self.q_target(self._q_input(state, goal, subgoals)).mean(0).argmax(0)
        return subgoals.take_along_dim(best[None, :, None], 0)[0], memory

    def _q_input(self, state: Tensor, goal: Tensor, subgoal: Tensor) -> Tensor:
        return torch.cat([self.spec.space.value_input(state, goal).detach(), subgoal], -1)
