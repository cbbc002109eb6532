"""Where episodes end, in the formats that keep named flat arrays. Any of them may be in an `.npz` or an HDF5 file."""

from collections.abc import Callable, Collection
from typing import TypeAlias

import numpy as np

from lit_hrl.data.episodes import Episodes
from lit_hrl.data.typed import as_flags
from lit_hrl.errors import UsageError

Load: TypeAlias = Callable[[str], np.ndarray]


def episodes_from(keys: Collection[str], load: Load, d4rl_by_default: bool) -> Episodes:
    """Tell the convention from the arrays' names, and load only those that it needs."""
    if {"observation", "action", "done"} <= set(keys):
        return _procgen(load)
    flags = {"terminals", "timeouts", "episode_terminals", "valids"} & set(keys)
    if missing := [key for key in ("observations", "actions") if key not in keys] + ["terminals"] * (not flags):
        raise UsageError(
            f"It has no {' or '.join(missing)}, only {', '.join(list(keys)[:8]) or 'nothing'}. "
            "Save the arrays as observations, actions and terminals."
        )
    if "episode_terminals" in keys:
        return _d3rlpy(keys, load)
    if "valids" in keys:  # OGBench's compact form, whose terminals flag the last two rows
        return Episodes.from_rows(load("observations"), load("actions"), ~as_flags(load("valids")))
    if d4rl_by_default or "timeouts" in keys or "next_observations" in keys:
        return _d4rl(keys, load)
    return Episodes.from_rows(load("observations"), load("actions"), as_flags(load("terminals")))


def _closed(last: np.ndarray) -> np.ndarray:
    """These formats stop at a round number of rows, in the middle of an episode."""
    last[-1:] = True
    return last


def _procgen(load: Load) -> Episodes:
    """HIQL's export. Its `next_observation` is wrong on a `done` row, and adds nothing on the others."""
    actions = load("action")
    if (actions != (labels := actions.astype(np.int64))).any():
        raise UsageError("Its arrays are named as in the Procgen export, but its actions are not whole numbers.")
    return Episodes.from_rows(load("observation"), labels, _closed(as_flags(load("done"))))


def _d3rlpy(keys: Collection[str], load: Load) -> Episodes:
    actions = load("actions")
    if "discrete_action" in keys:
        actions = actions.astype(np.int64 if load("discrete_action") else np.float32, copy=False)
    return Episodes.from_rows(load("observations"), actions, _closed(as_flags(load("episode_terminals"))))


def _d4rl(keys: Collection[str], load: Load) -> Episodes:
    observations, actions = load("observations"), load("actions")
    flags = {key: as_flags(load(key)) for key in ("terminals", "timeouts") if key in keys}
    if any(len(array) != len(observations) for array in (actions, *flags.values())):
        raise UsageError("Its arrays differ in length. Save one of each for every row.")
    last = np.zeros(len(observations), bool)
    for key, flagged in flags.items():
        # AntMaze's terminals mean "near the goal": they come in runs, and the episode goes on.
        if key == "timeouts" or 3 * (flagged[1:] & flagged[:-1]).sum() < flagged.sum():
            last |= flagged
    if "next_observations" not in keys:
        return Episodes.from_rows(observations, actions, _closed(last), hides_resets=True)

    following = load("next_observations")
    if following.shape != observations.shape:
        raise UsageError("next_observations and observations differ in shape. Save one of each for every row.")
    # Where the next row goes on from this one after a flag, `following` was made by shifting, and is the reset.
    broken = np.append((following[:-1] != observations[1:]).reshape(len(last) - 1, -1).any(1), True)
    if observations.dtype.kind == "f":  # the two may have been rounded differently
        rows = np.flatnonzero(broken[:-1])
        close = np.isclose(following[rows], observations[rows + 1], rtol=1e-5, atol=1e-6)
        broken[rows] = ~close.all(tuple(range(1, close.ndim)))
    after = np.flatnonzero(broken) + 1
    return Episodes.from_rows(
        np.insert(observations, after, following[broken], 0),
        np.insert(actions, after, 0, 0),
        np.insert(last & ~broken, after, True),
        hides_resets="timeouts" in keys,
    )
