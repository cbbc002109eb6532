"""Errors that the user can cure, and the one-line notices that go with them."""

import sys
from collections.abc import Iterable
from difflib import get_close_matches


class UsageError(ValueError):
    """Bad input. The message names the cause and the cure, and the CLI prints it without a traceback."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence that suggests the closest known word, or nothing if none is close."""
    matches = get_close_matches(word, list(known), n=1)
    return f" Did you mean {matches[0]}?" if matches else ""


def first_line(error: BaseException) -> str:
    """What another library's error says, short enough to quote."""
    return (str(error).strip().splitlines() or [type(error).__name__])[0][:300]


def notice(message: str) -> None:
    """Tell the user something, leaving standard output to results."""
    print(message, file=sys.stderr, flush=True)
