"""The typed options of a method, for the command line and for `load_policy` alike."""

import re
from argparse import ArgumentError
from collections.abc import Iterator
from contextlib import contextmanager

from jsonargparse import ArgumentParser

from lit_hrl.config.registry import Registry
from lit_hrl.config.tree import SLOTS, Tree, expand, map_plugins
from lit_hrl.data.source import Data
from lit_hrl.errors import UsageError, did_you_mean
from lit_hrl.evaluation import Evaluation
from lit_hrl.tasks.task import Task
from lit_hrl.training.learner import Learner
from lit_hrl.training.size import Size


def learner_class(config: Tree) -> type[Learner]:
    regime = config["model"].get("regime")
    if regime == "offline":
        from lit_hrl.training.offline import Offline

        return Offline
    if regime == "online":
        from lit_hrl.training.online import Online  # only now: it imports Gymnasium

        return Online
    raise UsageError(f"model.regime is {regime}. It must be offline or online.")


def add_sections(parser: ArgumentParser, learner: type[Learner]) -> None:
    """Add the sections that a learner is built from. The parser has `model` already."""
    sections: dict[str, type] = {"task": Task, "size": Size, "evaluation": Evaluation}
    for name, kind in (sections | {"data": Data} if learner.regime == "offline" else sections).items():
        parser.add_class_arguments(kind, name)
        parser.link_arguments(name, f"model.{name}", apply_on="instantiate")


def for_parser(config: Tree, registry: Registry) -> Tree:
    """Composed settings, as jsonargparse wants them."""
    model = {key: value for key, value in config["model"].items() if key != "regime"}
    if "low" not in model:
        raise UsageError("No method is chosen. Add one, such as -c esd, or try -c quickstart.")
    settings = {key: value for key, value in config.items() if key != "plugin"} | {"model": model}
    if config["model"]["regime"] == "online" and "data" in settings:
        raise UsageError(
            "An online method gathers its own data. Drop the --data options, or the preset that sets them."
        )
    return expand(map_plugins(settings, registry.resolve))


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
