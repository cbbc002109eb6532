"""Reads settings by their types, with short errors. It needs no torch."""

import re
from argparse import ArgumentError
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from jsonargparse import ArgumentParser

from lit_hrl.config.tree import SLOTS, Tree
from lit_hrl.errors import UsageError, did_you_mean

Section = TypeVar("Section")


def build(kind: type[Section], name: str, settings: Tree) -> Section:
    """One section by itself, such as the task."""
    parser = ArgumentParser(exit_on_error=False)
    parser.add_class_arguments(kind, name)
    with short_errors(parser):
        return parser.instantiate(parser.parse_object({name: settings}))[name]


@contextmanager
def short_errors(parser: ArgumentParser) -> Iterator[None]:
    """Turn jsonargparse's errors into a line or two."""
    try:
        yield
    except (ArgumentError, ValueError, TypeError) as error:
        cause: BaseException | None = error
        while cause is not None and not isinstance(cause, UsageError):
            cause = cause.__cause__ or cause.__context__
        raise cause or UsageError(_explain(str(error), parser)) from None


def _explain(message: str, parser: ArgumentParser) -> str:
    """jsonargparse nests a paragraph for each level of options. Keep the path to the option and the innermost cause."""
    path = re.findall(r"(?:Parser key \"|Group ')([\w.]+)", message)
    unknown = re.search(r"Option '(.+?)' is not accepted|does not accept option '(.+?)'", message)
    classes = re.findall(r"class_path[= ]'[\w.]+\.(\w+)'", message.partition("Given value type")[0])
    slot = next((slot for slot in SLOTS if f"{'.'.join(path)}.".startswith(f"{slot}.")), None)
    cure = f"See `lit-hrl fit --{slot}.help {classes[-1]}`." if slot and classes else "See `lit-hrl fit --help`."
    if unknown:
        option = ".".join([*path, unknown[1] or unknown[2]])
        known = [f"--{name}" for name in sorted({*parser.get_defaults().keys(), *SLOTS, "ckpt_path", "plugin"})]
        known = [name for name in known if name.startswith(f"--{option}")] or known
        hint = f" Did you mean {known[0]}?" if len(known) == 1 else did_you_mean(f"--{option}", known)
        return f"Unknown option --{option}.{'' if slot else hint} {cure}"
    lines = [line.strip(" -") for line in message.partition("Given value type")[0].splitlines()]
    causes = [line for line in lines if line and not line.endswith((":", "<class 'NoneType'>"))]
    cause = (causes or [message])[-1].rpartition("a callable class: ")[2].partition(". Got value: Namespace")[0]
    cause = re.sub(r"<class '(?:[\w.]+\.)?(\w+)'>|typing\.", lambda match: match[1] or "", cause).rstrip(".")
    return f"{'--' + '.'.join(path) if path else 'An option'} is wrong. {cause[:300]}. {cure}"
