"""HIQL's CALVIN export: a gzipped pickle of episodes.

A pickle may name any function to call. Here the few names that NumPy's pickles use lead to inert records, and any
other name is refused before it is imported.
"""

import gzip
import pickle
from collections import OrderedDict
from pathlib import Path
from typing import Any

import numpy as np

from lit_hrl.data.episodes import Episodes
from lit_hrl.errors import UsageError, notice

STATE_COLUMNS = 21
"""The robot and the fixtures. The rest are loose blocks."""


class Record:
    """What a pickle says about a NumPy object."""

    def __init__(self, *arguments: Any) -> None:
        self.arguments, self.state = arguments, None

    def __setstate__(self, state: Any) -> None:
        self.state = state

    def __len__(self) -> int:
        return len(self.__array__())

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        order: Any
        if self.state is not None:
            _, shape, kind, column_major, data = self.state
            order = "F" if column_major else "C"
        elif len(self.arguments) == 4:  # protocol 5
            data, kind, shape, order = self.arguments
        else:  # a scalar
            (kind, data), shape, order = self.arguments, (), "C"
        return np.frombuffer(data, np.dtype(kind.arguments[0]).newbyteorder(kind.state[1])).reshape(shape, order=order)


class Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if module.partition(".")[0] == "numpy" and name in (
            "ndarray",
            "dtype",
            "scalar",
            "_reconstruct",
            "_frombuffer",
        ):
            return Record
        if (module, name) == ("_codecs", "encode"):  # bytes, in protocol 2
            return lambda text, _: text.encode("latin-1")
        if (module, name) == ("collections", "OrderedDict"):
            return OrderedDict
        raise UsageError(
            f"This pickle names {module[:60]}.{name[:60]}, which would run code. Only arrays, lists and dicts are "
            "read. If you trust it, load it yourself and pass its arrays to lit_hrl.Episodes.from_arrays."
        )


def read(path: Path) -> Episodes:
    with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
        stored = Unpickler(file).load()
    if not (isinstance(stored, list) and all(isinstance(e, dict) and {"obs", "actions"} <= e.keys() for e in stored)):
        raise UsageError("It is not CALVIN's export, which is a list of dicts with obs and actions.")
    episodes = [episode | {key: np.asarray(episode[key]) for key in ("obs", "actions")} for episode in stored]
    whole = [episode for episode in episodes if len(episode["obs"]) >= len(episode.get("dones", ()))]
    if len(whole) < len(episodes):
        notice(f"{len(episodes) - len(whole)} episodes have fewer states than steps, and are left out as in HIQL.")
    states = [episode["obs"][:, :STATE_COLUMNS] for episode in whole]
    return Episodes.from_arrays(states, [episode["actions"].astype(np.float32) for episode in whole])
