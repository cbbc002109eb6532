"""Training from a dataset."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor

from lit_hrl.agent import Agent
from lit_hrl.data.episodes import Episodes
from lit_hrl.data.sampler import Batch, GoalMix, Goals, Sampler
from lit_hrl.data.source import Data
from lit_hrl.errors import UsageError, in_range
from lit_hrl.randomness import seeded
from lit_hrl.runs.checkpoint import KEY
from lit_hrl.training.learner import Learner, Shapes
from lit_hrl.transitions import Losses, Transitions

STORED_STATES = 4096
VALIDATION_BATCHES = 16


def offline_losses(agent: Agent, batch: Batch, values: bool = True, policies: bool = True) -> Losses:
    """The losses of one batch: those of the value stage, of the policy stage, or both."""

    def segments(steps: Tensor, goal: Goals) -> Transitions:
        """As the high level sees them: its choice is the subgoal for the state where they end."""
        segments = batch.segments(steps, goal)
        return replace(segments, choice=agent.tools.encode(segments.state, segments.next_state))

    losses: Losses = {}
    one = torch.ones_like(batch.remaining)
    steps = one if agent.selector is None else torch.minimum(agent.selector.steps(batch), batch.remaining)
    if values and agent.low.critic is not None:
        transitions = batch.segments(agent.low.critic.steps(batch), batch.value_goal)
        losses.update(agent.critic_losses("low", transitions))
    if values and agent.high is not None:
        losses.update(agent.critic_losses("high", segments(steps, batch.value_goal)))
    if policies and agent.high is None:
        losses.update(agent.low_losses(batch.segments(one, batch.goal), batch.goal.state))
    elif policies:
        target = Goals(batch.ahead(steps), steps)
        losses.update(agent.low_losses(batch.segments(one, target), agent.tools.encode(batch.state, target.state)))
        losses.update(agent.high_losses(segments(torch.minimum(steps, batch.goal.steps), batch.goal)))
    return losses


class Offline(Learner):
    """An offline method. A step is one update.

    Args:
        data: Where the dataset comes from.
        goals: Where training goals come from.
        value_stage: The share of the budget in which only values train, before only policies do. With 0, they
            train together throughout.
    """

    regime = "offline"

    def __init__(
        self,
        data: Data,
        goals: GoalMix = GoalMix(),  # noqa: B008  (frozen)
        value_stage: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        in_range("--model.value_stage", value_stage, least=0, below=1)
        self.data, self.goals, self.value_stage = data, goals, value_stage
        self.held_out_losses: dict[str, float] = {}

    def prepare(self) -> None:
        episodes, held_out = self.data.load(self.task.dataset)
        state_size, action_size = episodes.observations.shape[1], episodes.actions.shape[1]
        if self.task.scored:
            self.check_simulator("The data", state_size, action_size)
            self.simulator.check_data(episodes.observations)
            self._refuse_foreign_actions(episodes)
            if self.simulator.goal_columns != tuple(range(state_size)):
                raise UsageError(
                    f"Offline goals are whole states, and those of {self.task.name} are not. "
                    "Use an online method, or train with no task."
                )
        resuming = self.built
        if not resuming:
            self.build(Shapes(state_size, action_size, tuple(range(state_size))))
        elif (state_size, action_size) != (self.shapes.state_size, self.shapes.action_size):
            raise UsageError("The data's columns differ from the checkpoint's. Give it the data it was trained on.")
        self._refuse_idle_critics()

        # In a dict, not as submodules: they share the agent's scaler, which is to be saved only once.
        self.samplers = {
            name: Sampler(part, self.agent.scaler, self.goals, self.task.discount)
            for name, part in (("training", episodes), ("held_out", held_out))
            if part is not None
        }
        self._loaded = {"source": self.data.source, "fingerprint": episodes.fingerprint()}
        if not resuming:
            self.provenance = self._loaded
            self._calibrate(episodes)
        rows = torch.linspace(0, len(episodes.observations) - 1, STORED_STATES, dtype=torch.float64).long()
        self._stored_states = torch.from_numpy(episodes.observations)[rows.unique()]

    def _refuse_foreign_actions(self, episodes: Episodes) -> None:
        (lowest, highest), low, high = episodes.action_range(), self.simulator.action_low, self.simulator.action_high
        if (np.maximum(low - lowest, highest - high) > 0.01 * (high - low)).any():
            raise UsageError(
                f"The data's actions span {lowest.min():g} to {highest.max():g}, outside the task's {low.min():g} to "
                f"{high.max():g}. Save them in the simulator's units and bounds, or train with no task."
            )

    def _refuse_idle_critics(self) -> None:
        if self.agent.high is not None and self.agent.high.critic is not None:
            raise UsageError("Offline, both levels share the low level's critic. Set --model.high.critic null.")
        if self.value_stage and self.agent.low.critic is None:
            raise UsageError("With no critic there is no value stage. Set --model.value_stage 0.")

    def _calibrate(self, episodes: Episodes) -> None:
        agent, scaler = self.agent, self.agent.scaler
        if self.data.standardize:
            scaler.fit_states(episodes.observations)
        if self.task.scored:
            scaler.bound_actions(self.simulator.action_low, self.simulator.action_high)
        else:
            scaler.bound_actions(*episodes.action_range())
        if agent.selector is not None:
            batch = self.samplers["training"](4096)
            agent.space.calibrate(batch.state, batch.ahead(agent.selector.steps(batch)))
            if agent.selector.observes:
                scaled = scaler.state(torch.from_numpy(episodes.observations)).numpy()
                actions = scaler.action(torch.from_numpy(episodes.actions)).numpy()
                agent.selector.observe(Episodes(scaled, actions, episodes.ends), agent.tools)

    def check_resumable(self) -> None:
        if self._loaded["fingerprint"] != self.provenance["fingerprint"]:
            raise UsageError(
                f"The data at {self.data.source} is not what this run was trained on. "
                "Point --data.source at the original, or start a new run."
            )

    def restore(self, checkpoint: dict[str, Any]) -> None:
        super().restore(checkpoint)
        self._stored_states = checkpoint[KEY]["states"]

    def check_testable(self) -> None:
        super().check_testable()
        self.simulator.check_data(self._stored_states.numpy())

    def make_losses(self) -> list[Callable[[], Losses]]:
        agent, sampler, size = self.agent, self.samplers["training"].to(self.device), self.size.batch
        if not self.value_stage:
            return [lambda: offline_losses(agent, sampler(size))]
        return [
            lambda: offline_losses(agent, sampler(size), policies=False),
            lambda: offline_losses(agent, sampler(size), values=False),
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
        """The losses on held-out episodes, on the same batches every time."""
        if "held_out" not in self.samplers:
            return {}
        sampler = self.samplers["held_out"].to(self.device)
        with seeded(0, self.device), torch.no_grad(), torch.autocast(self.device.type, enabled=False):
            batches = [offline_losses(self.agent, sampler(self.size.batch)) for _ in range(VALIDATION_BATCHES)]
        return {f"validation/{name}": float(sum(b[name] for b in batches)) / len(batches) for name in batches[0]}

    def val_dataloader(self) -> Iterable[int]:
        return [0]

    def validation_step(self, _: int) -> None:
        self.held_out_losses = self.interim()

    def on_train_end(self) -> None:
        super().on_train_end()
        self.write(self.interim())

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        super().on_save_checkpoint(checkpoint)
        checkpoint[KEY]["states"] = self._stored_states
