"""One reader for each kind of file. None needs a simulator, and none runs code from the file."""

import glob
import pickle
import re
import zipfile
import zlib
from collections.abc import Callable
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from typing import Any

from lit_hrl.data.columns import TableOptions
from lit_hrl.data.episodes import Episodes
from lit_hrl.data.storage import concatenate
from lit_hrl.errors import UsageError, first_line

TABLES = {".csv": "csv", ".tsv": "csv", ".txt": "csv", ".parquet": "parquet", ".pq": "parquet"}
ARRAYS = {".npz": "npz", ".hdf5": "hdf5", ".h5": "hdf5", ".gz": "calvin", ".pkl": "calvin"}
DAMAGE = (
    *(ValueError, TypeError, LookupError, AttributeError, OSError, EOFError, MemoryError, OverflowError),
    *(NotImplementedError, AssertionError, zipfile.BadZipFile, zlib.error, pickle.UnpicklingError),
)
"""What the libraries raise on a file that is not what it claims."""


def kind_of(path: Path) -> str:
    """The reader's name."""
    if path.is_dir() or path.name == "main_data.hdf5":
        return "minari"
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    kind = TABLES.get(suffix) or ARRAYS.get(path.suffix.lower())
    if kind is None:
        raise UsageError(f"Its name does not tell its format. Save it as one of {', '.join(TABLES | ARRAYS)}.")
    return kind


def reader(kind: str) -> Callable[..., Episodes]:
    return import_module(f"{__name__}.{kind}").read


def parse(path: Path, options: TableOptions) -> Episodes:
    kind = kind_of(path)
    return reader(kind)(path, options) if kind in TABLES.values() else reader(kind)(path)


def read(path: Path, options: TableOptions = TableOptions()) -> Episodes:  # noqa: B008  (frozen)
    """One file, or one Minari folder."""
    try:
        return parse(path, options)
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None
    except DAMAGE as error:
        raise UsageError(
            f"{path} cannot be read ({first_line(error)}). It may be cut short, or of another format than its name "
            "says. Copy or export it again."
        ) from None


def validation_path(path: Path) -> Path:
    """Where a file's held-out episodes are kept."""
    return path.with_name(re.sub(r"(\.[a-z]+\.gz|\.[^.]*)?$", r"-val\g<0>", path.name, count=1, flags=re.IGNORECASE))


def files_of(path: Path) -> list[Path]:
    """The path itself, or the shards NAME-000.npz, ... that NAME.npz or their folder stands for."""
    if path.is_file():
        return [path]
    found = path.glob("*.npz") if path.is_dir() else path.parent.glob(f"{glob.escape(path.stem)}-*{path.suffix}")
    stem = ".*" if path.is_dir() else re.escape(path.stem)
    shards = sorted((m[1], int(m[2]), file) for file in found if (m := re.fullmatch(rf"({stem})-(\d+)", file.stem)))
    if not shards and not path.is_dir():
        raise UsageError(f"There is no file {path}. Give --data.source a path, a Minari id, official or collect.")
    if len({name for name, _, _ in shards}) > 1:
        raise UsageError(f"{path} holds the shards of several datasets. Name one, as {path / shards[0][0]}.npz.")
    for (_, number, file), (_, following, _) in pairwise(shards):
        if following != number + 1:
            raise UsageError(f"The shard after {file} is missing. Copy it, or renumber the rest.")
    return [file for _, _, file in shards] or [path]


def join(parts: list[Episodes], what: object) -> Episodes:
    check_alike(parts, what)
    if len(parts) == 1:
        return parts[0]
    arrays = {name: concatenate([getattr(p, name) for p in parts]) for name in ("observations", "actions", "last")}
    options: dict[str, Any] = vars(parts[0].origin) | {"file_rows": None}
    return Episodes.from_rows(*arrays.values(), **options)


def check_alike(parts: list[Episodes], what: object) -> None:
    if len({(part.observations.shape[1:], part.actions.shape[1:], part.names("observations")) for part in parts}) > 1:
        raise UsageError(f"The files of {what} differ in their state or action columns. Replace or move the odd one.")
