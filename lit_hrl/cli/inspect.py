"""`lit-hrl inspect`"""

import argparse
import json
from pathlib import Path

from lit_hrl.cli.arguments import parse
from lit_hrl.config.compose import compose
from lit_hrl.config.sections import build
from lit_hrl.data.columns import pick
from lit_hrl.data.faults import first_non_finite
from lit_hrl.data.source import Data
from lit_hrl.data.summary import as_text, summarize
from lit_hrl.errors import UsageError, notice
from lit_hrl.files import replacing
from lit_hrl.tasks.task import Task


def run(command: str, arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        f"lit-hrl {command}",
        usage="%(prog)s SOURCE [--json] [--plot FILE] [-c PRESET] [--data.OPTION VALUE]",
        description="Describe a dataset. SOURCE, -c and the --data and --task options are those of `fit`.",
        allow_abbrev=False,
    )
    parser.add_argument("--json", action="store_true", help="write only JSON to standard output")
    parser.add_argument("--plot", type=Path, help="a .png file for a picture of the first two goal or state columns")
    options, rest = parser.parse_known_args(arguments)
    given = parse(rest, bare="data.source")
    if "data.source" not in given.flags and not given.presets:
        raise UsageError("inspect needs a dataset. Give it a path, a Minari id, or a task with -c.")
    for option in given.flags:
        if not option.startswith(("data.", "task.")):
            raise UsageError(f"inspect has no option --{option}. See `lit-hrl inspect --help`.")
    if options.plot and (options.plot.suffix != ".png"):
        raise UsageError(f"--plot writes a PNG picture. Give it a name that ends in .png, not {options.plot}.")
    settings = compose(given.presets, given.flags)
    data, task = build(Data, "data", settings.get("data", {})), build(Task, "task", settings.get("task", {}))

    episodes, *held_out = data.read(task)
    for fault in filter(None, map(first_non_finite, held_out)):
        notice(f"In its -val file, {fault}.")
    episodes, jumps = (episodes, episodes.ends[:0]) if first_non_finite(episodes) else data.settle_jumps(episodes, task)
    summary = summarize(episodes, jumps)
    print(json.dumps(summary, indent=2) if options.json else as_text(summary))
    if options.plot:
        from lit_hrl.pictures.coverage import coverage_picture

        names = episodes.names("observations")
        figure = coverage_picture(episodes, pick(names, data.goal or "*", "goal"))
        with replacing(options.plot) as file:
            figure.savefig(file, format="png", dpi=120)
        notice(f"Coverage: {options.plot}")
    elif not options.json:
        print("For a picture of its coverage, add --plot FILE.png")
