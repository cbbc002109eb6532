"""Published datasets."""

import os
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pooch

from lit_hrl.data import readers
from lit_hrl.data.columns import TableOptions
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
    readers.reader(readers.kind_of(path))  # a missing extra is named before the download, not after
    pooch.get_logger().setLevel("WARNING")
    fetch = pooch.HTTPDownloader(progressbar=True)
    for file in (path,) if task.download else (readers.validation_path(path), path):
        if file.exists():  # from a try that broke off after it
            continue
        url = f"{host}/{file.name}"
        try:
            with TemporaryDirectory(dir=file.parent) as folder:
                arrived = Path(pooch.retrieve(url, None, file.name, folder, downloader=fetch))
                _check_whole(arrived)
                arrived.replace(file)
        except OSError as error:
            raise UsageError(
                f"Could not download {url}: {first_line(error)}\nTry again later, set LIT_HRL_DATASET_URL to a "
                "mirror, give --data.source a file, or generate similar data here with --data.source collect."
            ) from None


def _check_whole(path: Path) -> None:
    """These hosts publish no hashes, so a file is read, which checks any CRCs, before it enters the cache."""
    try:
        with suppress(UsageError):  # a table may need the user's options, and the real read names any other cause
            readers.parse(path, TableOptions())
    except readers.DAMAGE:
        raise OSError("what arrived is not a whole dataset") from None
