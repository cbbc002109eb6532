"""HIRO's relative subgoals (Nachum et al., 2018)."""

from torch import Tensor

from lit_hrl import Encoder, Space, Spec, in_range


class OffsetSpace(Space):
    """A subgoal is an offset in goal coordinates, where ±1 is the task's subgoal range.

    The low level does not see where it is in those coordinates, so what it learns holds everywhere.

    Args:
        shown_range: What the low level is shown for an offset of 1. By default, the task's subgoal range.
    """

    regimes = ("online",)
    bounded = True
    visible: Tensor

    def __init__(self, spec: Spec, encoder: Encoder, shown_range: float | None = None) -> None:
        super().__init__(spec, encoder)
        self.shown_range = in_range("The space's shown_range", shown_range, above=0) or spec.subgoal_range
        self.register_buffer("visible", spec.beside_goal())

    def encode(self, state: Tensor, target: Tensor) -> Tensor:
        return (target - self.spec.achieved(state)) / self.spec.subgoal_range

    def decode(self, state: Tensor, subgoal: Tensor) -> Tensor:
        return self.spec.achieved(state) + subgoal * self.spec.subgoal_range

    def condition(self, state: Tensor, subgoal: Tensor) -> Tensor:
        return super().condition(state * self.visible, subgoal * self.shown_range)
