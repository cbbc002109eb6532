"""Errors that the user can cure, and the one-line notices that go with them."""

import math
import operator
import os
import sys
from collections.abc import Iterable
from difflib import get_close_matches
from typing import TypeVar

Number = TypeVar("Number", bound=float | None)


class UsageError(ValueError):
    """Bad input. The message names the cause and the cure, and the CLI prints it without a traceback."""


def in_range(
    option: str,
    value: Number,
    *,
    least: float | None = None,
    above: float | None = None,
    most: float | None = None,
    below: float | None = None,
) -> Number:
    """The option's value, refused unless it is None or a finite number within the limits given."""
    limits = [("at least", operator.ge, least), ("above", operator.gt, above)]
    limits += [("at most", operator.le, most), ("below", operator.lt, below)]
    given = [(words, holds, limit) for words, holds, limit in limits if limit is not None]
    if value is None or (math.isfinite(value) and all(holds(value, limit) for _, holds, limit in given)):
        return value
    raise UsageError(
        f"{option} is {value}. It must be {' and '.join(f'{words} {limit}' for words, _, limit in given)}."
    )


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence that suggests the closest known word, or nothing if none is close."""
    matches = get_close_matches(word, list(known), n=1)
    return f" Did you mean {matches[0]}?" if matches else ""


def first_line(error: BaseException) -> str:
    """What another library's error says, short enough to quote."""
    return (str(error).strip().splitlines() or [type(error).__name__])[0][:300]


def notice(message: str) -> None:
    """Tell the user something, leaving standard output to results."""
    if os.environ.get("LOCAL_RANK", "0") == "0":  # one of a machine's processes speaks for all
        print(message, file=sys.stderr, flush=True)
