"""The facts that a part is built from: sizes from the data, time scales from the task, networks from the size."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import torch
from torch import Tensor

from lit_hrl.networks import MLP, Architecture, ValueNetwork

if TYPE_CHECKING:
    from lit_hrl.parts.space import Space


@dataclass(frozen=True)
class Spec:
    """Every part's first argument. Its other arguments are its options."""

    regime: str
    """"offline" or "online"."""
    state_size: int
    action_size: int
    goal_columns: tuple[int, ...]
    """The columns of a state that a goal names."""
    subgoal_range: float
    """How far an online subgoal may reach, in the goal's units."""
    horizon: int
    """The task's natural subgoal distance, in steps."""
    discount: float
    width: int
    depth: int
    architecture: Architecture
    frame: tuple[int, ...] | None = field(default=None, kw_only=True)
    """The shape of an observation, if it is an image. A state is then the encoder's features of one."""
    discrete: bool = field(default=False, kw_only=True)
    """Whether an action, or in a level's spec its choice, is one of several. Parts see it one-hot."""

    @property
    def goal_size(self) -> int:
        return len(self.goal_columns)

    def achieved(self, state: Tensor) -> Tensor:
        """φ(s): the goal that a state achieves."""
        start, stop = self.goal_columns[0], self.goal_columns[-1] + 1
        if self.goal_columns == tuple(range(start, stop)):
            return state[..., start:stop]
        return torch.stack([state[..., column] for column in self.goal_columns], -1)  # a list index lives on the host

    def beside_goal(self) -> Tensor:
        """[state]: 0 in the goal's columns, and 1 in the others."""
        return torch.tensor([float(column not in self.goal_columns) for column in range(self.state_size)])

    def network(
        self,
        inputs: int,
        outputs: int,
        members: int | None = None,
        layer_norm: bool = False,
        final_variance: float = 1.0,
    ) -> MLP:
        """An MLP of the run's size and the method's architecture."""
        form, hidden = self.architecture, [self.width] * self.depth
        return MLP(inputs, outputs, hidden, members, form.activation, layer_norm, form.residual, final_variance)

    def policy_network(self, inputs: int, outputs: int) -> MLP:
        """A network for a head. Its output starts near zero."""
        return self.network(inputs, outputs, None, self.architecture.policy_layer_norm, final_variance=0.01)

    def value_network(self, inputs: int, members: int) -> ValueNetwork:
        """Networks for offline returns, which lie between -1 / (1 - γ) and 0."""
        network = self.network(inputs, 1, members, layer_norm=True, final_variance=1.0)
        half = 0.5 / (1 - self.discount)
        scaled = self.architecture.scale_values
        return ValueNetwork(network, offset=-half if scaled else 0.0, scale=half if scaled else 1.0)


@dataclass(frozen=True)
class LevelSpec(Spec):
    """The spec of one level, for its head and critic. A selector gets the high level's."""

    space: "Space"
    condition: Callable[[Tensor, Tensor], Tensor]
    """What the level's head sees of a state and the level's goal."""
    condition_size: int
    choice_size: int
    """The size of an action, or at the high level of a subgoal."""
    bounded: bool
    """Whether choices must lie within ±1."""
