"""Brings arrays from outside to the types and shapes of `Episodes`, or says why they cannot have them."""

import numpy as np

from lit_hrl.data.storage import allocate
from lit_hrl.errors import UsageError

MOST_CHANNELS = 12
JITTER = 1e-6
"""A column that spans less than this is at rest."""


def as_flags(flags: np.ndarray) -> np.ndarray:
    if flags.dtype.kind not in "bfiu" or not ((flags == 0) | (flags == 1)).all():
        raise UsageError("The end flags must be 0 or 1. Set 1 on each episode's last row.")
    return (flags[:, 0] if flags.shape[1:] == (1,) else flags).astype(bool)


def typed_ends(last: np.ndarray) -> np.ndarray:
    ends = np.flatnonzero(as_flags(last))
    if len(ends) == 0 or ends[-1] != len(last) - 1:
        raise UsageError(
            "The final row is not flagged as an episode's end, so the flags or the rows are incomplete. "
            "Flag the last row of every episode."
        )
    if len(ends) == len(last):
        raise UsageError("Every episode is one row long, so there is no transition. Check what marks the episodes.")
    return ends


def typed_actions(actions: np.ndarray) -> np.ndarray:
    """One column of an integer type is discrete. Floats are continuous, whatever their values."""
    if actions.dtype.kind in "biu" and actions.shape[1:] in ((), (1,)):
        return actions.reshape(-1).astype(np.int64, copy=False)
    return _as_vectors("actions", actions, "Save one vector or one integer a row.")


def typed_observations(observations: np.ndarray) -> np.ndarray:
    if observations.dtype == np.uint8 and observations.ndim in (3, 4) and observations.size:
        return _as_frames(observations)
    vectors = _as_vectors("observations", observations, "Save one vector a row, or one image in uint8.")
    if observations.dtype.itemsize > 4:
        _refuse_rounding_away(observations.reshape(vectors.shape)[:10_000].astype(np.float64))
    return vectors


def _as_vectors(name: str, array: np.ndarray, cure: str) -> np.ndarray:
    if array.ndim > 2 or array.size == 0 or array.dtype.kind not in "bfiu":
        raise UsageError(f"{name} must be numbers in [rows, columns], not {array.dtype} in {list(array.shape)}. {cure}")
    with np.errstate(over="ignore"):
        return np.ascontiguousarray(array.reshape(len(array), -1), np.float32)


def _as_frames(frames: np.ndarray) -> np.ndarray:
    if frames.ndim == 3:
        frames = frames[..., None]
    elif frames.shape[1] <= MOST_CHANNELS < frames.shape[3]:
        frames = np.moveaxis(frames, 1, -1)
    if frames.flags.c_contiguous:
        return frames
    channels_last = allocate(frames.shape, np.uint8)
    channels_last[:] = frames
    return channels_last


def _refuse_rounding_away(rows: np.ndarray) -> None:
    """Training is in float32, which cannot hold small steps far from zero, as in map coordinates."""
    with np.errstate(all="ignore"):  # values that are not finite get their own message
        step, error = (np.abs(change).mean(0) for change in (np.diff(rows, axis=0), rows - rows.astype(np.float32)))
        moves = np.ptp(rows, axis=0) > JITTER
    for column in np.flatnonzero(moves & (error > 0.02 * step) & np.isfinite(error)):
        raise UsageError(
            f"observations column {column} lies near {rows[0, column]:g}, where float32 would round its steps away. "
            "Subtract an origin from it, and from what you give the policy."
        )
