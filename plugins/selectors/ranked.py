"""Elastic subgoals, of which the best of several by the value is pursued."""

from torch import Tensor

from lit_hrl import LevelSpec, Memory, Tools, in_range

from .elastic import ElasticSelector


class RankedSelector(ElasticSelector):
    """Draws several subgoals and pursues the one with the highest V(z, g). It needs no Q_h.

    Args:
        max_steps: The farthest subgoal. By default, the task's horizon.
        candidates: The subgoals to draw.
    """

    def __init__(
        self,
        spec: LevelSpec,
        min_steps: int = 1,
        max_steps: int | None = None,
        candidates: int = 8,
        reachable: float = 0.0,
    ) -> None:
        super().__init__(spec, min_steps, max_steps, learn_q=False)
        self.candidates, self.reachable = in_range("The selector's candidates", candidates, least=1), reachable

    def select(self, state: Tensor, goal: Tensor, tools: Tools, memory: Memory) -> tuple[Tensor, Memory]:
        state, goal = state.expand(self.candidates, -1, -1), goal.expand(self.candidates, -1, -1)
        subgoals = tools.propose(state, goal, deterministic=False)
        places = self.spec.space.decode(state, subgoals)
        score = tools.value(places, goal)
        if self.reachable:
            score = score - 1e3 * (-tools.value(state, places) - self.reachable * self.max_steps).relu()
        return subgoals.take_along_dim(score.argmax(0)[None, :, None], 0)[0], memory
