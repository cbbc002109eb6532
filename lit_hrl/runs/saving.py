"""When checkpoints are written."""

import time
from pathlib import Path
from typing import Any

from lightning import Trainer
from lightning.pytorch.callbacks import Checkpoint

from lit_hrl.errors import in_range, notice
from lit_hrl.runs import signals
from lit_hrl.runs.folder import CHECKPOINT


class Saving(Checkpoint):
    """Keeps RUN/checkpoints/last.ckpt current. It is also written at the start, at the end, and on a signal.

    Args:
        every_steps: The steps between checkpoints.
        every_minutes: The minutes between checkpoints.
    """

    def __init__(self, every_steps: int | None = 100_000, every_minutes: float | None = 2.0) -> None:
        self.every_steps = in_range("--checkpoint.every_steps", every_steps, least=1)
        self.every_minutes = in_range("--checkpoint.every_minutes", every_minutes, least=0)
        self._saved_at: float | None = None

    def on_train_batch_start(self, trainer: Trainer, learner: Any, *_: Any) -> None:
        if self._saved_at is None:
            self._saved_at = time.monotonic()
            if learner.steps_done == 0:
                self._save(trainer)

    def on_train_batch_end(self, trainer: Trainer, learner: Any, *_: Any) -> None:
        minutes = (time.monotonic() - (self._saved_at or 0)) / 60
        overdue = trainer.strategy.broadcast(self.every_minutes is not None and minutes >= self.every_minutes)
        if overdue or learner.crossed(self.every_steps):
            self._save(trainer)

    def on_train_end(self, trainer: Trainer, learner: Any) -> None:
        self._save(trainer)

    def on_exception(self, trainer: Trainer, learner: Any, exception: BaseException) -> None:
        stopped = isinstance(exception, signals.Stopped) and exception.consistent
        if stopped and trainer.state.fn == "fit" and self._saved_at is not None:
            path = self._save(trainer)
            notice(f"\nStopped at step {learner.steps_done}. Resume with: lit-hrl fit --ckpt_path {path}")

    def _save(self, trainer: Trainer) -> Path:
        path = Path(trainer.default_root_dir) / CHECKPOINT
        with signals.deferred():
            trainer.save_checkpoint(path, weights_only=False)
        self._saved_at = time.monotonic()
        return path
