"""From a table's columns to episodes, for CSV and Parquet alike."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lit_hrl.data.columns import TableOptions, listed, pick, plain
from lit_hrl.data.episodes import Episodes
from lit_hrl.data.storage import allocate
from lit_hrl.errors import UsageError, notice
from lit_hrl.extras import require

pd = require("pandas", "tables", "Reading a table")


@dataclass(frozen=True)
class Roles:
    """Indices into a table's columns."""

    names: Sequence[str]
    episode: int
    time: int | None
    state: list[int]
    action: list[int]

    @classmethod
    def of(cls, names: Sequence[str], options: TableOptions) -> "Roles":
        found = {role: pick(names, getattr(options, role), role) for role in ("episode", "state", "action")}
        for role, usual in (("episode", "episode"), ("state", "obs_0, obs_1, ..."), ("action", "action_0, ...")):
            if not found[role]:
                raise UsageError(f"It has no {role} column. Name it {usual} or give --data.{role}. {listed(names)}")
        if len(found["episode"]) > 1:
            raise UsageError(f"Several columns could be the episode. Choose with --data.episode. {listed(names)}")
        used = [index for indices in found.values() for index in indices]
        repeated = [name for name, count in Counter(plain(names[index]) for index in used).items() if count > 1]
        if repeated:
            raise UsageError(f"The column {repeated[0]} appears twice, or has two roles. Rename or drop one.")
        time = [index for index in pick(names, options.time, "time") if options.time or index not in used]
        return cls(names, found["episode"][0], time[0] if time else None, found["state"], found["action"])

    @property
    def numeric(self) -> list[int]:
        return self.state + self.action


def episodes_from(columns: dict[int, Any], roles: Roles, file_rows: np.ndarray, discrete: bool) -> Episodes:
    """Gather each episode's rows, in the order of time. `columns` holds pandas Series, those of numbers as such."""
    episode, labels = pd.factorize(columns[roles.episode])
    for row in file_rows[episode < 0][:1]:
        raise UsageError(f"Row {row} has no {roles.names[roles.episode]}. Fill that column in every row.")
    lone = np.bincount(episode) == 1
    if lone.any() and not lone.all():  # such as a row of totals, which would distort the statistics
        kept = ~lone[episode]
        notice(f"Left out as the only row of an episode: row {file_rows[~kept][0]}, and {lone.sum() - 1} more.")
        return episodes_from({index: cells[kept] for index, cells in columns.items()}, roles, file_rows[kept], discrete)
    order: Any = slice(None) if (episode[1:] >= episode[:-1]).all() else np.argsort(episode, kind="stable")
    if roles.time is not None:
        time = _as_times(columns[roles.time], roles.names[roles.time], file_rows)
        if ((np.diff(time[order]) < 0) & (np.diff(episode[order]) == 0)).any():
            order = _by_time(episode, labels, time, file_rows)

    def gathered(indices: list[int]) -> np.ndarray:
        rows = allocate((len(episode), len(indices)), np.result_type(*(columns[index].dtype for index in indices)))
        for start in range(0, len(rows), 4096):  # in pieces that stay in the processor's cache
            np.stack([arrays[index][start : start + 4096] for index in indices], 1, out=rows[start : start + 4096])
        return rows[order]

    arrays = {index: columns[index].to_numpy() for index in roles.numeric}
    last = np.diff(episode[order], append=-1) != 0
    actions = gathered(roles.action)
    if discrete:
        actions[last] = 0
        for row in file_rows[order][(actions != actions.round()).any(1)][:1]:
            raise UsageError(f"Row {row} has no whole number for its discrete action. Repair it, or drop its episode.")
    return Episodes.from_rows(
        gathered(roles.state),
        actions.astype(np.int64 if discrete else np.float32),
        last,
        state_names=tuple(roles.names[index] for index in roles.state),
        action_names=tuple(roles.names[index] for index in roles.action),
        file_rows=file_rows[order],
    )


def _as_times(column: Any, name: str, file_rows: np.ndarray) -> np.ndarray:
    if not pd.api.types.is_numeric_dtype(column):
        column = pd.to_datetime(column, format="ISO8601", utc=True, errors="coerce")
        column = (column - column.min()).dt.total_seconds()
    for row in file_rows[column.isna()][:1]:
        raise UsageError(
            f"Row {row} has no number or ISO date under {name}. Repair it or, if the rows are in order already, "
            "give --data.time ''."
        )
    return column.to_numpy(float)


def _by_time(episode: np.ndarray, labels: Any, time: np.ndarray, file_rows: np.ndarray) -> np.ndarray:
    """For rows in no order. Their episodes then go by number or name, since which came first means nothing."""
    numbers = pd.to_numeric(pd.Series(np.asarray(labels)), errors="coerce")
    rank = np.argsort(np.argsort(np.asarray(labels, str) if numbers.isna().any() else numbers, kind="stable"))
    order = np.lexsort((time, np.asarray(rank)[episode]))
    for place in np.flatnonzero((np.diff(time[order]) == 0) & (np.diff(episode[order]) == 0))[:1]:
        first, second = file_rows[order[place : place + 2]]
        raise UsageError(
            f"Rows {first} and {second} have the same episode and time, and time runs backwards elsewhere. "
            "Give each episode a label of its own."
        )
    return order
