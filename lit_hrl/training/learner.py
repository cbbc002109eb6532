"""What offline and online training share: the agent, the budget, logging, scoring and checkpoint contents."""

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import asdict
from functools import cached_property
from typing import Any, ClassVar

import lightning
import torch
from lightning.pytorch.callbacks import Timer

from lit_hrl.agent import Agent
from lit_hrl.diagnostics import reach_figures
from lit_hrl.errors import UsageError
from lit_hrl.evaluation import Evaluation, Evaluator, Rollout
from lit_hrl.level import LevelRecipe
from lit_hrl.networks import Architecture
from lit_hrl.parts.encoder import Encoder
from lit_hrl.parts.planner import Planner
from lit_hrl.parts.selector import Selector
from lit_hrl.parts.space import Space
from lit_hrl.parts.spec import LevelSpec, Spec
from lit_hrl.randomness import random_state, seeded, set_random_state
from lit_hrl.runs import board, signals
from lit_hrl.runs.checkpoint import FORMAT, KEY
from lit_hrl.tasks.task import Simulator, Task
from lit_hrl.training.clock import Clock
from lit_hrl.training.precision import AUTOCAST
from lit_hrl.training.ranks import gathered
from lit_hrl.training.shapes import Shapes
from lit_hrl.training.size import Size
from lit_hrl.training.update import Engine, Update
from lit_hrl.transitions import Losses

ROUND = 20
"""Steps in one Lightning batch. Lightning's loop costs too much to pay for each small update."""


class Learner(lightning.LightningModule, ABC):
    """A method: the parts of an agent, and how they train.

    Args:
        task: What is to be solved.
        size: How large the run is.
        evaluation: How it is scored.
        encoder: What networks see of states and goals.
        space: What a subgoal is.
        low: The level that acts.
        high: The level that sets subgoals. A flat method has none.
        selector: Which subgoals teach the high level, and which is pursued. A flat method has none.
        planner: What sets subgoals in the selector's place when acting, where it can.
        network: The form of the networks.
        name: The method's name in results.
        compile: Compile the update. It costs some tens of seconds once, and is then cached.
    """

    regime: ClassVar[str]
    agent: Agent
    shapes: Shapes

    def __init__(
        self,
        task: Task,
        size: Size,
        evaluation: Evaluation,
        encoder: Callable[[Spec], Encoder],
        space: Callable[[Spec, Encoder], Space],
        low: LevelRecipe,
        high: LevelRecipe | None = None,
        selector: Callable[[LevelSpec], Selector] | None = None,
        planner: Callable[[LevelSpec], Planner] | None = None,
        network: Architecture = Architecture(),  # noqa: B008  (frozen)
        name: str = "custom",
        compile: bool = True,
    ) -> None:
        super().__init__()
        self.automatic_optimization = False
        self.task, self.size, self.evaluation, self.name = task, size, evaluation, name
        self._make_agent = lambda spec: Agent(spec, encoder, space, selector, high, low, planner)
        self._architecture, self._compile = network, compile
        self._discount = (low.discount if self.regime == "offline" else None) or task.discount
        self.steps_done = 0
        """Updates offline, environment steps online. Lightning's `global_step` is kept equal to it."""
        self.seed = 0
        """The seed that training began with."""
        self.clock = Clock()
        self.updates: list[Update] = []
        self.config: dict[str, Any] = {}
        """The run's settings, to be stored in its checkpoints."""
        self.provenance: dict[str, Any] = {}
        """Where the training data came from."""
        self.score: dict[str, Any] | None = None
        """The latest evaluation."""
        self.validation: dict[str, float] = {}
        """The latest figures on held-out episodes."""
        self.logged: dict[str, float] = {}
        """The latest value of each training figure."""
        self.curve: list[dict[str, float]] = []
        """The step, training time and success of each evaluation during training."""
        self.sample = torch.zeros(0)
        """Some of the dataset's states, in its own units. Images are not kept."""
        self.time_spent = 0.0
        """The share of `max_time` that was gone when this round began."""
        self._random_states: list[dict[str, Any]] = []
        self._round_start = 0

    # What a regime provides

    @abstractmethod
    def prepare(self) -> None:
        """Get data and agent ready for training, and refuse what does not fit."""

    @abstractmethod
    def make_losses(self) -> list[Callable[[], Losses]]:
        """For each kind of update, a function that draws a batch and returns its losses."""

    @abstractmethod
    def advance(self) -> None:
        """Train a little, and count it in `steps_done`."""

    def check_resumable(self) -> None:
        """Refuse to continue a restored run on something other than what it began on."""

    def check_testable(self) -> None:
        """Refuse to score a restored agent on a task that it does not belong to."""
        self.shapes.check_fits(self.simulator, "The checkpoint", self.task.name)

    def gathered(self) -> dict[str, float]:
        """The regime's own numbers to log."""
        return {}

    def interim(self) -> dict[str, float]:
        """The regime's own part of an evaluation during training."""
        return {}

    @abstractmethod
    def pictures(self, rollouts: list[Rollout]) -> dict[str, Any]:
        """Matplotlib figures for TensorBoard, by name."""

    # Building

    def build(self, shapes: Shapes) -> None:
        self.shapes = shapes
        self.agent = self._make_agent(
            Spec(
                regime=self.regime,
                state_size=shapes.state_size,
                action_size=shapes.action_size,
                goal_columns=shapes.goal_columns,
                subgoal_range=self.task.subgoal_range or shapes.subgoal_range,
                horizon=self.task.horizon,
                discount=self._discount,
                width=self.size.width,
                depth=self.size.depth,
                architecture=self._architecture,
                frame=shapes.frame,
                discrete=shapes.discrete,
            )
        )

    @property
    def built(self) -> bool:
        return hasattr(self, "shapes")

    def restore(self, checkpoint: dict[str, Any]) -> None:
        """Rebuild the agent from a checkpoint, with no data and no simulator."""
        stored = checkpoint[KEY]
        self.build(Shapes(**stored["shapes"]))
        self.load_weights(checkpoint)
        self.steps_done, self.provenance, self.sample = stored["step"], stored["data"], stored["sample"]
        self.seed, self.curve = stored["config"]["seed_everything"], stored["curve"]
        self.clock = Clock(stored["train_seconds"])

    def load_weights(self, checkpoint: dict[str, Any], but: tuple[str, ...] = ()) -> None:
        """Load all the weights but those whose names begin in one of these ways."""
        weights, expected = (
            {name: value for name, value in side.items() if not name.startswith(but)}
            for side in (checkpoint["state_dict"], self.state_dict())
        )
        for name in sorted(weights.keys() | expected.keys()):
            shapes = [getattr(side[name], "shape", ()) if name in side else None for side in (weights, expected)]
            if shapes[0] != shapes[1]:
                raise UsageError(
                    f"The checkpoint's weights do not fit these settings, first at {name}. "
                    "Drop the presets or flags that change its networks, or start a new run."
                )
        self.load_state_dict(weights, strict=False)

    @cached_property
    def simulator(self) -> Simulator:
        return self.task.simulator(self.evaluation.anywhere)

    # The budget

    def progress(self) -> float:
        """From 0 to 1, by whichever of steps and time will run out first."""
        return max(self.steps_done / self.trainer.max_steps, self.time_spent)

    def _time_spent(self) -> float:
        if self._timer is None or (left := self._timer.time_remaining()) is None:
            return 0.0
        spent = self.clock.seconds  # without compiling, which would otherwise eat the first stage
        return self.trainer.strategy.broadcast(spent / (spent + left) if left > 0 else 1.0)

    def crossed(self, every: int | None) -> bool:
        """Whether the latest round reached a multiple of `every` steps."""
        return bool(every and self.steps_done // every > self._round_start // every)

    # Lightning's hooks

    def train_dataloader(self) -> Iterable[int]:
        return itertools.repeat(0)  # batches are drawn on the device, inside the update

    def test_dataloader(self) -> Iterable[int]:
        return [0]

    def configure_optimizers(self) -> list[torch.optim.Optimizer]:
        if self._compile:
            torch.compiler.reset()  # earlier runs in this process count toward the compiler's limits
        autocast, scaler = AUTOCAST[self.trainer.precision], getattr(self.trainer.precision_plugin, "scaler", None)
        ranks = self.trainer.world_size
        engine = Engine(self.agent, self.size, self.device, autocast, scaler, self._compile, self.clock, ranks)
        self._rehearse_acting()
        self.updates = [Update(losses, engine) for losses in self.make_losses()]
        return [update.optimizer for update in self.updates]

    def _rehearse_acting(self) -> None:
        """So that a part which cannot act fails now, and not when the trained run is scored."""
        with seeded(0, self.device):
            self.agent.prepare_planner(self.sample[:: len(self.sample) // 16 + 1])
            self.agent.act(*self.agent.blank_inputs(3))

    def on_train_start(self) -> None:
        trainer = self.trainer
        self._timer = next((c for c in trainer.callbacks if isinstance(c, Timer)), None)  # type: ignore[attr-defined]
        self._log_every: int = trainer.log_every_n_steps  # type: ignore[attr-defined]
        self._logged = self.steps_done, self.clock.seconds
        for update in self.updates:
            update.start()
        if self.global_rank < len(self._random_states):
            set_random_state(self._random_states[self.global_rank], self.device)
        elif self.global_rank:
            torch.manual_seed(hash((self.seed, self.global_rank, self.steps_done)))
        self.clock.start()

    def training_step(self, _: int) -> None:
        trainer = self.trainer
        self._round_start, length = self.steps_done, math.gcd(ROUND, self._log_every)
        self.time_spent = self._time_spent()
        # Updates choose their own precision, and acting is always in fp32.
        with signals.deferred(), torch.autocast(self.device.type, enabled=False):
            while not (self.crossed(length) or 0 <= trainer.max_steps <= self.steps_done or signals.pending()):
                self.advance()
            counter = trainer.fit_loop.epoch_loop.manual_optimization.optim_step_progress.total
            counter.ready = counter.completed = self.steps_done
        if self.crossed(self._log_every) or self.steps_done == trainer.max_steps:
            self._log_training()

    def on_train_batch_end(self, *_: Any) -> None:
        if self.crossed(self.evaluation.every_steps) and not 0 <= self.trainer.max_steps <= self.steps_done:
            self.check_finite()
            with self.clock.paused():
                self.assess(self.evaluation.interim_episodes)

    def on_train_end(self) -> None:
        self._log_training()
        self.clock.stop()

    def test_step(self, _: int) -> None:
        self.assess(self.evaluation.episodes)
        if self.score and self.updates and (planner := self.agent.planner):  # a fit also tells what the planner adds
            self.agent.planner = None
            with torch.autocast(self.device.type, enabled=False):
                alone = self._evaluator(self.agent, self.evaluation.episodes, self.evaluation.seed or 0)
            self.agent.planner, self.score["without_planner"] = planner, alone["success"]

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self.check_finite()
        checkpoint[KEY] = {
            "format": FORMAT,
            "config": self.config,
            "shapes": asdict(self.shapes),
            "step": self.steps_done,
            "train_seconds": self.clock.seconds,
            "precision": self.trainer.precision,
            "data": self.provenance,
            "sample": self.sample,
            "curve": list(self.curve),
            "random": gathered(random_state(self.device)),
        }

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self._random_states = checkpoint[KEY]["random"]

    # Logging and scoring

    def check_finite(self) -> None:
        """Stop a diverged run before it can replace a good checkpoint."""
        losses = {name: mean for update in self.updates for name, mean in update.means(reset=False).items()}
        broken = [name for name, mean in losses.items() if not math.isfinite(mean)]
        if broken or not torch.stack([weight.sum() for weight in self.agent.parameters()]).isfinite().all():
            raise UsageError(
                f"{broken[0] if broken else 'A weight'} became NaN or infinite by step {self.steps_done}. "
                "The last good checkpoint is in place. Resume it with a lower --size.rate, or with "
                "--trainer.precision 32-true."
            )

    def _log_training(self) -> None:
        steps, seconds = self._logged
        if self.steps_done == steps:
            return
        self.check_finite()
        metrics = {name: mean for update in self.updates for name, mean in update.means().items()}
        self._logged = self.steps_done, self.clock.seconds
        metrics["speed/steps_per_second"] = (self.steps_done - steps) / (self._logged[1] - seconds)
        metrics |= self.gathered()
        self.logged |= metrics
        self.write(metrics)

    def write(self, metrics: dict[str, float]) -> None:
        """Straight to the loggers: `self.log` costs as much as a small update for each name."""
        for logger in self.trainer.loggers:
            logger.log_metrics(metrics, self.steps_done)

    @cached_property
    def _evaluator(self) -> Evaluator:
        return Evaluator(self.simulator)

    def assess(self, episodes: int) -> None:
        """Score the agent and, in a run that has been training, log what explains the score."""
        if self.global_rank:
            return
        rollouts: list[Rollout] = []
        with torch.autocast(self.device.type, enabled=False):  # as `load_policy` acts
            if self.task.scored:
                self.agent.prepare_planner(self.sample)
                self.score = self._evaluator(self.agent, episodes, self.evaluation.seed or 0)
                rollouts = self._evaluator.rollouts
            if not self.updates:
                return
            self.write(self.interim() | board.score_figures(self.score) | reach_figures(self.agent, rollouts))
            if self.evaluation.pictures:
                board.add_pictures(self.trainer, lambda: self.pictures(rollouts), self.steps_done)
        if self.score is not None:
            point = {"step": self.steps_done, "train_seconds": round(self.clock.seconds, 3)}
            self.curve.append(point | {"success": self.score["success"]})
