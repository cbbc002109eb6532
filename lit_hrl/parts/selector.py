"""The selector interface."""

from typing import TYPE_CHECKING, TypeAlias

import torch
from torch import Tensor

from lit_hrl.data.episodes import Episodes
from lit_hrl.data.sampler import Batch
from lit_hrl.errors import UsageError
from lit_hrl.parts.critic import Critic, paired
from lit_hrl.parts.objective import Lesson
from lit_hrl.parts.part import Part
from lit_hrl.parts.spec import LevelSpec
from lit_hrl.transitions import Losses, Transitions

if TYPE_CHECKING:
    from lit_hrl.level import Level

Memory: TypeAlias = dict[str, Tensor]
"""Per-episode state: tensors with one row for each episode of a batch."""


class Tools:
    """What a selector may borrow from the agent. No gradient flows through any of it."""

    def __init__(self, high: "Level", low: "Level") -> None:
        self._high, self._low, self._space = high, low, high.spec.space

    def propose(self, state: Tensor, goal: Tensor, deterministic: bool = True) -> Tensor:
        """A subgoal from the high-level head."""
        with torch.no_grad():
            return self._space.project(self._high.choose(state, goal, deterministic))

    def encode(self, state: Tensor, target: Tensor) -> Tensor:
        """The subgoal that stands for `target`."""
        with torch.no_grad():
            return self._space.encode(state, target)

    def value(self, state: Tensor, goal: Tensor, target: bool = False) -> Tensor:
        """V(s, g): the low level's value of reaching a goal. With `target`, the estimate to bootstrap from."""
        with torch.no_grad():
            aim = goal if self._low.spec.regime == "offline" else self._space.encode(state, goal)
            return self._critic(self._low, "low").value(state, aim, target)

    def value_across(self, state: Tensor, goal: Tensor) -> Tensor:
        """V(s, g) between states and goals whose leading axes broadcast against each other."""
        if self._low.spec.regime == "online":  # the critic sees subgoals, and each pair has its own
            return self.value(*paired(state, goal))
        with torch.no_grad():
            return self._critic(self._low, "low").value_across(state, goal)

    def q(self, state: Tensor, goal: Tensor, subgoal: Tensor) -> Tensor:
        """Q(s, g, z) from the high level's critic."""
        with torch.no_grad():
            return self._critic(self._high, "high").q(state, goal, subgoal)

    @staticmethod
    def _critic(level: "Level", name: str) -> Critic:
        if level.critic is None:
            raise UsageError(
                f"The selector needs a critic at the {name} level, and this method has none. "
                f"Set --model.{name}.critic, or start from a method that has one."
            )
        return level.critic


class Selector(Part):
    """Which future states teach the high level, how they are scored, and which subgoal is pursued.

    Every method has a default, and together the defaults are HIQL offline and HIRO online. All but `select`,
    `observe` and `after_step` are compiled: keep them to tensor operations.
    """

    observe_every = 10_000
    """Online, the environment steps between calls of `observe`."""

    def __init__(self, spec: LevelSpec) -> None:
        super().__init__()
        self.spec = spec

    def steps(self, batch: Batch) -> Tensor:
        """[B] integers: how far ahead each offline subgoal lies, from 1 to `batch.remaining`.

        The trainer shortens a distance that would pass the goal.
        """
        return batch.remaining.clamp(max=self.spec.horizon)

    def advantage(self, segments: Transitions, tools: Tools) -> Tensor:
        """[B]: how good each offline subgoal is. By default, V(z, g) - V(s, g)."""
        before, after = tools.value_across(torch.stack([segments.state, segments.next_state]), segments.goal)
        return after - before

    def losses(self, segments: Transitions, tools: Tools) -> Losses:
        """Losses for the selector's own values. They train when the critics do, and on the critics' goals."""
        return {}

    def policy_losses(self, lesson: Lesson, tools: Tools) -> Losses:
        """Losses that train when the high-level head does, such as a penalty on `lesson.proposal()`."""
        return {}

    def subgoal_q(self, state: Tensor, goal: Tensor, subgoal: Tensor) -> Tensor:
        """The selector's own Q(s, g, z), with a gradient for the subgoal. A guided high level needs this."""
        raise NotImplementedError

    @property
    def has_q(self) -> bool:
        return type(self).subgoal_q is not Selector.subgoal_q

    def memory(self, episodes: int) -> Memory:
        """What the selector remembers at the start of an episode."""
        return {}

    def select(self, state: Tensor, goal: Tensor, tools: Tools, memory: Memory) -> tuple[Tensor, Memory]:
        """The subgoal to pursue in each episode, and the memory to carry on."""
        return tools.propose(state, goal), memory

    def observe(self, episodes: Episodes, tools: Tools) -> None:
        """Refit from whole episodes, in scaled units: the dataset once, or now and then the replay."""

    @property
    def observes(self) -> bool:
        return type(self).observe is not Selector.observe

    def after_step(self) -> None:
        """Run uncompiled after each update of the high-level head."""

    def landmarks(self) -> dict[str, Tensor]:
        """Named sets of [N, goal] points, to be drawn over the maze in TensorBoard."""
        return {}
