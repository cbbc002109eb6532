"""What would make training on well-formed episodes wrong: values that are not finite, and unflagged resets."""

from dataclasses import replace

import numpy as np

from lit_hrl.data.episodes import Episodes

SAMPLE_STEPS = 20_000
CHUNK_NUMBERS = 2**16
SMOOTH = 0.5
"""A column is smooth if 95% of its steps are shorter than this share of its deviation."""
JUMP_OVER_USUAL, JUMP_DEVIATIONS = 6.0, 0.25
"""A jump is this many times longer than 95% of steps, and longer than this share of a deviation."""
TURNS = np.array([2 * np.pi, 360.0])


def first_non_finite(episodes: Episodes) -> str | None:
    """The first such value and its place, in words."""
    for name in ("observations", "actions"):
        array = getattr(episodes, name)
        with np.errstate(all="ignore"):
            suspect = array.dtype.kind == "f" and not np.isfinite(array.ravel() @ array.ravel())  # one fast pass
        for row, column in np.argwhere(~np.isfinite(array))[:1] if suspect else []:
            return f"{name} has {array[row, column]} in row {episodes.file_row(row)}, {episodes.names(name)[column]}"
    return None


def jumps(episodes: Episodes) -> np.ndarray:
    """The rows, other than episodes' last, after which the state moves as only a reset would move it.

    Only smooth columns count, since speeds, contacts and switches jump in ordinary life. An angle may wrap.
    """
    states, inner, none = episodes.observations, ~episodes.last[:-1], np.zeros(0, np.int64)
    if episodes.images:
        return none
    rows = np.flatnonzero(inner)
    rows = rows[np.random.default_rng(0).integers(len(rows), size=SAMPLE_STEPS)] if len(rows) > SAMPLE_STEPS else rows
    sample, steps = states[rows], states[rows + 1] - states[rows]
    usual, deviation = np.quantile(np.abs(steps), 0.95, axis=0), sample.std(0, dtype=np.float64)
    if not (smooth := (usual > 0) & (usual < SMOOTH * deviation)).any():
        return none
    weights = np.where(smooth, 1 / np.where(smooth, deviation, 1) ** 2, 0).astype(np.float32)
    limit = max(JUMP_OVER_USUAL**2 * np.quantile(steps**2 @ weights, 0.95), JUMP_DEVIATIONS**2)

    long, chunk = np.empty(len(inner), bool), max(1, CHUNK_NUMBERS // states.shape[1])
    for start in range(0, len(long), chunk):  # in pieces that stay in the processor's cache
        steps = np.diff(states[start : start + chunk + 1], axis=0)
        long[start : start + chunk] = np.square(steps, out=steps) @ weights > limit
    rows = np.flatnonzero(long & inner)

    steps = np.abs(states[rows + 1] - states[rows])
    for turn in TURNS:
        angles = np.abs(np.ptp(sample, axis=0) - turn) < np.maximum(0.02 * turn, 2 * usual)
        steps = np.where(angles, np.minimum(steps, np.abs(turn - steps)), steps)
    return rows[steps**2 @ weights > limit]


def split_at(episodes: Episodes, rows: np.ndarray) -> Episodes:
    """The same data, with these rows ending episodes too."""
    actions = episodes.actions.copy()
    actions[rows] = 0
    return replace(episodes, actions=actions, ends=np.union1d(episodes.ends, rows))
