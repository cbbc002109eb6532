"""The checkpoint file: Lightning's, with this project's part under one key."""

from pathlib import Path
from typing import Any

import torch
from lightning.pytorch.plugins.io import TorchCheckpointIO

from lit_hrl.errors import UsageError, first_line
from lit_hrl.files import replacing

KEY = "lit_hrl"
FORMAT = 1
"""Raise this, and migrate older files in `read_checkpoint`, whenever the stored layout or a stored name changes."""


def read_checkpoint(path: str | Path) -> dict[str, Any]:
    """Load tensors and plain data only, so that opening a checkpoint cannot run code."""
    if not Path(path).is_file():
        raise UsageError(f"There is no checkpoint file {path}. A run keeps it at RUN/checkpoints/last.ckpt.")
    try:
        checkpoint = torch.load(path, map_location="cpu", weights_only=True)
    except Exception:  # torch raises a different error for each kind of damage
        raise UsageError(
            f"{path} is damaged, is not a checkpoint, or holds objects that would run code when loaded. "
            "Use a whole copy of a run's checkpoints/last.ckpt."
        ) from None
    stored = checkpoint.get(KEY) if isinstance(checkpoint, dict) else None
    if not isinstance(stored, dict):
        raise UsageError(f"{path} was not written by lit-hrl. Use a run's checkpoints/last.ckpt.")
    if stored.get("format") != FORMAT:
        raise UsageError(
            f"{path} has format {stored.get('format')}, and this lit-hrl reads format {FORMAT}. Upgrade lit-hrl."
        )
    return checkpoint


class AtomicCheckpointIO(TorchCheckpointIO):
    """A crash or a full disk during a save leaves the previous checkpoint whole."""

    def save_checkpoint(self, checkpoint: dict[str, Any], path: Any, storage_options: Any = None) -> None:
        try:
            with replacing(Path(path)) as file:
                torch.save(checkpoint, file)
        except (OSError, RuntimeError) as error:
            raise UsageError(
                f"Could not write {path} ({first_line(error)}). Free some space, then resume from the "
                "checkpoint that is still there."
            ) from None

    def load_checkpoint(self, path: Any, *_: Any, **__: Any) -> dict[str, Any]:
        return read_checkpoint(path)
