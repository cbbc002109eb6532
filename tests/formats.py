"""Writes trajectories in each format, as its own tools would. Each takes T + 1 states and T actions an episode."""

import gzip
import json
import pickle
from pathlib import Path

import h5py
import numpy as np
import ogbench
import pandas as pd
from gymnasium.spaces import Box, Dict, Discrete
from minari.data_collector import EpisodeBuffer
from minari.dataset.minari_storage import MinariStorage
from minari.storage import get_dataset_path


def flat(states, actions):
    """One row a state, with a junk action on each last row."""
    padded = [np.concatenate([taken, taken[:1]]) for taken in actions]
    last = np.concatenate([np.arange(len(episode)) == len(episode) - 1 for episode in states])
    return {"observations": np.concatenate(states), "actions": np.concatenate(padded), "terminals": last}


def write_hdf5(path, **arrays):
    with h5py.File(path, "w") as file:
        file.update(arrays)
    return path


def write_npz(path, **arrays):
    np.savez(path, **arrays)
    return path


def write_minari(name, states, actions):
    def space(rows):
        if isinstance(rows, dict):
            return Dict({key: space(value) for key, value in rows.items()})
        return Discrete(9) if rows.ndim == 1 else Box(-np.inf, np.inf, rows.shape[1:], rows.dtype.type)

    def buffer(seen, taken):
        none = np.zeros(len(taken), bool)
        return EpisodeBuffer(observations=seen, actions=taken, rewards=1.0 * none, terminations=none, truncations=none)

    (folder := get_dataset_path(name)).mkdir(parents=True)
    storage = MinariStorage.new(folder / "data", space(states[0]), space(actions[0]))
    storage.update_episodes(map(buffer, states, actions))
    assert json.loads((folder / "data/metadata.json").read_text())["total_episodes"] == len(states)
    return folder


def table(states, actions):
    arrays = flat(states, actions)
    lengths = list(map(len, states))
    columns = {
        "episode": np.repeat(np.arange(len(states)), lengths),
        "time": np.concatenate(list(map(np.arange, lengths))),
    }
    columns |= {f"obs_{index}": column for index, column in enumerate(arrays["observations"].T)}
    taken = np.where(arrays["terminals"][:, None], np.nan, arrays["actions"]).astype(np.float32)
    return pd.DataFrame(columns | {f"action_{index}": column for index, column in enumerate(taken.T)})


def ogbench_npz(states, actions):
    return write_npz("plain.npz", **flat(states, actions))


def ogbench_compact(states, actions):
    return write_npz("compact.npz", **ogbench.load_dataset(ogbench_npz(states, actions), compact_dataset=True))


def ogbench_transitions(states, actions):
    return write_npz("transitions.npz", **ogbench.load_dataset(ogbench_npz(states, actions)))


def ogbench_shards(states, actions):
    for index in range(len(states)):
        write_npz(f"big-{index:03}.npz", **flat(states[index : index + 1], actions[index : index + 1]))
    return "big.npz"


def d4rl(states, actions):
    arrays = flat(states, actions)
    return write_hdf5("d4rl.hdf5", **arrays | {"timeouts": arrays["terminals"], "terminals": 0 * arrays["terminals"]})


def d4rl_transitions(states, actions):
    arrays = dict(np.load(ogbench_transitions(states, actions)))
    return write_hdf5("next.hdf5", **arrays, timeouts=0 * arrays["terminals"])


def d3rlpy(states, actions):
    arrays = flat(states, actions)
    last = arrays.pop("terminals")
    return write_hdf5(
        "d3.h5", **arrays, terminals=last | np.roll(last, -1), episode_terminals=last, discrete_action=False
    )


def minari_folder(states, actions):
    return write_minari("mine/walk-v0", states, actions)


def minari_id(states, actions):
    minari_folder(states, actions)
    return "mine/walk-v0"


def calvin(states, actions, protocol=4):
    episodes = [flat([seen], [taken]) for seen, taken in zip(states, actions, strict=True)]
    with gzip.open("calvin.gz", "wb", compresslevel=1) as file:
        stored = [{"obs": e["observations"], "actions": e["actions"], "dones": list(e["terminals"])} for e in episodes]
        pickle.dump(stored, file, protocol)
    return "calvin.gz"


def csv(states, actions):
    table(states, actions).to_csv("log.csv", index=False)
    return "log.csv"


def spreadsheet(states, actions):
    rows = table(states, actions).sort_values("time", kind="stable").rename(columns=str.upper)  # interleaved
    header, *lines = (
        rows.assign(EPISODE="Run " + rows.EPISODE.astype(str)).to_csv(sep=";", decimal=",", index=False).splitlines()
    )
    empty = ";" * header.count(";")
    text = "\r\n".join([f"Robot log, Tuesday{empty}", empty, header, *lines[:5], empty, "", *lines[5:], empty, ""])
    Path("sheet.csv").write_bytes(text.encode("utf-8-sig"))
    return "sheet.csv"


def parquet(states, actions):
    table(states, actions).to_parquet("log.parquet")
    return "log.parquet"


def parquet_lists(states, actions):
    arrays, episode = flat(states, actions), table(states, actions).episode
    lists = {"observation.state": list(arrays["observations"]), "action": list(arrays["actions"])}
    pd.DataFrame({"episode_index": episode, **lists}).to_parquet("lists.parquet")
    return "lists.parquet"


WRITERS = [
    *(ogbench_npz, ogbench_compact, ogbench_transitions, ogbench_shards, d4rl, d4rl_transitions, d3rlpy),
    *(minari_folder, minari_id, calvin, csv, spreadsheet, parquet, parquet_lists),
]
