"""HDF5 files: D4RL's and d3rlpy's."""

from pathlib import Path
from typing import Any

import numpy as np

from lit_hrl.data.episodes import Episodes
from lit_hrl.data.readers.conventions import episodes_from
from lit_hrl.data.storage import allocate
from lit_hrl.errors import UsageError
from lit_hrl.extras import require

h5py = require("h5py", "hdf5", "Reading HDF5")


def read(path: Path) -> Episodes:
    with h5py.File(path, "r") as file:
        return episodes_from(list(file), lambda key: _load(file, key), d4rl_by_default=True)


def _load(file: Any, key: str) -> np.ndarray:
    stored = file[key] if file.get(key, getclass=True, getlink=True) is h5py.HardLink else None
    if not isinstance(stored, h5py.Dataset) or stored.external or stored.is_virtual:
        raise UsageError(f"Its {key} is a group or points to another file. Save it as one array in this file.")
    array = allocate(stored.shape, stored.dtype)
    if array.size:
        stored.read_direct(array)
    return array
