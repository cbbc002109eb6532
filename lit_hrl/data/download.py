"""Published datasets."""

import os
from functools import partial
from pathlib import Path
from typing import Any

import pooch

from lit_hrl.data import readers
from lit_hrl.errors import UsageError, first_line
from lit_hrl.tasks.task import Task

OGBENCH_URL = "https://rail.eecs.berkeley.edu/datasets/ogbench"


def download(task: Task, path: Path) -> None:
    """Fetch a task's dataset to `path`, and its validation file if it has one."""
    if not (task.download or task.dataset):
        raise UsageError(
            f"{task.name} has no dataset that can be fetched by address. Give --data.source its file or, where "
            "docs/tasks.md says so, collect."
        )
    host = task.download.rpartition("/")[0] if task.download else OGBENCH_URL
    host = os.environ.get("LIT_HRL_DATASET_URL", host).rstrip("/")
    kind = readers.kind_of(path)
    readers.reader(kind)  # a missing extra is named before the download, not after
    pooch.get_logger().setLevel("WARNING")
    for file in (path,) if task.download else (readers.validation_path(path), path):
        url = f"{host}/{file.name}"
        try:
            pooch.retrieve(url, None, file.name, file.parent, downloader=partial(_fetch, kind))
        except OSError as error:
            raise UsageError(
                f"Could not download {url}: {first_line(error)}\nTry again later, set LIT_HRL_DATASET_URL to a "
                "mirror, give --data.source a file, or generate similar data here with --data.source collect."
            ) from None


def _fetch(kind: str, url: str, temporary: str, cache: Any) -> None:
    """These hosts publish no hashes, so a file enters the cache only after a full read, which checks any CRCs."""
    pooch.HTTPDownloader(progressbar=True)(url, temporary, cache)
    try:
        readers.reader(kind)(Path(temporary))
    except readers.DAMAGE:
        raise OSError("what arrived is not a whole dataset") from None
