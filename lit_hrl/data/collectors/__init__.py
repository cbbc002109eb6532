"""Datasets generated here. A collector may use the map and scripted oracles; a learner sees only what it records."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lit_hrl.data.episodes import Episodes
from lit_hrl.data.readers import validation_path
from lit_hrl.errors import UsageError, in_range, notice
from lit_hrl.tasks.task import Task

COLLECTORS = {"pointmaze": ("navigate", "stitch"), "antmaze": ("navigate", "stitch"), "scene": ("play", "noisy")}


class Recipe(NamedTuple):
    """How one dataset is made."""

    episodes: int
    """How many it has by default."""
    record: Callable[[int, np.random.Generator], dict[str, np.ndarray]]
    """Makes that many episodes of equal length: `observations`, `actions` and any more, each [episodes, rows, ...]."""


def collect(task: Task, path: Path, seed: int = 0, episodes: int | None = None) -> None:
    """Write a task's dataset to `path`, and a tenth as many episodes to its validation file."""
    words = (task.dataset or "").split("-")
    if task.suite != "minigrid" and "".join(words[-2:-1]) not in COLLECTORS.get(words[0], ()):
        raise UsageError(
            f"{task.name} cannot be collected: only the point and ant mazes (navigate and stitch), Scene and "
            "minigrid-maze can. Give --data.source official or a file."
        )
    rng = np.random.default_rng(in_range("The seed", seed, least=0))
    recipe: Recipe = import_module(f"{__name__}.{task.suite or words[0]}").recipe(task)
    episodes = recipe.episodes if episodes is None else in_range("The number of episodes", episodes, least=1)
    notice(f"Collecting {task.name} into {path.parent}")
    recorded = recipe.record(episodes + max(1, episodes // 10), rng)
    # The training file comes last: once it exists, the pair is whole.
    for file, part in ((validation_path(path), slice(episodes, None)), (path, slice(episodes))):
        arrays = {name: rows[part].reshape(-1, *rows.shape[2:]) for name, rows in recorded.items()}
        length = recorded["actions"].shape[1]
        ends = np.arange(length - 1, len(arrays["actions"]), length)
        Episodes(arrays.pop("observations"), arrays.pop("actions"), ends).save(file, **arrays)
