"""Training from a dataset."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

import numpy as np
import torch

from lit_hrl.config.tree import get
from lit_hrl.data.columns import Wanted, pick
from lit_hrl.data.episodes import Episodes
from lit_hrl.data.places import spread_states
from lit_hrl.data.sampler import GoalMix, Sampler
from lit_hrl.data.source import Data
from lit_hrl.errors import UsageError, in_range
from lit_hrl.evaluation import Rollout
from lit_hrl.randomness import seeded
from lit_hrl.runs.checkpoint import KEY, read_checkpoint
from lit_hrl.tasks.task import NO_WALLS
from lit_hrl.training.learner import Learner
from lit_hrl.training.offline_losses import offline_losses
from lit_hrl.training.shapes import Shapes
from lit_hrl.training.validation import held_out_figures
from lit_hrl.transitions import Losses

STORED_STATES = 4096
CALIBRATION_FRAMES = 512
VALIDATION_BATCHES = 16
NEW_ON_REUSE = ("agent.high.", "agent.selector.")


class Offline(Learner):
    """An offline method. A step is one update.

    Args:
        data: Where the dataset comes from.
        goal: The state columns that this method takes for a goal, unless --data.goal names them or states are images.
        goals: Where training goals come from.
        value_stage: The share of the budget in which only values train, before only policies do. With 0, they
            train together throughout.
        reuse: A checkpoint whose critic, subgoal space and low level are taken over and frozen. Only a new selector
            and high level train.
    """

    regime = "offline"

    def __init__(
        self,
        data: Data,
        goals: GoalMix = GoalMix(),  # noqa: B008  (frozen)
        value_stage: float = 0.0,
        reuse: str | None = None,
        goal: Wanted = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        in_range("--model.value_stage", value_stage, least=0, below=1)
        self.data, self.goals, self.value_stage, self.reuse = data, goals, value_stage, reuse
        self._goal, self._trained_on = goal, self.task.dataset

    @cached_property
    def dataset(self) -> tuple[Episodes, Episodes | None]:
        """The training episodes, and the held-out ones if there are any."""
        return self.data.load(self.task)

    def prepare(self) -> None:
        episodes, held_out = self.dataset
        shapes = self._shapes_of(episodes)
        if self.task.scored:
            shapes.check_fits(self.simulator, "The data", self.task.name)
            self.simulator.check_data(episodes.observations)
            self._refuse_foreign_actions(episodes)
        resuming = self.built
        if not resuming:
            self.build(shapes)
        elif shapes != self.shapes:
            raise UsageError("The data's columns differ from the checkpoint's. Give it the data it was trained on.")
        self._refuse_idle_stages()

        # In a dict, not as submodules: they share the agent's scaler, which is to be saved only once.
        agent = self.agent
        self.samplers = {
            name: Sampler(part, agent.scaler, self.goals, agent.spec.discount, agent.encoder, agent.low.chunk)
            for name, part in (("training", episodes), ("held_out", held_out))
            if part is not None
        }
        self._loaded = {"source": self.data.source, "fingerprint": episodes.fingerprint()}
        if not resuming:
            self.provenance = self._loaded
            self._take_over(self.reuse) if self.reuse else self._calibrate(episodes)
            self._show_selector(episodes)
        if not episodes.images:
            self.sample = torch.from_numpy(spread_states(episodes, shapes.goal_columns, STORED_STATES))

    def _shapes_of(self, episodes: Episodes) -> Shapes:
        actions = len(episodes.action_labels()) if episodes.discrete else episodes.actions.shape[1]
        if episodes.images:
            if self.data.goal is not None:
                raise UsageError("With images, a goal is a whole image. Drop --data.goal.")
            features, frame = self.size.width, episodes.observations.shape[1:]
            return Shapes(features, actions, tuple(range(features)), frame=frame, discrete=episodes.discrete)
        names, layout = episodes.names("observations"), episodes.origin.layout
        if wanted := self.data.goal or self._goal:
            goal = tuple(pick(names, wanted, "goal"))
        elif self.task.scored:
            goal = self.simulator.goal_columns
        else:
            goal = layout.goal_columns if layout else tuple(range(len(names)))
        prepends = bool(layout and layout.prepend_goal)
        return Shapes(len(names), actions, goal, prepend_goal=prepends, discrete=episodes.discrete)

    def _refuse_foreign_actions(self, episodes: Episodes) -> None:
        (lowest, highest), low, high = episodes.action_range(), self.simulator.action_low, self.simulator.action_high
        if (np.maximum(low - lowest, highest - high) > 0.01 * (high - low)).any():
            raise UsageError(
                f"The data's actions span {lowest.min():g} to {highest.max():g}, outside the task's {low.min():g} to "
                f"{high.max():g}. Save them in the simulator's units and bounds, or train with no task."
            )

    def _refuse_idle_stages(self) -> None:
        if self.agent.high is not None and self.agent.high.critic is not None:
            raise UsageError("Offline, both levels share the low level's critic. Set --model.high.critic null.")
        if self.value_stage and self.agent.low.critic is None:
            raise UsageError("With no critic there is no value stage. Set --model.value_stage 0.")
        if self.value_stage and (self.shapes.frame or self.agent.space.taught_by_low):
            raise UsageError("The policies would retrain features that the value needs. Set --model.value_stage 0.")

    def _calibrate(self, episodes: Episodes) -> None:
        agent, scaler = self.agent, self.agent.scaler
        if episodes.images:
            rows = np.random.default_rng(0).integers(len(episodes.observations), size=CALIBRATION_FRAMES)
            agent.encoder.calibrate(torch.from_numpy(np.array(episodes.observations[rows])))
        elif self.data.standardize:
            scaler.fit_states(episodes.observations)
        if episodes.discrete:
            scaler.action_labels.copy_(torch.from_numpy(episodes.action_labels()))
        elif self.task.scored:
            scaler.bound_actions(self.simulator.action_low, self.simulator.action_high)
        else:
            scaler.bound_actions(*episodes.action_range())
        if agent.selector is not None and not episodes.images:
            batch = self.samplers["training"](4096)
            agent.space.calibrate(batch.state, agent.spec.achieved(batch.ahead(agent.selector.steps(batch))))

    def _take_over(self, path: str) -> None:
        checkpoint = read_checkpoint(path)
        if self.agent.high is None or checkpoint[KEY]["data"]["fingerprint"] != self._loaded["fingerprint"]:
            raise UsageError(f"--model.reuse needs a hierarchical method, and the data that {path} was trained on.")
        self.load_weights(checkpoint, but=NEW_ON_REUSE)
        self.provenance["reused"] = {
            "seed": checkpoint[KEY]["config"]["seed_everything"],
            "step": checkpoint[KEY]["step"],
        }

    def _show_selector(self, episodes: Episodes) -> None:
        selector, scaler = self.agent.selector, self.agent.scaler
        if selector is not None and selector.observes:
            states = episodes.observations
            states = states if episodes.images else scaler.state(torch.from_numpy(states)).numpy()
            actions = scaler.action(torch.from_numpy(episodes.actions)).numpy()
            selector.observe(Episodes(states, actions, episodes.ends), self.agent.tools)

    def check_resumable(self) -> None:
        if self._loaded["fingerprint"] != self.provenance["fingerprint"]:
            raise UsageError(
                f"The data at {self.data.source} is not what this run was trained on. "
                "Point --data.source at the original, or start a new run."
            )

    def restore(self, checkpoint: dict[str, Any]) -> None:
        super().restore(checkpoint)
        self._trained_on = get(checkpoint[KEY]["config"], "task", "dataset")

    def check_testable(self) -> None:
        super().check_testable()
        if self.task.dataset != self._trained_on:  # its own task has checked all the data, and not only the sample
            self.simulator.check_data(self.sample.numpy())

    def make_losses(self) -> list[Callable[[], Losses]]:
        agent, sampler, low = self.agent, self.samplers["training"].to(self.device), not self.reuse
        size = self.size.batch // self.trainer.world_size
        if self.reuse:
            for name, parameter in self.named_parameters():
                parameter.requires_grad &= name.startswith(NEW_ON_REUSE)
            with seeded(0, self.device), torch.no_grad():
                self.value_stage *= bool(offline_losses(agent, sampler(size), policies=False, low=False))
        if not self.value_stage:
            return [lambda: offline_losses(agent, sampler(size), low=low)]
        return [
            lambda: offline_losses(agent, sampler(size), policies=False, low=low),
            lambda: offline_losses(agent, sampler(size), values=False, low=low),
        ]

    def advance(self) -> None:
        progress, boundary = self.progress(), self.value_stage
        if progress < boundary:
            self.updates[0](self.size.rate_factor(progress / boundary))
        else:
            self.updates[-1](self.size.rate_factor((progress - boundary) / (1 - boundary)))
            if self.agent.selector is not None:
                self.agent.selector.after_step()
        self.steps_done += 1

    def interim(self) -> dict[str, float]:
        """The figures on held-out episodes, on the same batches every time."""
        if "held_out" not in self.samplers:
            return {}
        sampler = self.samplers["held_out"].to(self.device)
        with seeded(0, self.device), torch.no_grad(), torch.autocast(self.device.type, enabled=False):
            batches = [sampler(self.size.batch, crop=False) for _ in range(VALIDATION_BATCHES)]
            self.validation = held_out_figures(self.agent, batches)
        return {f"validation/{name}": value for name, value in self.validation.items()}

    def pictures(self, rollouts: list[Rollout]) -> dict[str, Any]:
        from lit_hrl.pictures.offline import offline_pictures

        walls = self.simulator.walls if self.task.scored else NO_WALLS
        with seeded(0, self.device), torch.no_grad():
            return offline_pictures(self.agent, self.samplers["training"].to(self.device), rollouts, walls)

    def val_dataloader(self) -> Iterable[int]:
        return [0]

    def validation_step(self, _: int) -> None:
        self.interim()
