"""Where data is kept: the cache folder, memory, or for many frames a mapped file."""

import math
import os
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from platformdirs import user_cache_path

from lit_hrl.errors import UsageError

MAPPED_BYTES = 2**30
"""Frames that take more than this are kept in a temporary file in the cache."""


def cache_folder() -> Path:
    return Path(os.environ.get("LIT_HRL_CACHE") or user_cache_path("lit-hrl")).expanduser()


def check_memory(size: int) -> None:
    """Refuse, before reading it, data that declares more bytes than the machine has free."""
    _check_room(size, psutil.virtual_memory().available, "memory", "Use a part of it, or a larger machine.")


def _check_room(size: int, free: int, what: str, cure: str) -> None:
    if size > free:
        raise UsageError(f"The data needs {size / 1e9:,.1f} GB of {what}, and {free / 1e9:,.1f} GB is free. {cure}")


def allocate(shape: Sequence[int], dtype: Any) -> np.ndarray:
    """An empty array, or a refusal if there is no room for it."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    if size <= MAPPED_BYTES or len(shape) != 4:
        check_memory(size)
        return np.empty(shape, dtype)
    (folder := cache_folder()).mkdir(parents=True, exist_ok=True)
    _check_room(size, shutil.disk_usage(folder).free, f"disk in {folder}", "Move the cache with LIT_HRL_CACHE.")
    with tempfile.TemporaryFile(dir=folder) as file:
        return np.memmap(file, dtype, "w+", shape=tuple(shape))


def concatenate(parts: Sequence[np.ndarray], dtype: Any = None) -> np.ndarray:
    shape = (sum(map(len, parts)), *parts[0].shape[1:])
    return np.concatenate(parts, out=allocate(shape, dtype or np.result_type(*{part.dtype for part in parts})))
