"""A selector with per-episode memory. `pip install examples/my_plugins` makes it known by name."""

import torch
from torch import Tensor

from lit_hrl import LevelSpec, Memory, Selector, Tools, in_range


class PatientSelector(Selector):
    """Learns as HIQL does, but keeps aiming at the same place for a few steps. It needs subgoals that are states.

    Args:
        patience: The steps for which a subgoal is kept.
    """

    regimes = ("offline",)

    def __init__(self, spec: LevelSpec, patience: int = 5) -> None:
        super().__init__(spec)
        self.patience = in_range("The selector's patience", patience, least=1)

    def memory(self, episodes: int) -> Memory:
        return {"place": torch.zeros(episodes, self.spec.goal_size), "age": torch.zeros(episodes, dtype=torch.long)}

    def select(self, state: Tensor, goal: Tensor, tools: Tools, memory: Memory) -> tuple[Tensor, Memory]:
        fresh = self.spec.space.decode(state, tools.propose(state, goal))
        place = torch.where(memory["age"][:, None] == 0, fresh, memory["place"])
        return tools.encode(state, place), {"place": place, "age": (memory["age"] + 1) % self.patience}
