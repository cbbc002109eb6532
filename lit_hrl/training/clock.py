"""The time spent training."""

import time
from collections.abc import Iterator
from contextlib import contextmanager


class Clock:
    """A stopwatch that leaves out loading, compiling and evaluating."""

    def __init__(self, seconds: float = 0.0) -> None:
        self._banked = seconds
        self._since: float | None = None

    @property
    def seconds(self) -> float:
        return self._banked + (0.0 if self._since is None else time.perf_counter() - self._since)

    def start(self) -> None:
        self._since = time.perf_counter()

    def stop(self) -> None:
        self._banked, self._since = self.seconds, None

    @contextmanager
    def paused(self) -> Iterator[None]:
        self.stop()
        try:
            yield
        finally:
            self.start()
