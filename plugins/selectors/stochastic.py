"""ESD's high level for stochastic dynamics (the end of the paper's Section 4.2)."""

from typing import Any

from torch import Tensor

from lit_hrl import LevelSpec, Losses, Tools, Transitions, UsageError, expectile_loss

from .elastic import ElasticSelector


class StochasticSelector(ElasticSelector):
    """Elastic subgoals with a V_h of their own, since with chance in the dynamics it is not the low level's V."""

    def __init__(self, spec: LevelSpec, **kwargs: Any) -> None:
        super().__init__(spec, **kwargs)
        if not self.learn_q:
            raise UsageError("V_h is learned from Q_h. Set the selector's learn_q true.")
        self.v_network = spec.value_network(spec.space.value_input_size, members=1)

    def losses(self, segments: Transitions, tools: Tools) -> Losses:
        """Eq. 12, with an expectile for its maximum: L₂(Q_h(s, g, z) - V_h(s, g)). Eq. 14 bootstraps from V_h."""
        q = self.q_target(self._q_input(segments.state, segments.goal, segments.choice)).amin(0)
        value = self.v_network(self.spec.space.value_input(segments.state, segments.goal).detach())[0]
        return super().losses(segments, tools) | {"value_loss": expectile_loss(q - value, self.expectile).mean()}

    def high_value(self, state: Tensor, goal: Tensor, tools: Tools, target: bool = False) -> Tensor:
        return self.v_network(self.spec.space.value_input(state, goal), frozen=True)[0].detach()
