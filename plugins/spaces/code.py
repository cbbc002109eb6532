"""HIQL's learned subgoal representation (Park et al., 2023)."""

import math

import torch
from torch import Tensor
from torch.nn import functional as F

from lit_hrl import Encoder, Space, Spec, in_range


class CodeSpace(Space):
    """A subgoal is a code φ([s, z]) on a sphere, trained through the value V(s, φ([s, g])).

    Args:
        size: The numbers in a code. Its length is the square root of this.
        taught_by_low: Let the low level's loss train the code too, as HIQL does with images.
    """

    regimes = ("offline",)

    def __init__(self, spec: Spec, encoder: Encoder, size: int = 10, taught_by_low: bool = False) -> None:
        super().__init__(spec, encoder)
        self.taught_by_low = taught_by_low
        self.size = in_range("The code's size", size, least=1)
        self.network = spec.network(encoder.pair_size, size, layer_norm=True)

    def encode(self, state: Tensor, target: Tensor) -> Tensor:
        return self.project(self.network(self.encoder.pair(state, target)))

    def project(self, subgoal: Tensor) -> Tensor:
        return F.normalize(subgoal, dim=-1) * math.sqrt(self.size)

    @property
    def value_input_size(self) -> int:
        return self.encoder.state_size + self.size

    def value_input(self, state: Tensor, goal: Tensor) -> Tensor:
        return torch.cat([self.encoder.state(state), self.encode(state, goal)], -1)
