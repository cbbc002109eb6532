"""Validated trajectories in flat arrays. Every reader returns this and nothing else."""

import hashlib
from dataclasses import dataclass

import numpy as np

from lit_hrl.errors import UsageError


@dataclass(frozen=True)
class Episodes:
    """Episodes laid end to end. An episode of T + 1 rows has T transitions, so its last action is unused."""

    observations: np.ndarray
    """[rows, state], float32"""
    actions: np.ndarray
    """[rows, action], float32"""
    ends: np.ndarray
    """[episodes], int64: each episode's last row."""

    @classmethod
    def from_rows(cls, observations: np.ndarray, actions: np.ndarray, last: np.ndarray) -> "Episodes":
        """Check arrays from outside. `last` flags the final row of each episode."""
        for name, array in (("observations", observations), ("actions", actions)):
            if array.ndim != 2 or array.shape[1] == 0 or array.dtype.kind not in "fiu":
                raise UsageError(
                    f"{name} must be numbers in [rows, columns], not {array.dtype} in {list(array.shape)}. "
                    "Save one vector a row: images and discrete actions are not supported."
                )
        if actions.dtype.kind != "f":
            raise UsageError(
                "actions are integers, and discrete actions are not supported. Save continuous ones as floats."
            )
        if last.ndim != 1 or not len(observations) == len(actions) == len(last):
            raise UsageError(
                f"observations, actions and end flags have shapes {list(observations.shape)}, "
                f"{list(actions.shape)} and {list(last.shape)}. Save one of each for every row."
            )
        if last.dtype.kind not in "bfiu" or not ((last == 0) | (last == 1)).all():
            raise UsageError("The end flags must be 0 or 1. Set 1 on each episode's last row.")
        ends = np.flatnonzero(last)
        if len(ends) == 0 or ends[-1] != len(last) - 1:
            raise UsageError(
                "The final row is not flagged as an episode's end, so the flags or the rows are incomplete. "
                "Flag the last row of every episode."
            )
        if len(ends) == len(last):
            raise UsageError("Every episode is one row long, so there is no transition. Flag only last rows.")
        _refuse_rounding_away(observations)
        with np.errstate(over="ignore"):
            observations = np.ascontiguousarray(observations, np.float32)
            actions = np.ascontiguousarray(actions, np.float32)
        if not np.isfinite(actions[ends]).all():  # a log may leave the unused action blank
            actions = actions.copy()
            actions[ends] = 0
        for name, array in (("observations", observations), ("actions", actions)):
            if not np.isfinite([array.min(), array.max()]).all():
                row, column = np.argwhere(~np.isfinite(array))[0]
                raise UsageError(
                    f"{name} has {array[row, column]} in row {row}, column {column}. "
                    "Repair that value or drop its episode."
                )
        return cls(observations, actions, ends)

    def __len__(self) -> int:
        return len(self.ends)

    @property
    def transitions(self) -> int:
        return len(self.observations) - len(self.ends)

    def split(self, count: int) -> tuple["Episodes", "Episodes"]:
        """The first `count` episodes and the rest, sharing this one's memory."""
        row = self.ends[count - 1] + 1
        return (
            Episodes(self.observations[:row], self.actions[:row], self.ends[:count]),
            Episodes(self.observations[row:], self.actions[row:], self.ends[count:] - row),
        )

    def action_range(self) -> tuple[np.ndarray, np.ndarray]:
        """The lowest and highest action taken, by column."""
        taken = np.ones(len(self.actions), bool)
        taken[self.ends] = False
        columns = self.actions.T
        return (
            np.array([column.min(where=taken, initial=np.inf) for column in columns]),
            np.array([column.max(where=taken, initial=-np.inf) for column in columns]),
        )

    def fingerprint(self) -> str:
        """A short hash of the contents, whatever file they came from."""
        digest = hashlib.sha256(repr((self.observations.shape, self.actions.shape)).encode())
        for array in (self.observations, self.actions, self.ends):
            digest.update(array.data)
        return digest.hexdigest()[:16]


def _refuse_rounding_away(observations: np.ndarray) -> None:
    """Training is in float32, which cannot hold small steps far from zero, as in map coordinates."""
    if observations.dtype.itemsize <= 4:
        return
    rows = observations[:100_000].astype(np.float64)
    with np.errstate(all="ignore"):  # values that are not finite get their own message
        step, error = (np.abs(change).mean(0) for change in (np.diff(rows, axis=0), rows - rows.astype(np.float32)))
    for column in np.flatnonzero((step > 0) & (error > 0.02 * step) & np.isfinite(error)):
        raise UsageError(
            f"observations column {column} lies near {rows[0, column]:g}, where float32 would round its steps away. "
            "Subtract an origin from it, and from what you give the policy."
        )
