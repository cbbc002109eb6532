"""The progress bar."""

import sys
from typing import Any

from lightning import Trainer
from lightning.pytorch.callbacks import ProgressBar
from tqdm import tqdm


class Progress(ProgressBar):
    """Counts the budget's own steps, with their rate, the time left and the latest success."""

    _bar: tqdm | None = None

    def on_train_batch_end(self, trainer: Trainer, learner: Any, *_: Any) -> None:
        if learner.global_rank or not any(update.calls for update in learner.updates):
            return  # so that compiling does not count toward the rate
        if self._bar is None:
            self._bar = tqdm(
                desc=learner.name,
                initial=learner.steps_done,
                total=trainer.max_steps if trainer.max_steps > 0 else None,
                unit="step",
                smoothing=0.05,
                mininterval=0.5 if sys.stderr.isatty() else 30,
                maxinterval=60,
                dynamic_ncols=True,
            )
        if learner.time_spent > max(0, learner.steps_done / trainer.max_steps):
            self._bar.total = round(learner.steps_done / learner.time_spent)  # the time limit binds
        if learner.score is not None:
            self._bar.set_postfix_str(f"success {learner.score['success']:.0%}", refresh=False)
        self._bar.update(learner.steps_done - self._bar.n)

    def on_train_end(self, *_: Any) -> None:
        if self._bar is not None:
            self._bar.close()

    def on_exception(self, *_: Any) -> None:
        self.on_train_end()
