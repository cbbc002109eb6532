"""Minari datasets, through Minari's storage classes. The environment that a dataset names is never made."""

from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from gymnasium.spaces import Box, Dict, Discrete, flatdim

from lit_hrl.data.episodes import Episodes
from lit_hrl.data.layout import Layout
from lit_hrl.data.storage import cache_folder, check_memory
from lit_hrl.errors import UsageError, first_line, notice
from lit_hrl.extras import require

minari = require("minari", "minari", "Reading a Minari dataset")
Storage = require("minari.dataset.minari_storage", "minari", "Reading a Minari dataset").MinariStorage


def locate(dataset_id: str) -> Path:
    """The folder of a dataset, which Minari downloads if it is not there."""
    folder = minari.storage.get_dataset_path(dataset_id)
    with FileLock(cache_folder() / "minari.lock"):  # runs that start together share one download
        if not (folder / "data").exists():
            notice(f"{dataset_id} is not in {minari.storage.get_dataset_path()}. Downloading it.")
            try:
                minari.download_dataset(dataset_id)
            except Exception as error:  # each of Minari's hosts has errors of its own
                raise UsageError(
                    f"Could not download the Minari dataset {dataset_id}: {first_line(error)}\n"
                    "Check its id, set MINARI_DATASETS_PATH to where it is, or give --data.source its folder."
                ) from None
    return folder


def read(path: Path) -> Episodes:
    folder = path.parent if path.is_file() else path / "data" if (path / "data").is_dir() else path
    if not (folder / "metadata.json").is_file():
        raise UsageError("It is neither a Minari dataset nor a folder of NAME-000.npz shards. Name a file in it.")
    if not {"observation_space", "action_space"} <= Storage.read_raw_metadata(folder).keys():
        raise UsageError(
            "It does not store its spaces, so Minari would run the environment code that it names. "
            "If you trust it, load it with Minari and pass its arrays to lit_hrl.Episodes.from_arrays."
        )
    storage = Storage.read(folder)
    states, actions = storage.observation_space, storage.action_space
    if not isinstance(actions, Box | Discrete):
        raise UsageError(f"Its actions are a {type(actions).__name__}. Only Box and Discrete actions are supported.")
    spaces = states.spaces if isinstance(states, Dict) else {"observation": states}
    # `desired_goal` can be stale, and goals are drawn from the states anyway.
    keys = [key for key, space in spaces.items() if isinstance(space, Box | Discrete) and key != "desired_goal"]
    if not keys:
        raise UsageError("Its observations hold no array. Only Box observations, or a Dict of them, are supported.")
    check_memory(storage.total_steps * sum(flatdim(spaces[key]) * np.dtype(spaces[key].dtype).itemsize for key in keys))

    episodes = list(storage.get_episodes(range(storage.total_episodes)))
    seen = [e["observations"] if isinstance(states, Dict) else {"observation": e["observations"]} for e in episodes]
    taken = [episode["actions"].astype(float if isinstance(actions, Box) else int) for episode in episodes]
    if set(keys) == {"observation", "achieved_goal"}:
        layout = Layout.of(*(np.concatenate([s[key][-16:] for s in seen[:16]]) for key in sorted(keys, reverse=True)))
        return Episodes.from_arrays([layout.state(state) for state in seen], taken, layout=layout)
    if len(keys) == 1:
        return Episodes.from_arrays([state[keys[0]] for state in seen], taken)
    joined = [np.hstack([_columns(state[key]) for key in keys]) for state in seen]
    names = tuple(f"{key}_{index}" for key in keys for index in range(_columns(seen[0][key]).shape[1]))
    return Episodes.from_arrays(joined, taken, state_names=names)


def _columns(array: Any) -> np.ndarray:
    return array.reshape(len(array), -1)
