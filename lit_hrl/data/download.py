"""OGBench's published datasets."""

import os
from pathlib import Path
from typing import Any

import pooch

from lit_hrl.data.npz import read_npz, validation_path
from lit_hrl.errors import UsageError, first_line

OFFICIAL_URL = "https://rail.eecs.berkeley.edu/datasets/ogbench"


def download(path: Path) -> None:
    """Fetch the dataset named like `path`, and its validation file, unless they are there already."""
    host = os.environ.get("LIT_HRL_DATASET_URL", OFFICIAL_URL).rstrip("/")
    pooch.get_logger().setLevel("WARNING")
    for file in (validation_path(path), path):
        url = f"{host}/{file.name}"
        try:
            pooch.retrieve(url, None, file.name, file.parent, downloader=_fetch_and_check)
        except (OSError, UsageError) as error:
            cause = "what arrived is not a whole dataset" if isinstance(error, UsageError) else first_line(error)
            raise UsageError(
                f"Could not download {url}: {cause}\nTry again later, set LIT_HRL_DATASET_URL to a mirror, give "
                "--data.source a file, or generate similar data here with --data.source collect."
            ) from None


def _fetch_and_check(url: str, temporary: str, cache: Any) -> None:
    """OGBench publishes no hashes, so a file enters the cache only after a full read, which checks its CRCs."""
    pooch.HTTPDownloader(progressbar=True)(url, temporary, cache)
    read_npz(Path(temporary))
