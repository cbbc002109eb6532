"""The LightningCLI that types, documents and builds what the presets and flags describe."""

from pathlib import Path
from typing import Any

import yaml
from lightning import Trainer
from lightning.pytorch.callbacks import EarlyStopping
from lightning.pytorch.cli import LightningArgumentParser, LightningCLI
from lightning.pytorch.loggers import TensorBoardLogger
from lightning.pytorch.utilities.exceptions import MisconfigurationException

from lit_hrl.cli.arguments import add_own_options
from lit_hrl.config.registry import Registry
from lit_hrl.config.schema import add_sections, for_parser, learner_class
from lit_hrl.config.sections import short_errors
from lit_hrl.config.tree import Tree, listed, map_plugins, normalize
from lit_hrl.data.source import pinned
from lit_hrl.errors import UsageError, first_line, in_range
from lit_hrl.runs.checkpoint import AtomicCheckpointIO
from lit_hrl.runs.progress import Progress
from lit_hrl.runs.saving import Saving
from lit_hrl.training.learner import Learner
from lit_hrl.training.precision import choose_precision
from lit_hrl.training.ranks import InStep, Ranks

NO_EPOCHS = "there are no epochs or data loaders. Use --trainer.max_steps or --trainer.max_time"
NO_LOOP = "use --evaluation.every_steps"
REFUSED = {
    **dict.fromkeys(("max_epochs", "min_epochs", "min_steps", "limit_train_batches", "overfit_batches"), NO_EPOCHS),
    **dict.fromkeys(("fast_dev_run", "reload_dataloaders_every_n_epochs", "use_distributed_sampler"), NO_EPOCHS),
    **dict.fromkeys(("val_check_interval", "check_val_every_n_epoch"), NO_LOOP),
    **dict.fromkeys(("limit_test_batches", "limit_predict_batches"), "use --evaluation.episodes"),
    **dict.fromkeys(("gradient_clip_val", "gradient_clip_algorithm"), "gradients are not clipped. Drop it"),
    "sync_batchnorm": "no part may mix a batch's rows. Drop it",
    "accumulate_grad_batches": "use a larger --size.batch",
    "enable_checkpointing": "a run always saves. See the --checkpoint options",
    "barebones": "a run always saves. Drop it",
}
"""Lightning's options that would do nothing, or harm, in this loop."""


class CLI(LightningCLI):
    """Parses the composed settings and builds the learner. The trainer is made once the run has its folder."""

    model: Learner
    model_class: type[Learner]

    def __init__(self, command: str, composed: Tree, registry: Registry, help: list[str]) -> None:
        self._composed, self._registry, self._help = composed, registry, help
        self._trains = command == "fit"
        super().__init__(
            learner_class(composed),
            save_config_callback=None,
            seed_everything_default=0,
            parser_kwargs={"prog": f"lit-hrl {command}", "exit_on_error": False, "default_env": False},
            run=False,
            auto_configure_optimizers=False,
            load_from_checkpoint_support=False,
        )

    def add_core_arguments_to_parser(self, parser: LightningArgumentParser) -> None:
        parser.add_class_arguments(self.model_class, "model")
        add_sections(parser, self.model_class)
        parser.add_class_arguments(Saving, "checkpoint")
        parser.add_class_arguments(Trainer, "trainer", skip=set(REFUSED), instantiate=False)
        if self._help:
            add_own_options(parser)

    def parse_arguments(self, parser: LightningArgumentParser, args: Any) -> None:
        if self._help:
            option, *names = self._help
            parser.parse_args([option, *(self._registry.resolve(name, option[2:]) for name in names)])
        for option in REFUSED.keys() & self._composed.get("trainer", {}).keys():
            raise UsageError(f"--trainer.{option} does not apply: {REFUSED[option]}.")
        if isinstance(self._composed["trainer"].get("max_time"), int | float):
            raise UsageError('trainer.max_time was read as a number. Write it in quotes, as "DD:HH:MM:SS".')
        with short_errors(parser):
            self.config = parser.parse_object(for_parser(self._composed, self._registry))
        in_range("--seed_everything", self.config.seed_everything, least=0, below=2**32)
        in_range("--trainer.log_every_n_steps", self.config.trainer.log_every_n_steps, least=1)

    def before_instantiate_classes(self) -> None:
        """Pin what must not drift, and keep the result as the run's settings."""
        config = self.config
        if "data" in config:
            config.data.source = pinned(config.data.source)
        if config.model.get("reuse"):
            config.model.reuse = str(Path(config.model.reuse).expanduser().absolute())
        settings = normalize(yaml.safe_load(self.parser.dump(config, skip_unset=False)))
        settings["model"] = {"regime": self.model_class.regime} | settings["model"]
        given = self._composed["trainer"].keys() - {"default_root_dir"}
        settings["trainer"] = {key: value for key, value in settings["trainer"].items() if key in given}
        settings = map_plugins(settings, lambda path, _: self._registry.shorten(path))
        self.settings: Tree = ({"plugin": self._registry.plugins} if self._registry.plugins else {}) | settings

    def instantiate_classes(self) -> None:
        with short_errors(self.parser):
            self.config_init = self.parser.instantiate(self.config)
        self.model = self.config_init.model
        self.model.seed = int(self.config.seed_everything)
        if self.model.evaluation.seed is None:
            self.model.evaluation.seed = self.model.seed
        options = self.config.trainer
        if options.max_steps < 1 and (options.max_steps != -1 or options.max_time is None):
            raise UsageError("--trainer.max_steps must be at least 1, or -1 beside a --trainer.max_time.")
        self.make_trainer(Path(), logs=False)  # so that bad options are refused before anything is loaded

    @property
    def chosen_folder(self) -> Path | None:
        chosen = self.config.trainer.default_root_dir
        return Path(chosen).expanduser() if chosen else None

    def make_trainer(self, folder: Path, logs: bool = True, validates: bool = False) -> Trainer:
        options = dict(vars(self.config_init.trainer))
        if any(isinstance(callback, EarlyStopping) for callback in listed(options["callbacks"])):
            raise UsageError(f"EarlyStopping does not apply: {NO_EPOCHS}.")
        if options["logger"] in (None, True) and logs:
            step = self.model.steps_done  # on resuming, hide what was logged after the checkpoint
            options["logger"] = TensorBoardLogger(
                folder, name="", version="", default_hp_metric=False, purge_step=step + 1 if step else None
            )
        own = [self.config_init.checkpoint] + ([] if options["enable_progress_bar"] is False else [Progress()])
        options |= {
            "default_root_dir": folder,
            "logger": logs and options["logger"],
            "callbacks": listed(options["callbacks"]) + own,
            "plugins": [*listed(options["plugins"]), AtomicCheckpointIO()],
            "precision": choose_precision(options["precision"], str(options["accelerator"])),
            "max_epochs": -1,
            "limit_val_batches": int(validates),  # during fit, the learner validates on its own schedule
        }
        if options.pop("strategy") not in ("auto", "ddp"):
            raise UsageError("The only --trainer.strategy is ddp, and --trainer.devices is enough to get it. Drop it.")
        options |= {} if self._trains else {"devices": 1, "num_nodes": 1}
        try:
            self.trainer = Trainer(**options)
            if (ranks := self.trainer.num_devices * self.trainer.num_nodes) > 1:
                options["callbacks"].append(InStep())
                self.trainer = Trainer(**options, strategy=Ranks())
        except (MisconfigurationException, ValueError, TypeError) as error:
            raise UsageError(f"A --trainer option is wrong: {first_line(error)}") from None
        if ranks > 1 and self.model.regime == "online":
            raise UsageError("An online run uses one device. Set --trainer.devices 1.")
        if self.model.size.batch % ranks:
            raise UsageError(
                f"{ranks} devices cannot share the batch equally. Make --size.batch a multiple of {ranks}."
            )
        return self.trainer
