"""HIQL's and HIRO's selector."""

from torch import Tensor

from lit_hrl import Batch, LevelSpec, Selector, UsageError


class FixedSelector(Selector):
    """The subgoal is always the same number of steps ahead.

    Args:
        distance: m, offline. By default, and always online, the task's horizon.
    """

    def __init__(self, spec: LevelSpec, distance: int | None = None) -> None:
        super().__init__(spec)
        if distance is not None and (distance < 1 or spec.regime == "online"):
            raise UsageError("The selector's distance must be at least 1. Online, set --task.horizon instead.")
        self.distance = distance or spec.horizon

    def steps(self, batch: Batch) -> Tensor:
        return batch.remaining.clamp(max=self.distance)
