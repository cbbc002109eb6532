"""`lit-hrl fit`, `validate` and `test`"""

import logging
import warnings
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import yaml
from lightning.pytorch.callbacks import LambdaCallback
from lightning.pytorch.utilities.warnings import PossibleUserWarning

from lit_hrl.cli.arguments import parse
from lit_hrl.cli.lightning import CLI
from lit_hrl.config.changes import refuse_changes
from lit_hrl.config.compose import asked_for, compose, literal, preview
from lit_hrl.config.registry import Registry
from lit_hrl.config.stored import restorable, vetted
from lit_hrl.config.tree import Tree
from lit_hrl.errors import UsageError, notice
from lit_hrl.files import replacing, write_json
from lit_hrl.runs import board, results
from lit_hrl.runs import folder as folders
from lit_hrl.runs.checkpoint import KEY, read_checkpoint

TRAITS = ("images", "discrete")


def run(command: str, words: list[str]) -> Path | None:
    """After `fit`, this returns the checkpoint's path."""
    _quieten_lightning()
    arguments = parse(words)
    path = arguments.checkpoint
    if path is None and command != "fit" and not arguments.help:
        raise UsageError(f"{command} needs a trained run. Add --ckpt_path RUN/checkpoints/last.ckpt.")
    written = preview(arguments.presets)
    registry = Registry([*arguments.plugins, *written["plugin"]])
    checkpoint = None if path is None else read_checkpoint(path)
    reused, env = (asked_for(option, written, arguments.flags) for option in ("model.reuse", "task.env"))
    earlier = checkpoint or (reused and read_checkpoint(Path(reused).expanduser()))
    stored = vetted(earlier[KEY]["config"], registry, simulates=True, asked_env=env) if earlier else None
    del earlier

    def configured(flags: Tree) -> CLI:
        cli = CLI(command, compose(arguments.presets, arguments.flags | flags, stored), registry, arguments.help)
        cli.model.config = restorable(cli.settings)
        return cli

    try:
        cli = configured({})
    except UsageError as refusal:
        try:  # the option may belong to a part that only the data will call for
            cli = configured({"task.traits": list(TRAITS)})
        except UsageError:
            raise refusal from None
    if arguments.print_config:
        print(_as_yaml(cli.settings), end="")
        return None
    if path is None or checkpoint is None:
        if cli.chosen_folder and cli.trainer.is_global_zero:
            folders.refuse_used(cli.chosen_folder)
        return _fit(_suited_to_data(cli, configured), None, None)
    refuse_changes(checkpoint[KEY]["config"], cli.settings, resuming=command == "fit")
    cli.model.restore(checkpoint)
    trained_in = checkpoint[KEY]["precision"]
    del checkpoint  # a replay is large, and Lightning reads its own copy
    commands: dict[str, Any] = {"fit": _fit, "validate": _validate, "test": _test}
    return commands[command](cli, path, trained_in)


def _suited_to_data(cli: CLI, configured: Callable[[Tree], CLI]) -> CLI:
    """Only the data tells whether it has images or discrete actions, for which the presets have other parts."""
    first: Any = cli.model
    if first.regime == "offline":
        traits = [trait for trait in TRAITS if getattr(first.dataset[0], trait)]
        if traits != first.task.traits:
            cli = configured({"task.traits": traits})
            cli.model.dataset = first.dataset
    return cli


def _fit(cli: CLI, checkpoint: Any, _: Any) -> Path:
    learner, home = cli.model, checkpoint and folders.home_of(checkpoint)
    first = cli.trainer.is_global_zero
    folder = cli.chosen_folder or home
    if first and folder is not None and not (home and folder.resolve() == home.resolve()):
        folders.refuse_used(folder)
    if 0 < cli.config.trainer.max_steps < learner.steps_done - learner.size.envs * (learner.regime == "online"):
        raise UsageError(f"This run is at step {learner.steps_done} already. Give --trainer.max_steps more than that.")
    learner.prepare()
    if checkpoint is not None:
        learner.check_resumable()
    if folder is None:
        name = f"{learner.name}-{learner.task.name or 'no-task'}"
        folder = folders.new_folder(Path("runs"), name) if first else Path()  # the other ranks write nothing
    with folders.claimed(folder) if first else nullcontext():
        trainer = cli.make_trainer(folder)
        # Only once training starts, so that a refused resume leaves the settings that were used.
        trainer.callbacks.append(LambdaCallback(on_train_start=lambda *_: _write_settings(cli, folder)))  # type: ignore[attr-defined]
        notice(f"Run folder: {folder} ({trainer.strategy.root_device.type}, {trainer.precision})")
        steps_before = learner.steps_done
        trainer.fit(learner, ckpt_path=checkpoint)
        if learner.steps_done == steps_before:
            notice("The run's budget was spent already. To train on, raise --trainer.max_steps or --trainer.max_time.")
        _score(cli, folder, trainer.precision)
    if first:
        print(f"TensorBoard: tensorboard --logdir {folder}")
    return folder / folders.CHECKPOINT


def _test(cli: CLI, checkpoint: Path, trained_in: str) -> None:
    learner = cli.model
    if not learner.task.scored:
        raise UsageError("This run has no simulator to roll out in. Add a task with -c, or use validate.")
    learner.check_testable()
    if folder := cli.chosen_folder:
        folders.refuse_used(folder)
    else:
        home = folders.home_of(checkpoint)
        folder = folders.new_folder(home or Path("runs"), "test")
    learner.curve = []  # the training's scores may be of another planner, task or protocol
    cli.make_trainer(folder, logs=False)
    _score(cli, folder, trained_in)


def _validate(cli: CLI, *_: Any) -> None:
    learner: Any = cli.model
    if learner.regime != "offline":
        raise UsageError("An online run has no held-out episodes. Score it with `lit-hrl test`.")
    learner.prepare()
    if "held_out" not in learner.samplers:
        raise UsageError(
            "There are no held-out episodes. Put a -val file beside the data, or train with a larger --data.holdout."
        )
    cli.make_trainer(Path(), logs=False, validates=True).validate(learner, verbose=False)
    for name, value in learner.validation.items():
        print(f"validation/{name:<30}{value:12.4f}")


def _score(cli: CLI, folder: Path, precision: str) -> None:
    cli.trainer.test(cli.model, verbose=False)
    if not cli.trainer.is_global_zero:
        return
    gathered = results.gather(cli.model, precision)
    board.add_settings(cli.trainer, gathered)
    write_json(folder / folders.RESULTS, gathered)
    print(f"{results.summary(gathered)}\nResults: {folder / folders.RESULTS}")


def _write_settings(cli: CLI, folder: Path) -> None:
    if cli.trainer.is_global_zero:
        with replacing(folder / folders.CONFIG) as file:
            file.write(_as_yaml(cli.settings).encode())


def _as_yaml(settings: dict[str, Any]) -> str:
    return yaml.safe_dump(literal(settings), sort_keys=False, allow_unicode=True)


def _quieten_lightning() -> None:
    """Its notes and advice are about data loaders and epochs, and this trainer has neither."""
    for name in ("lightning.pytorch", "lightning.fabric"):
        logging.getLogger(name).setLevel(logging.WARNING)
    warnings.filterwarnings("ignore", category=PossibleUserWarning)
    warnings.filterwarnings("ignore", ".*LeafSpec.*")
