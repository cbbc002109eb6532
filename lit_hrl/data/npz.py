"""OGBench's `.npz` format: `observations`, `actions`, and `terminals` on each episode's last row."""

import zipfile
import zlib
from pathlib import Path

import numpy as np

from lit_hrl.data.episodes import Episodes
from lit_hrl.errors import UsageError, first_line
from lit_hrl.files import replacing

KEYS = ("observations", "actions", "terminals")


def validation_path(path: Path) -> Path:
    """Where a file's held-out episodes are kept."""
    return path.with_name(f"{path.stem}-val{path.suffix}")


def read_npz(path: Path) -> Episodes:
    if not path.is_file():
        raise UsageError(f"There is no file {path}. Give --data.source an .npz file, official or collect.")
    if not zipfile.is_zipfile(path):
        raise UsageError(
            f"{path} is not an .npz archive, or is cut short. Copy it again, or write it with numpy.savez."
        )
    try:
        with np.load(path, allow_pickle=False) as archive:
            if missing := [key for key in KEYS if key not in archive]:
                raise UsageError(
                    f"It has no {' or '.join(missing)}, only {', '.join(archive.files[:8]) or 'nothing'}. "
                    f"Save the arrays as {', '.join(KEYS)}."
                )
            if "valids" in archive or "timeouts" in archive or "next_observations" in archive:
                raise UsageError(
                    "It has valids, timeouts or next_observations, so its terminals may not mark last rows. "
                    f"Save only {', '.join(KEYS)}, with terminals set on each episode's final state."
                )
            return Episodes.from_rows(*(archive[key] for key in KEYS))
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None
    except (ValueError, OSError, EOFError, MemoryError, zipfile.BadZipFile, zlib.error) as error:
        raise UsageError(
            f"{path} cannot be read ({first_line(error)}). Copy it again, or save plain numeric arrays."
        ) from None


def write_npz(path: Path, episodes: Episodes, **extras: np.ndarray) -> None:
    terminals = np.zeros(len(episodes.observations), bool)
    terminals[episodes.ends] = True
    arrays = dict(zip(KEYS, (episodes.observations, episodes.actions, terminals), strict=True))
    with replacing(path) as file:
        np.savez(file, allow_pickle=False, **arrays, **extras)
