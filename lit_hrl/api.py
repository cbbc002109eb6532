"""Training from Python."""

import json
from pathlib import Path
from typing import Any

from lit_hrl.cli import train
from lit_hrl.data.episodes import Episodes
from lit_hrl.data.storage import cache_folder


def fit(*presets: str | Path, data: Episodes | str | Path | None = None, options: dict[str, Any] | None = None) -> Path:
    """Run `lit-hrl fit` in this process, and return the path of its checkpoint.

    Args:
        presets: What `-c` takes.
        data: What `--data.source` takes, or episodes. Those are copied to the cache, so that the run can resume.
        options: Flags without their dashes, such as {"task.horizon": 10}.
    """
    if isinstance(data, Episodes):
        episodes, data = data, cache_folder() / "arrays" / f"{data.fingerprint()}.npz"
        if not data.exists():
            episodes.save(data)
    flags = ({} if data is None else {"data.source": data}) | (options or {})
    texts = {name: value if isinstance(value, str | Path) else json.dumps(value) for name, value in flags.items()}
    checkpoint = train.run(
        "fit", [*(f"--config={name}" for name in presets), *(f"--{k}={v}" for k, v in texts.items())]
    )
    assert checkpoint is not None
    return checkpoint
