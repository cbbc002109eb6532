"""The command line of `fit`, `validate` and `test`, taken apart so that flags can be merged last."""

import argparse
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from lit_hrl.config.tree import Tree
from lit_hrl.errors import UsageError


@dataclass
class Arguments:
    presets: list[str]
    plugins: list[str]
    checkpoint: Path | None
    flags: Tree
    """Dotted options. Their values are still text, for jsonargparse to read by each option's type."""
    help: list[str]
    """A request for help, as jsonargparse takes it."""
    print_config: bool


def add_own_options(parser: Any) -> None:
    parser.add_argument("--plugin", action="append", help="A Python file or module with your own parts.")
    parser.add_argument("--ckpt_path", help="A checkpoint: the run to resume, validate or test.")


def parse(arguments: list[str], bare: str | None = None) -> Arguments:
    """`bare` is the option that a word with no option before it is the value of."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    add_own_options(parser)
    parser.add_argument("-c", "--config", action="append", default=[])
    parser.add_argument("-h", "--help", action="store_true")
    parser.add_argument("--print_config", action="store_true")
    try:
        known, rest = parser.parse_known_args(arguments)
    except argparse.ArgumentError as error:
        raise UsageError(f"{error}. See `lit-hrl fit --help`.") from None

    flags: Tree = {}
    asked = ["--help"] if known.help else []
    while rest:
        word = rest.pop(0)
        if bare and bare not in flags and not word.startswith("--"):
            word = f"--{bare}={word}"
        if not word.startswith("--"):
            raise UsageError(f"Unexpected argument {word}. A preset goes after -c, and an option begins with --.")
        option, equals, text = word[2:].partition("=")
        if not equals:
            if not rest or rest[0].startswith("--"):
                raise UsageError(f"--{option} has no value. Write it as --{option} VALUE.")
            text = rest.pop(0)
        if option.endswith(".help"):
            asked = [f"--{option}", text]
        else:
            flags[option.replace(".init_args.", ".")] = _value(option, text)
    checkpoint = Path(known.ckpt_path).expanduser() if known.ckpt_path else None
    return Arguments(known.config, known.plugin or [], checkpoint, flags, asked, known.print_config)


def _value(option: str, text: str) -> Any:
    if re.fullmatch(r"\d+(\.\d+)?e\+?\d+", text):
        return float(text)
    if text != "null" and not text.startswith(("{", "[")):
        return text
    try:
        return yaml.safe_load(text)
    except yaml.YAMLError:
        raise UsageError(f"The value of --{option} is not valid YAML or JSON. Check its brackets.") from None
