"""From `--data.source` to episodes."""

import re
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Literal

import numpy as np
from filelock import FileLock

from lit_hrl.data import faults, readers
from lit_hrl.data.columns import TableOptions, Wanted, pick
from lit_hrl.data.episodes import Episodes
from lit_hrl.data.storage import cache_folder
from lit_hrl.errors import UsageError, in_range, notice
from lit_hrl.tasks.task import Task

GENERATED = ("official", "collect")
MOST_CHOICES = 256
"""More distinct integer actions than this are likelier to be amounts."""


def is_minari_id(source: str) -> bool:
    return bool(re.fullmatch(r"(?:\w[\w-]*/)*\w[\w-]*-v\d+", source)) and not Path(source).exists()


def pinned(source: str) -> str:
    """The source as it is stored, meaning the same from any folder."""
    return source if source in GENERATED or is_minari_id(source) else str(Path(source).expanduser().absolute())


@dataclass
class Data:
    """Where offline data comes from, and how it is read.

    Args:
        source: "official" to download the task's dataset, "collect" to generate it here, a path, or a Minari id.
        seed: The seed of collected data. It is apart from the run's, so that all seeds train on the same data.
        episodes: How many episodes to collect. By default, as many as the official dataset has.
        holdout: The share of episodes kept for validation when there is no `-val` file.
        fraction: Train on only this first share of the training episodes.
        standardize: Give every state column a mean of 0 and a deviation of 1.
        state: The state's columns: names, patterns with *, or indices. In a table, by default obs_0, obs_1, ...
        goal: The state columns that a goal names. By default, those of the task, or all.
        action: In a table, the action's columns. By default, action_0, action_1, ...
        episode: In a table, the column that labels episodes. By default, episode.
        time: In a table, the column that orders an episode's rows. By default time or step, if there is one.
        decimal: In a CSV file, the decimal mark, for when its numbers do not show it.
        discrete: Whether the action is a choice. By default, it is if it is one column of an integer type.
        jumps: What a sudden jump of the state is: with "split" an unflagged reset, with "keep" a real move.
    """

    source: str = "official"
    seed: int = 0
    episodes: int | None = None
    holdout: float = 0.05
    fraction: float = 1.0
    standardize: bool = True
    state: Wanted = None
    goal: Wanted = None
    action: Wanted = None
    episode: str | None = None
    time: str | None = None
    decimal: Literal[".", ","] | None = None
    discrete: bool | None = None
    jumps: Literal["split", "keep"] | None = None

    def __post_init__(self) -> None:
        in_range("--data.holdout", self.holdout, least=0, below=1)
        in_range("--data.fraction", self.fraction, above=0, most=1)
        in_range("--data.seed", self.seed, least=0)
        if self.episodes is not None and self.source != "collect":
            raise UsageError("--data.episodes sizes collected data only. Drop it, or use --data.source collect.")

    def locate(self, task: Task) -> Path:
        """The training data, downloaded or collected if the cache lacks it."""
        # The imports are here, since a warm cache needs neither an HTTP client nor a simulator.
        source = task.download if self.source == "official" and task.download else self.source
        if is_minari_id(source):
            from lit_hrl.data.readers.minari import locate

            return locate(source)
        if self.source not in GENERATED:
            return Path(self.source).expanduser()
        path = self.cached_path(task)
        if not path.exists():
            from lit_hrl.data.collectors import collect
            from lit_hrl.data.download import download

            path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(path.with_suffix(".lock")):
                if path.exists():  # another run made it while this one waited
                    return path
                download(task, path) if self.source == "official" else collect(task, path, self.seed, self.episodes)
        return path

    def cached_path(self, task: Task) -> Path:
        """Official and collected data never share a folder."""
        if task.name is None:
            raise UsageError(
                f"--data.source {self.source} needs a task with a dataset. Add one, such as "
                "-c pointmaze-medium-navigate, or give --data.source a file."
            )
        name = Path(f"{task.dataset or task.suite or task.name}.npz").name
        if self.source == "official":
            return cache_folder() / "official" / (Path(task.download).name if task.download else name)
        return cache_folder() / "collected" / f"seed-{self.seed}-episodes-{self.episodes or 'full'}" / name

    def read(self, task: Task) -> list[Episodes]:
        """The source's episodes and, if it has a `-val` file, that file's, whatever faults they have."""
        files = readers.files_of(whole := self.locate(task))
        held_out = map(readers.validation_path, files if whole.exists() else [whole, *files])
        groups = [files, [path for path in held_out if path.is_file()]]
        parts = [readers.join([self._read(path, task) for path in group], self.source) for group in groups if group]
        readers.check_alike(parts, f"{self.source} and its -val file")
        return parts

    def _read(self, path: Path, task: Task) -> Episodes:
        options = TableOptions(**{option.name: getattr(self, option.name) for option in fields(TableOptions)})
        episodes = readers.read(path, options)
        is_table = episodes.origin.file_rows is not None
        if not is_table and any((self.action, self.episode, self.time, self.decimal)):
            raise UsageError(f"--data.action, episode, time and decimal are for tables, and {path} is none. Drop them.")
        if task.state_size:
            episodes = _with_columns(episodes, list(range(task.state_size)))
        if self.state is not None and not is_table:
            episodes = _with_columns(episodes, self.state)
        return _with_actions(episodes, self.discrete)

    def settle_jumps(self, episodes: Episodes, task: Task) -> tuple[Episodes, np.ndarray]:
        """The episodes split at their unflagged resets, and the jumps that may or may not be resets."""
        trusted = task.teleports or (self.source in GENERATED and not episodes.origin.hides_resets)
        choice = self.jumps or ("keep" if trusted else "split" if episodes.origin.hides_resets else None)
        rows = np.zeros(0, int) if choice == "keep" else faults.jumps(episodes)
        if choice is None or not len(rows):
            return episodes, rows
        notice(f"Episodes are split at {len(rows)} unflagged resets, first after row {episodes.file_row(rows[0])}.")
        return faults.split_at(episodes, rows), rows[:0]

    def _sound(self, episodes: Episodes, task: Task, name: str) -> Episodes:
        if fault := faults.first_non_finite(episodes):
            raise UsageError(f"{name}: {fault}. Repair that value or drop its episode.")
        episodes, unsettled = self.settle_jumps(episodes, task)
        if len(unsettled):
            raise UsageError(
                f"{name}: the state jumps after row {episodes.file_row(unsettled[0])}, and in {len(unsettled) - 1} "
                "more places, with no episode ending there. If these are resets, give --data.jumps split. If they "
                "are real moves, give --data.jumps keep."
            )
        return episodes

    def load(self, task: Task) -> tuple[Episodes, Episodes | None]:
        """The training episodes, and the held-out ones if there are any."""
        names = self.source, f"The -val file of {self.source}"
        training, *rest = (self._sound(part, task, name) for part, name in zip(self.read(task), names, strict=False))
        held_out = rest[0] if rest else None
        if held_out is None and self.holdout and (count := max(1, round(self.holdout * len(training)))) < len(training):
            parts = training.split(len(training) - count)
            if all(part.transitions for part in parts):
                notice(f"With no -val file, the last {count} of {len(training)} episodes are held out.")
                training, held_out = parts
        if self.fraction < 1:
            training = training.split(max(1, round(self.fraction * len(training))))[0]
        return training, held_out


def _with_columns(episodes: Episodes, wanted: Wanted) -> Episodes:
    if episodes.images:
        raise UsageError("Images have no state columns to pick. Drop --data.state, or choose the data's own task.")
    names = episodes.names("observations")
    columns = pick(names, wanted, "state")
    origin = replace(episodes.origin, state_names=tuple(names[column] for column in columns), layout=None)
    return replace(episodes, observations=episodes.observations.take(columns, 1), origin=origin)


def _with_actions(episodes: Episodes, discrete: bool | None) -> Episodes:
    actions = episodes.actions
    if discrete is None and episodes.discrete and np.ptp(actions) > MOST_CHOICES < len(episodes.action_labels()):
        raise UsageError(
            f"The actions are integers with over {MOST_CHOICES} values, which could be choices or amounts. "
            "Give --data.discrete true or --data.discrete false."
        )
    if discrete in (None, episodes.discrete):
        return episodes
    if not discrete:
        return replace(episodes, actions=actions[:, None].astype(np.float32))
    if actions.shape[1] != 1 or (actions != actions.round()).any():
        raise UsageError("A discrete action is one whole number a row, and these are not. Drop --data.discrete.")
    return replace(episodes, actions=actions[:, 0].astype(np.int64))
