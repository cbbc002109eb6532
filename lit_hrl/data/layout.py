"""How a goal-conditioned dict of arrays becomes a state that contains its achieved goal."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Layout:
    goal_columns: tuple[int, ...]
    prepend_goal: bool
    """Whether `achieved_goal` goes before `observation`, because that does not hold it already."""

    @classmethod
    def of(cls, observation: np.ndarray, achieved_goal: np.ndarray) -> "Layout":
        """Find the layout from some rows of each."""
        same = np.isclose(achieved_goal[:, :, None], observation[:, None, :]).all(0)  # [goal column, state column]
        if (same.sum(1) == 1).all():
            return cls(tuple(same.argmax(1).tolist()), False)
        return cls(tuple(range(achieved_goal.shape[1])), True)

    def state(self, observation: Mapping[str, np.ndarray]) -> np.ndarray:
        if self.prepend_goal:
            return np.concatenate([observation["achieved_goal"], observation["observation"]], -1)
        return observation["observation"]
