"""The planner interface."""

from abc import ABC, abstractmethod

from torch import Tensor

from lit_hrl.parts.part import Part
from lit_hrl.parts.selector import Memory, Tools
from lit_hrl.parts.spec import LevelSpec


class Planner(Part, ABC):
    """Sets subgoals in the selector's place, where it can, for an agent that is trained already.

    It learns nothing, so it stores nothing: register what `prepare` builds with `persistent=False`.
    """

    regimes = ("offline",)

    def __init__(self, spec: LevelSpec) -> None:
        super().__init__()
        self.spec = spec

    @abstractmethod
    def prepare(self, states: Tensor, tools: Tools) -> None:
        """See a [N, state] sample of the dataset, and the agent as it is now, before it acts."""

    def memory(self, episodes: int) -> Memory:
        """What the planner remembers at the start of an episode."""
        return {}

    @abstractmethod
    def guide(self, state: Tensor, goal: Tensor, tools: Tools, memory: Memory) -> tuple[Tensor, Tensor, Memory]:
        """[B, goal] waypoints, [B] whether to follow each and not the selector, and the memory to carry on."""
