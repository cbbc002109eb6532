"""From `--data.source` to episodes."""

import os
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from lit_hrl.data.episodes import Episodes
from lit_hrl.data.npz import read_npz, validation_path
from lit_hrl.errors import UsageError, in_range, notice

GENERATED = ("official", "collect")


def cached_path(dataset: str, source: str, seed: int = 0, episodes: int | None = None) -> Path:
    """Where the cache keeps a dataset. Official and collected data never share a folder."""
    cache = Path(os.environ.get("LIT_HRL_CACHE") or user_cache_path("lit-hrl")).expanduser()
    folder = "official" if source == "official" else f"collected/seed-{seed}-episodes-{episodes or 'full'}"
    return cache / folder / f"{dataset}.npz"


@dataclass
class Data:
    """Where offline data comes from.

    Args:
        source: "official" to download the task's dataset, "collect" to generate it here, or an .npz file.
        seed: The seed of collected data. It is apart from the run's, so that all seeds train on the same data.
        episodes: How many episodes to collect. By default, as many as the official dataset has.
        holdout: The share of episodes kept for validation when there is no `-val` file.
        standardize: Give every state column a mean of 0 and a deviation of 1.
    """

    source: str = "official"
    seed: int = 0
    episodes: int | None = None
    holdout: float = 0.05
    standardize: bool = True

    def __post_init__(self) -> None:
        in_range("--data.holdout", self.holdout, least=0, below=1)
        in_range("--data.seed", self.seed, least=0)
        if self.episodes is not None and self.source != "collect":
            raise UsageError("--data.episodes sizes collected data only. Drop it, or use --data.source collect.")

    def locate(self, dataset: str | None) -> Path:
        """The training file, downloaded or collected if the cache lacks it."""
        if self.source not in GENERATED:
            return Path(self.source).expanduser()
        if dataset is None:
            raise UsageError(
                f"--data.source {self.source} needs a task with a dataset. Add one, such as "
                "-c pointmaze-medium-navigate, or give --data.source a file."
            )
        path = cached_path(dataset, self.source, self.seed, self.episodes)
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(path.with_suffix(".lock")):
                if not path.exists():  # another run may have made it while this one waited
                    self._make(dataset, path)
        return path

    def _make(self, dataset: str, path: Path) -> None:
        # Imported here, since a warm cache needs neither an HTTP client nor a simulator.
        if self.source == "official":
            from lit_hrl.data.download import download

            download(path)
        else:
            from lit_hrl.data.collect import collect

            notice(f"Collecting {dataset} into {path.parent}")
            collect(dataset, path, self.seed, self.episodes)

    def load(self, dataset: str | None) -> tuple[Episodes, Episodes | None]:
        """The training episodes, and the held-out ones if there are any."""
        path = self.locate(dataset)
        episodes = read_npz(path)
        if validation_path(path).exists():
            held_out = read_npz(validation_path(path))
            columns = [(part.observations.shape[1], part.actions.shape[1]) for part in (episodes, held_out)]
            if columns[0] != columns[1]:
                raise UsageError(
                    f"{validation_path(path)} has {columns[1]} state and action columns, and {path.name} has "
                    f"{columns[0]}. Replace the validation file or move it away."
                )
            return episodes, held_out
        count = int(self.holdout * len(episodes))
        if count == 0:
            return episodes, None
        training, held_out = episodes.split(len(episodes) - count)
        if not (training.transitions and held_out.transitions):
            return episodes, None
        notice(f"No {validation_path(path).name}: the last {count} of {len(episodes)} episodes are held out.")
        return training, held_out
