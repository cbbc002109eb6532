"""NumPy archives: OGBench's datasets and HIQL's Procgen export."""

import math
import zipfile
from pathlib import Path

import numpy as np
from numpy.lib import format as npy

from lit_hrl.data.episodes import Episodes
from lit_hrl.data.readers.conventions import episodes_from
from lit_hrl.data.storage import allocate
from lit_hrl.errors import UsageError

CHUNK_BYTES = 2**18


def read(path: Path) -> Episodes:
    with zipfile.ZipFile(path) as archive:
        keys = [name.removesuffix(".npy") for name in archive.namelist()]
        return episodes_from(keys, lambda key: _load(archive, f"{key}.npy"), d4rl_by_default=False)


def _load(archive: zipfile.ZipFile, name: str) -> np.ndarray:
    """As `numpy.load`, but into room that has been checked, and that for many frames is a mapped file."""
    with archive.open(name) as file:
        read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
        shape, column_major, dtype = read_header(file)
        if dtype.kind not in "bfiu":
            raise UsageError(f"{name} holds objects or text, which cannot be read safely. Save plain numbers.")
        array = allocate(shape[::-1] if column_major else shape, dtype)
        if archive.getinfo(name).file_size - file.tell() != math.prod(shape) * dtype.itemsize:
            raise EOFError(f"{name} does not hold the {list(shape)} numbers that it declares")
        flat = array.reshape(-1).view(np.uint8)
        for start in range(0, len(flat), CHUNK_BYTES):
            flat[start : start + CHUNK_BYTES] = np.frombuffer(file.read(CHUNK_BYTES), np.uint8)
    return array.T if column_major else array
