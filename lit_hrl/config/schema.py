"""The typed options of a method, for the command line and for `load_policy` alike."""

from jsonargparse import ArgumentParser

from lit_hrl.config.registry import Registry
from lit_hrl.config.tree import Tree, expand, map_plugins
from lit_hrl.data.source import Data
from lit_hrl.errors import UsageError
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
