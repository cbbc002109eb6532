"""`lit-hrl list`"""

import argparse
import textwrap
from itertools import groupby

from lit_hrl.config import ogbench
from lit_hrl.config.presets import ROOT, catalogue
from lit_hrl.config.registry import installed


def run(command: str, arguments: list[str]) -> None:
    argparse.ArgumentParser(f"lit-hrl {command}", description="Show the presets and plugins.").parse_args(arguments)
    paths_found = [*catalogue().values(), *ROOT.glob("studies/*.yaml")]
    presets = sorted(paths_found, key=lambda path: (path.parent != ROOT, path.parent, path.stem))
    for folder, paths in groupby(presets, lambda path: path.parent):
        usage = "lit-hrl sweep NAME" if folder.name == "studies" else "-c NAME"
        print(f"{'Whole runs and additions' if folder == ROOT else folder.name.capitalize()} ({usage})")
        for path in paths:
            description = path.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")
            print(f"  {path.stem:<32}{description}")
        print()
    print("OGBench's tasks (-c NAME; the ant and humanoid mazes and the arms also as visual-NAME)")
    print(
        textwrap.fill(
            "  ".join(ogbench.NAMES), 118, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False
        )
    )
    print("\nPlugins")
    for package, entries in groupby(installed(), lambda entry: entry.module.rpartition(".")[0] or entry.module):
        print(f"  {package:<32}{', '.join(entry.attr or entry.name for entry in entries)}")
