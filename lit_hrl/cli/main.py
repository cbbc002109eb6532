"""The entry point. It imports torch only for the commands that need it."""

import argparse
import ctypes
import platform
import sys
from importlib import import_module
from importlib.metadata import version

from lit_hrl.errors import UsageError, notice
from lit_hrl.runs import signals

COMMANDS = {
    "fit": ("train", "Train a method, then score it."),
    "validate": ("train", "Measure a checkpoint's errors on held-out episodes."),
    "test": ("train", "Score a checkpoint by rollouts."),
    "list": ("listing", "Show the presets and the installed plugins."),
    "collect": ("collect", "Generate a dataset in a task's simulator."),
    "inspect": ("inspect", "Describe a dataset, and what is wrong with it."),
    "sweep": ("sweep", "Run a study of many runs, here or on Slurm."),
    "report": ("report", "Make a table and learning curves from finished runs."),
    "export": ("export", "Write a policy as ONNX or torch.export."),
}
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3


def keep_freed_memory() -> None:
    """Stop glibc from handing each update's buffers back to the kernel, only to fault them in again."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL("libc.so.6")
        libc.mallopt(M_MMAP_THRESHOLD, 32 << 20)
        libc.mallopt(M_TRIM_THRESHOLD, 1 << 30)


def run(arguments: list[str]) -> None:
    """Run a command in this process. Bad input raises `UsageError`."""
    parser = argparse.ArgumentParser(
        prog="lit-hrl",
        description="Hierarchical goal-conditioned RL. To begin: lit-hrl fit -c quickstart",
        epilog="`lit-hrl COMMAND --help` lists a command's options.",
    )
    parser.add_argument("--version", action="version", version=version("lit-hrl"))
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, (_, purpose) in COMMANDS.items():
        commands.add_parser(name, help=purpose)
    command = parser.parse_args(arguments[:1]).command
    import_module(f"lit_hrl.cli.{COMMANDS[command][0]}").run(command, arguments[1:])


def main() -> None:
    keep_freed_memory()
    try:
        with signals.handled():
            run(sys.argv[1:])
    except (UsageError, OSError) as error:
        notice(f"error: {error}")
        sys.exit(1)
