"""A run's folder. A new run never overwrites an old one."""

import itertools
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from lit_hrl.errors import UsageError

CHECKPOINT = Path("checkpoints/last.ckpt")
CONFIG = "config.yaml"
RESULTS = "results.json"
RESULTS_FORMAT = 1


def home_of(checkpoint: Path) -> Path | None:
    """The run whose current checkpoint this is. A copy kept elsewhere has none."""
    path = checkpoint.absolute()
    return path.parents[1] if path.parts[-2:] == CHECKPOINT.parts else None


def new_folder(parent: Path, name: str) -> Path:
    """Create `parent/name-N` with the first free N."""
    stem = re.sub(r"[^\w.]+", "-", name).strip(".-")
    for number in itertools.count(1):
        folder = parent / f"{stem}-{number}"
        try:
            folder.mkdir(parents=True)
        except FileExistsError:
            continue
        except OSError as error:
            raise _unwritable(folder, error) from None
        return folder
    raise AssertionError


def refuse_used(folder: Path) -> None:
    if any((folder / name).exists() for name in (CHECKPOINT, CONFIG, RESULTS)):
        raise UsageError(
            f"{folder} already holds a run. Choose another --trainer.default_root_dir, or continue that run with: "
            f"lit-hrl fit --ckpt_path {folder / CHECKPOINT}"
        )


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Take the folder for this process."""
    lock = FileLock(folder / ".lock", blocking=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise UsageError(f"Another process is writing to {folder}. Stop it, or use another folder.") from None
    except OSError as error:
        raise _unwritable(folder, error) from None
    try:
        yield
    finally:
        lock.release()


def _unwritable(folder: Path, error: OSError) -> UsageError:
    return UsageError(f"Cannot write to {folder}: {error.strerror}. Choose another --trainer.default_root_dir.")
