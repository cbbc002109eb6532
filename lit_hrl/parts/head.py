"""The policy head interface."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar

from torch import Tensor

from lit_hrl.errors import UsageError
from lit_hrl.parts.part import Part
from lit_hrl.parts.spec import LevelSpec


class Head(Part, ABC):
    """A conditional distribution over a level's choices. The same head serves either level."""

    discrete: ClassVar[bool] = False
    """Whether it picks one of several choices, and not a vector."""

    def __init__(self, spec: LevelSpec) -> None:
        super().__init__()
        if self.discrete != spec.discrete:
            kind, cure = ("discrete", "CategoricalHead") if spec.discrete else ("continuous", "GaussianHead")
            raise UsageError(f"{type(self).__name__} cannot make {kind} choices. Give that level a {cure}.")
        self.size, self.bounded = spec.choice_size, spec.bounded

    @abstractmethod
    def loss(self, condition: Tensor, target: Tensor) -> Tensor:
        """[B, condition] and [B, choice] to [B]: how badly the head explains each target."""

    @abstractmethod
    def sample(self, condition: Tensor, noise: Tensor | None = None, deterministic: bool = False) -> Tensor:
        """[..., condition] to [..., choice], differentiably, and within ±1 if the level is bounded.

        Args:
            condition: What the level sees.
            noise: Standard normal draws to use in place of fresh ones, in the shape that the head documents.
            deterministic: Return the mode, if the head has one in closed form.
        """

    def steer(self, condition: Tensor, log_weight: Callable[[Tensor], Tensor]) -> Tensor:
        """A sample that leans toward choices with a high `log_weight`, which maps [..., choice] to [...]."""
        raise NotImplementedError

    @property
    def steers(self) -> bool:
        return type(self).steer is not Head.steer
