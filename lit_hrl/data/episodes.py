"""Validated trajectories in flat arrays. Every reader returns this and nothing else."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from lit_hrl.data.layout import Layout
from lit_hrl.data.storage import concatenate
from lit_hrl.data.typed import typed_actions, typed_ends, typed_observations
from lit_hrl.errors import UsageError
from lit_hrl.files import replacing


@dataclass(frozen=True)
class Origin:
    """What a source tells beyond its numbers."""

    state_names: tuple[str, ...] = ()
    action_names: tuple[str, ...] = ()
    file_rows: np.ndarray | None = None
    """[rows]: each row's number in its file, where that is not simply its index."""
    layout: Layout | None = None
    hides_resets: bool = False
    """Whether files of this format are known to leave some resets unflagged."""


@dataclass(frozen=True)
class Episodes:
    """Episodes laid end to end. An episode of T + 1 rows has T transitions, and its last action is an unused zero."""

    observations: np.ndarray
    """[rows, state] in float32, or frames: [rows, height, width, channels] in uint8."""
    actions: np.ndarray
    """[rows, action] in float32, or if discrete [rows] in int64."""
    ends: np.ndarray
    """[episodes], int64: each episode's last row."""
    origin: Origin = field(default=Origin(), compare=False, repr=False)

    @classmethod
    def from_rows(cls, observations: np.ndarray, actions: np.ndarray, last: np.ndarray, **origin: Any) -> "Episodes":
        """Take over flat arrays, which may be changed in place. `last` flags the final row of each episode."""
        if last.ndim != 1 or not observations.shape[:1] == actions.shape[:1] == last.shape:
            raise UsageError(
                f"observations, actions and end flags have shapes {list(observations.shape)}, "
                f"{list(actions.shape)} and {list(last.shape)}. Save one of each for every row."
            )
        ends, actions = typed_ends(last), typed_actions(actions)
        actions[ends] = 0
        return cls(typed_observations(observations), actions, ends, Origin(**origin))

    @classmethod
    def from_arrays(cls, observations: Sequence[Any], actions: Sequence[Any], **origin: Any) -> "Episodes":
        """Copy an array of observations and one of actions for each episode. The last action may be left out."""
        states, taken = ([np.atleast_1d(episode) for episode in side] for side in (observations, actions))
        if not states or len(states) != len(taken):
            raise UsageError(f"There are {len(states)} and {len(taken)} arrays. Give one of each for every episode.")
        padded = []
        for index, (state, action) in enumerate(zip(states, taken, strict=True)):
            same_columns = (state.shape[1:], action.shape[1:]) == (states[0].shape[1:], taken[0].shape[1:])
            if not (len(state) and same_columns and len(state) - len(action) in (0, 1)):
                raise UsageError(
                    f"Episode {index} has observations {list(state.shape)} and actions {list(action.shape)}. Give "
                    "every episode the same columns, and as many actions as observations or one fewer."
                )
            padded += [action, np.zeros((len(state) - len(action), *action.shape[1:]), action.dtype)]
        last = np.zeros(sum(map(len, states)), bool)
        last[np.cumsum(list(map(len, states))) - 1] = True
        return cls.from_rows(concatenate(states), concatenate(padded), last, **origin)

    def __len__(self) -> int:
        return len(self.ends)

    @property
    def transitions(self) -> int:
        return len(self.observations) - len(self.ends)

    @property
    def transitions_through(self) -> np.ndarray:
        """[episodes]: the transitions in each episode and all before it."""
        return self.ends - np.arange(len(self))

    @property
    def images(self) -> bool:
        return self.observations.ndim == 4

    @property
    def discrete(self) -> bool:
        return self.actions.ndim == 1

    @property
    def last(self) -> np.ndarray:
        """[rows]: whether a row is its episode's last."""
        last = np.zeros(len(self.actions), bool)
        last[self.ends] = True
        return last

    def names(self, array: str) -> tuple[str, ...]:
        """The names of the columns of "observations" or "actions"."""
        if array == "observations":
            return self.origin.state_names or tuple(f"obs_{index}" for index in range(self.observations.shape[-1]))
        return self.origin.action_names or tuple(f"action_{index}" for index in range(np.size(self.actions[0])))

    def file_row(self, row: int) -> int:
        return int(row if self.origin.file_rows is None else self.origin.file_rows[row])

    def split(self, count: int) -> tuple["Episodes", "Episodes"]:
        """The first `count` episodes and the rest, sharing this one's memory."""
        row, origin = self.ends[count - 1] + 1, replace(self.origin, file_rows=None)
        return (
            Episodes(self.observations[:row], self.actions[:row], self.ends[:count], origin),
            Episodes(self.observations[row:], self.actions[row:], self.ends[count:] - row, origin),
        )

    def action_range(self) -> tuple[np.ndarray, np.ndarray]:
        """The lowest and highest action taken, by column."""
        taken = self.actions.reshape(len(self.actions), -1)[~self.last]
        return taken.min(0), taken.max(0)

    def action_labels(self) -> np.ndarray:
        """The discrete actions that were taken, in order."""
        return np.unique(self.actions[~self.last])

    def fingerprint(self) -> str:
        """A short hash of the contents, whatever file they came from."""
        digest = hashlib.sha256(repr((self.observations.shape, self.actions.shape)).encode())
        for array in (self.observations, self.actions, self.ends):
            digest.update(array.data)
        return digest.hexdigest()[:16]

    def save(self, path: str | Path, **extras: np.ndarray) -> None:
        """Write an `.npz` file in OGBench's format."""
        arrays = {"observations": self.observations, "actions": self.actions, "terminals": self.last}
        with replacing(Path(path)) as file:
            (np.savez_compressed if self.images else np.savez)(file, allow_pickle=False, **arrays, **extras)
