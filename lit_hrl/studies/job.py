"""One run of a sweep, as submitit runs it."""

import os
import signal
import subprocess
import sys
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from lit_hrl.extras import require
from lit_hrl.runs.folder import CHECKPOINT, CONFIG, RESULTS
from lit_hrl.studies.plan import Run

submitit = require("submitit", "sweep", "A sweep")

LOG = "log.txt"


@dataclass
class Job:
    """Starts, resumes or skips its run, by what the folder holds. So running it twice does no harm."""

    run: Run
    folder: Path
    home: Path
    environment: dict[str, str | None]
    """Variables to set or, with None, to unset."""

    def __call__(self) -> int:
        """The exit status of `fit`. Warned of a pre-emption or a time limit, it saves, and is then requeued."""
        self.folder.mkdir(parents=True, exist_ok=True)
        first = submitit.JobEnvironment().global_rank == 0
        with FileLock(self.folder / ".job.lock") if first else nullcontext():  # an earlier sweep's job may live on
            status, warned = (0, False) if (self.folder / RESULTS).exists() else self._fit()
        if status and warned:
            signal.raise_signal(signal.SIGUSR2)  # submitit's own handler requeues
        return status

    def checkpoint(self) -> Any:
        return submitit.helpers.DelayedSubmission(self)

    def _fit(self) -> tuple[int, bool]:
        if (self.folder / CHECKPOINT).exists():
            words = [*self.run.words, f"--ckpt_path={self.folder / CHECKPOINT}"]
        else:
            (self.folder / CONFIG).unlink(missing_ok=True)  # of a start that died before its first checkpoint
            words = [*self.run.words, f"--trainer.default_root_dir={self.folder}"]
        command, received = [sys.executable, "-m", "lit_hrl", "fit", *words, *self.run.plugins], []
        environment = {name: value for name, value in {**os.environ, **self.environment}.items() if value is not None}

        def stop(number: int, _: Any) -> None:
            received.append(number)
            fit.terminate()

        def ignore_warning() -> None:
            """Slurm warns every process of a job, which would end `fit` before it saves."""
            signal.signal(signal.SIGUSR2, signal.SIG_IGN)

        with (self.folder / LOG).open("a") as log:
            fit = subprocess.Popen(
                command, cwd=self.home, env=environment, stdout=log, stderr=log, preexec_fn=ignore_warning
            )
        before = {number: signal.signal(number, stop) for number in (signal.SIGTERM, signal.SIGINT, signal.SIGUSR2)}
        status = fit.wait()
        for number, handler in before.items():
            signal.signal(number, handler)
        return status, signal.SIGUSR2 in received
