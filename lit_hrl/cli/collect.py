"""`lit-hrl collect`"""

import argparse
from pathlib import Path

from lit_hrl.config.compose import compose
from lit_hrl.errors import UsageError


def run(command: str, arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        f"lit-hrl {command}", description="Generate a task's dataset in OGBench's format, and print its path."
    )
    parser.add_argument("-c", "--config", action="append", required=True, help="a task preset or file")
    parser.add_argument("--output", type=Path, help="an .npz file to write; by default, the cache that fit reads")
    parser.add_argument("--seed", "--data.seed", type=int, help="by default, 0")
    parser.add_argument("--episodes", "--data.episodes", type=int, help="by default, as many as the official data")
    options = parser.parse_args(arguments)
    flags = {f"data.{name}": value for name in ("seed", "episodes") if (value := getattr(options, name)) is not None}
    settings = compose(options.config, flags | {"data.source": "collect"})
    if not settings.get("task"):
        raise UsageError("collect needs a task with a dataset, such as -c pointmaze-medium-navigate.")

    # Imported only now, so that --help does not wait for NumPy.
    from lit_hrl.config.sections import build
    from lit_hrl.data.collectors import collect
    from lit_hrl.data.readers import validation_path
    from lit_hrl.data.source import Data
    from lit_hrl.tasks.task import Task

    task, data, path = build(Task, "task", settings["task"]), build(Data, "data", settings["data"]), options.output
    if path is None:
        path = data.locate(task)
    elif path.suffix != ".npz" or path.exists() or validation_path(path).exists():
        raise UsageError(f"{path} or its -val file exists, or it does not end in .npz. Choose a new .npz name.")
    else:
        collect(task, path, data.seed, data.episodes)
    print(path)
