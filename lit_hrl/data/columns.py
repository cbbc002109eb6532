"""Picks columns by name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import TypeAlias

from lit_hrl.errors import UsageError, did_you_mean

Wanted: TypeAlias = list[int | str] | str | None
"""Names, patterns with `*`, or indices: in a list, or with commas between them."""

USUAL = {
    "episode": r"(?:episode|ep|trajectory|traj)(?:_?(?:id|index|idx|no|number))?",
    "time": r"t|(?:time|step|frame)(?:_?(?:stamp|step|index|\(?m?s\)?))?",
    "state": r"(?:obs|observations?|states?|observation\.state)(?:[_.\[]?(\d+)\]?)?",
    "action": r"(?:act|actions?)(?:[_.\[]?(\d+)\]?)?",
}
"""The names that need no option."""


def plain(name: object) -> str:
    """A name without what typing varies: case, and spaces or hyphens for underscores."""
    return re.sub(r"[\s_-]+", "_", str(name).strip().casefold())


def pick(names: Sequence[str], wanted: Wanted, role: str) -> list[int]:
    """The indices of the columns with a role, in the order asked for. With nothing asked, those named as usual."""
    plains = [plain(name) for name in names]
    if wanted is None:
        return _usual(plains, role)
    picked: list[int] = []
    for word in filter(None, map(plain, wanted.split(",") if isinstance(wanted, str) else wanted)):
        found = [index for index, name in enumerate(plains) if name == word]
        found = found or [index for index, name in enumerate(plains) if _matches(name, word, index)]
        if not found:
            raise UsageError(f"--data.{role} names no column {word}.{did_you_mean(word, names)} {listed(names)}")
        picked += found
    return list(dict.fromkeys(picked))


def _matches(name: str, word: str, index: int) -> bool:
    return fnmatchcase(name, word) or word == str(index) or bool(re.fullmatch(rf"{re.escape(word)}_\d+", name))


def _usual(plains: list[str], role: str) -> list[int]:
    matches = {index: match for index, name in enumerate(plains) if (match := re.fullmatch(USUAL[role], name))}
    if role in ("episode", "time") or not matches:
        return list(matches)
    numbers = {index: int(match[1] or 0) for index, match in matches.items()}
    if sorted(numbers.values()) not in (list(range(first, first + len(numbers))) for first in (0, 1)):
        raise UsageError(
            f"The {role} columns skip or repeat a number: {', '.join(plains[index] for index in matches)[:200]}. "
            f"Check their names, or list them with --data.{role}."
        )
    return sorted(numbers, key=numbers.__getitem__)


def listed(names: Sequence[str]) -> str:
    return f"The columns are {', '.join(names[:20])[:300]}{', ...' if len(names) > 20 else '.'}"


@dataclass(frozen=True)
class TableOptions:
    """The options of `Data` that say how a table is to be read."""

    episode: str | None = None
    time: str | None = None
    state: Wanted = None
    action: Wanted = None
    discrete: bool | None = None
    decimal: str | None = None
