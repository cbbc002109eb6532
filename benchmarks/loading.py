"""Loading each format, without and with the checks that `fit` makes, beside the bare read of its library."""

import gzip
import os
import pickle
import sys
import tempfile
import timeit
from contextlib import chdir
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
from minari.dataset.minari_storage import MinariStorage

from lit_hrl.data.source import Data
from lit_hrl.tasks.task import Task
from waits import peak_bytes

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import formats

STATE, ACTION, EPISODE = 8, 2, 1000
LOAD = "import sys; from lit_hrl.data.source import Data, Task; Data(sys.argv[1]).load(Task())"


def read_hdf5(path):
    with h5py.File(path) as file:
        return [array[:] for array in file.values()]


def read_minari(path):
    storage = MinariStorage.read(path / "data")
    return list(storage.get_episodes(range(storage.total_episodes)))


FORMATS = {
    "npz": (formats.ogbench_npz, lambda path: dict(np.load(path))),
    "HDF5": (formats.d4rl, read_hdf5),
    "Minari": (formats.minari_folder, read_minari),
    "CALVIN": (formats.calvin, lambda path: pickle.loads(gzip.decompress(Path(path).read_bytes()))),
    "CSV": (formats.csv, pd.read_csv),
    "Parquet": (formats.parquet, pd.read_parquet),
}
"""Each one's writer and bare reader."""


def measure(name, rows):
    write, read = FORMATS[name]
    rng = np.random.default_rng(0)
    states = rng.standard_normal((rows // EPISODE, EPISODE, STATE), np.float32).cumsum(1)
    actions = rng.random((rows // EPISODE, EPISODE - 1, ACTION), np.float32)
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["MINARI_DATASETS_PATH"] = folder
        path = write(list(states), list(actions))
        data = Data(str(path))
        readers = [lambda: data.read(Task()), lambda: data.load(Task()), lambda: read(path)]
        turns = [[timeit.timeit(reader, number=1) for reader in readers] for _ in range(5 if rows <= 10**6 else 1)]
        return *np.median(turns, 0), peak_bytes(sys.executable, "-c", LOAD, path)


def loading(name):
    (ours, checked, bare, memory), (large, *_, large_memory) = measure(name, 10**6), measure(name, 10**7)
    growth = (large_memory - memory) / (9 * 10**6 * 4 * (STATE + ACTION))
    return {"lit-hrl": ours, "with checks": checked, "bare read": bare, "10M rows": large, "memory growth": growth}
