"""SIGTERM and Ctrl-C stop a run at once, unless it is in the middle of an update or a save."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

SIGNALS = (signal.SIGINT, signal.SIGTERM)

_deferring = False
_pending: int | None = None
_held = 0


class Stopped(SystemExit):
    """A signal ended the run. The exit status is 128 plus its number."""

    def __init__(self, number: int, consistent: bool = True) -> None:
        super().__init__(128 + number)
        self.consistent = consistent
        """Whether the run was between updates, and so can be saved."""


def _handle(number: int, _: Any) -> None:
    global _pending
    if not _deferring:
        raise Stopped(number)
    if number == _pending == signal.SIGINT:  # a second Ctrl-C does not wait
        raise Stopped(number, consistent=False)
    _pending = number


@contextmanager
def handled() -> Iterator[None]:
    """Turn the two signals into `Stopped`."""
    before = [signal.signal(number, _handle) for number in SIGNALS]
    try:
        yield
    finally:
        for number, handler in zip(SIGNALS, before, strict=True):
            signal.signal(number, handler)


def hold() -> None:
    """From now on only note a signal, for `held` to tell. Several processes must stop at the same step."""

    def note(number: int, _: Any) -> None:
        global _held
        _held = number

    for number in SIGNALS:
        signal.signal(number, note)


def held() -> int:
    """The number of the signal that `hold` has noted, or 0."""
    return _held


def pending() -> bool:
    return _pending is not None


@contextmanager
def deferred() -> Iterator[None]:
    """Let the block finish before a signal takes effect."""
    global _deferring, _pending
    _deferring = True
    try:
        yield
    finally:
        _deferring, number, _pending = False, _pending, None
    if number is not None:
        raise Stopped(number)
