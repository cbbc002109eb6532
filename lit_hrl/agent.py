"""The agent: two levels, and the parts between them. It knows no method."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import torch
from torch import Tensor, nn

from lit_hrl.errors import UsageError
from lit_hrl.level import Level, LevelRecipe
from lit_hrl.parts.encoder import Encoder
from lit_hrl.parts.image_encoder import ImageEncoder
from lit_hrl.parts.objective import Lesson
from lit_hrl.parts.part import Part, check_shape
from lit_hrl.parts.planner import Planner
from lit_hrl.parts.selector import Memory, Selector, Tools
from lit_hrl.parts.space import Space
from lit_hrl.parts.spec import LevelSpec, Spec
from lit_hrl.scaler import Scaler
from lit_hrl.transitions import Losses, Transitions

Explore: TypeAlias = float | None
"""None to act without noise. Otherwise both levels add theirs, and this multiplies the high level's."""


def prefixed(prefix: str, losses: Losses) -> Losses:
    return {f"{prefix}/{name}": value for name, value in losses.items()}


class Agent(nn.Module):
    """A low level that acts and, unless the method is flat, a high level and a selector that set its subgoals.

    All methods but `act` work in scaled units.
    """

    def __init__(
        self,
        spec: Spec,
        encoder: Callable[[Spec], Encoder],
        space: Callable[[Spec, Encoder], Space],
        selector: Callable[[LevelSpec], Selector] | None,
        high: LevelRecipe | None,
        low: LevelRecipe,
        planner: Callable[[LevelSpec], Planner] | None = None,
    ) -> None:
        super().__init__()
        if (high is None) != (selector is None):
            raise UsageError(
                "A selector and a high level go together, and this method has only one of them. "
                "Start from a hierarchical method, such as -c hiql or -c hiro."
            )
        self.spec = spec
        self.scaler = Scaler(spec)
        self.encoder = encoder(spec)
        if spec.frame and not isinstance(self.encoder, ImageEncoder):
            raise UsageError(f"{type(self.encoder).__name__} cannot read images. Set --model.encoder ImpalaEncoder.")
        self.space = space(spec, self.encoder)
        self.interval = spec.horizon if spec.regime == "online" else 1
        """The steps for which a subgoal is pursued."""

        def level_spec(condition: Callable[..., Tensor], inputs: int, outputs: int, bounded: bool) -> LevelSpec:
            return LevelSpec(
                **vars(spec),
                space=self.space,
                condition=condition,
                condition_size=inputs,
                choice_size=outputs,
                bounded=bounded,
            )

        sees_goal: tuple[Callable[..., Tensor], int] = self.encoder.pair, self.encoder.pair_size
        condition, inputs = (self.space.condition, self.space.condition_size) if high else sees_goal
        self.low = Level(low, level_spec(condition, inputs, low.chunk * spec.action_size, True))
        self.high: Level | None = None
        self.selector: Selector | None = None
        if high and selector:
            self.high = Level(
                high, replace(level_spec(*sees_goal, self.space.size, self.space.bounded), discrete=False)
            )
            self.selector = selector(self.high.spec)
        self.planner: Planner | None = None
        if planner:
            if self.high is None or self.low.critic is None or spec.frame:
                raise UsageError("A planner needs a high level, a critic, and states that are vectors. Drop it.")
            self.planner = planner(self.high.spec)
        self._refuse_misfits()
        for name, level in self.levels().items():
            if level.objective.guides:
                level.q = self._guiding_q(name, level)

    def _guiding_q(self, name: str, level: Level) -> Callable[[Tensor, Tensor, Tensor], Tensor]:
        critic, selector = level.critic, self.selector
        if self.spec.discrete or not self.space.decodes:
            raise UsageError("Guidance needs continuous actions, and subgoals that are states. Use -c esd here.")
        if level.head.steers and name == "high" and selector is not None and selector.has_q:
            return selector.subgoal_q
        if level.head.steers and critic is not None and critic.has_q:
            if self.high is None:
                return critic.q
            return lambda state, subgoal, action: critic.q(state, self.space.decode(state, subgoal), action)
        cure = "ElasticSelector with learn_q" if name == "high" else "IQLCritic"
        raise UsageError(f"Guiding the {name} level takes a DiffusionHead with DDPM steps, and a Q: use {cure}.")

    def _refuse_misfits(self) -> None:
        regime = self.spec.regime
        for part in self.modules():
            if isinstance(part, Part) and regime not in part.regimes:
                raise UsageError(
                    f"{type(part).__name__} cannot train {regime}, only {' or '.join(part.regimes)}. "
                    "Choose another part: docs/plugins.md has the table of what goes together."
                )
        if (critic := self.low.critic) is not None:
            kind = type(critic).__name__
            if not (critic.trains_space or self.space.decodes or self.space.taught_by_low):
                raise UsageError(f"{kind} would leave a subgoal code untrained. Set --model.space StateSpace.")
            if self.planner is not None and not critic.is_return:
                raise UsageError(f"A planner reads steps from a return, and {kind} gives none. Drop the planner.")
        for name, level in self.levels().items():
            if (level.chunk > 1 or level.goal_noise) and (name == "high" or regime == "online"):
                raise UsageError(
                    f"Only an offline low level has a chunk and goal_noise. Drop them from --model.{name}."
                )
            if level.chunk > 1 and self.spec.discrete:
                raise UsageError("Discrete actions are chosen one at a time. Set --model.low.chunk 1.")
            offers = {
                "advantage": self.low.critic is not None,
                "q": level.critic is not None and level.critic.has_q,
            }
            for need in level.objective.needs:
                if not offers[need]:
                    raise UsageError(
                        f"{type(level.objective).__name__} needs a critic that gives it the {need}, and the {name} "
                        f"level has none. Choose another critic, or another --model.{name}.objective."
                    )

    def levels(self) -> dict[str, Level]:
        return {"low": self.low} if self.high is None else {"low": self.low, "high": self.high}

    @property
    def tools(self) -> Tools:
        assert self.high is not None
        return Tools(self.high, self.low)

    def critic_losses(self, name: str, transitions: Transitions) -> Losses:
        """The losses of one level's critic, and at the high level of the selector's own values."""
        critic = self.levels()[name].critic
        losses = {} if critic is None else prefixed(f"{name}_critic", critic.losses(transitions))
        if name == "high" and self.selector is not None:
            losses.update(prefixed("selector", self.selector.losses(transitions, self.tools)))
        return losses

    def low_losses(self, transitions: Transitions, aim: Tensor) -> Losses:
        """The low-level head's losses. `aim` is what the head is told: a subgoal, or in a flat method the goal."""
        level = self.low
        advantage = None if level.critic is None else level.critic.advantage
        condition = level.spec.condition(transitions.state, aim)
        lesson = Lesson(level.head, level.critic, condition, transitions, advantage)
        return prefixed("low", level.objective.losses(lesson))

    def high_losses(self, segments: Transitions) -> Losses:
        """The high-level head's losses, with the selector's additions."""
        level, selector, tools = self.high, self.selector, self.tools
        assert level is not None and selector is not None
        condition = level.spec.condition(segments.state, segments.goal)
        lesson = Lesson(level.head, level.critic, condition, segments, lambda t: selector.advantage(t, tools))
        losses = prefixed("high", level.objective.losses(lesson))
        losses.update(prefixed("selector", selector.policy_losses(lesson, tools)))
        return losses

    @torch.no_grad()
    def prepare_planner(self, sample: Tensor) -> None:
        """Call this before acting, and again once the weights have changed. `sample` is in the dataset's units."""
        if self.planner is not None:
            self.planner.prepare(self.scaler.state(sample.to(self.scaler.mean.device)), self.tools)

    def memory(self, episodes: int) -> Memory:
        """The memory of episodes that are just starting."""
        memory = {
            "age": torch.zeros(episodes, dtype=torch.long),
            "subgoal": torch.zeros(episodes, self.space.size),
            "state": torch.zeros(episodes, self.spec.state_size),
        }
        if self.low.chunk > 1:
            memory["actions"] = torch.zeros(episodes, self.low.spec.choice_size)
        for name, part in (("selector", self.selector), ("planner", self.planner)):
            memory.update({} if part is None else prefixed(name, part.memory(episodes)))
        return {name: rows.to(self.scaler.mean.device) for name, rows in memory.items()}

    def blank_inputs(self, episodes: int) -> tuple[Tensor, Tensor, Memory]:
        """Arguments of the right shapes and types for `act`."""
        spec, dtype = self.spec, torch.uint8 if self.spec.frame else torch.float32
        observation, goal = (
            torch.zeros(episodes, *spec.frame or [size], dtype=dtype, device=self.scaler.mean.device)
            for size in (spec.state_size, spec.goal_size)
        )
        return observation, goal, self.memory(episodes)

    def forget(self, memory: Memory, ended: Tensor) -> Memory:
        """Start afresh in the episodes where `ended` is true."""
        return _where(ended, self.memory(len(ended)), memory)

    @torch.no_grad()
    def act(self, observation: Tensor, goal: Tensor, memory: Memory, explore: Explore = None) -> tuple[Tensor, Memory]:
        """One step of a batch of episodes, in the environment's units: the actions, and the memory to carry on."""
        if self.low.chunk == 1:
            action, memory = self._decide(observation, goal, memory, explore)
            return self.scaler.restore_action(action), memory
        size, due = self.spec.action_size, memory["age"] == 0
        if torch.compiler.is_exporting() or due.any():
            actions, decided = self._decide(observation, goal, memory, explore)
            memory = _where(due, decided | {"actions": actions}, memory)
        later = {"age": (memory["age"] + 1) % self.low.chunk, "actions": memory["actions"].roll(-size, 1)}
        return self.scaler.restore_action(memory["actions"][:, :size]), memory | later

    def _decide(self, observation: Tensor, goal: Tensor, memory: Memory, explore: Explore) -> tuple[Tensor, Memory]:
        """The low level's choice, in scaled units."""
        if isinstance(self.encoder, ImageEncoder):
            state, aim = self.encoder.see(torch.cat([observation, goal])).chunk(2)
        else:
            state, aim = self.scaler.state(observation), self.scaler.goal(goal)
        if self.high is not None:
            memory = self._pursue(state, aim, memory, explore)
            aim = memory["subgoal"]
        action = self.low.choose(state, aim)
        return action if explore is None else self.low.explore(action), memory

    def _pursue(self, state: Tensor, goal: Tensor, memory: Memory, explore: Explore) -> Memory:
        """Choose a subgoal where one is due, and carry the others along."""
        if self.planner is not None:
            waypoint, helps, own = self.planner.guide(state, goal, self.tools, _own("planner", memory))
            planned = memory | prefixed("planner", own) | {"subgoal": self.space.encode(state, waypoint)}
            if not torch.compiler.is_exporting() and helps.all():
                return planned
            return planned | _where(~helps, self._select(state, goal, memory, explore), planned)
        if self.interval == 1:
            return memory | self._select(state, goal, memory, explore)
        carried = memory | {
            "age": (memory["age"] + 1) % self.interval,
            "subgoal": self.space.advance(memory["subgoal"], memory["state"], state),
            "state": state,
        }
        due = memory["age"] == 0
        if not (torch.compiler.is_exporting() or due.any()):
            return carried
        return carried | _where(due, self._select(state, goal, memory, explore), carried)

    def _select(self, state: Tensor, goal: Tensor, memory: Memory, explore: Explore) -> Memory:
        assert self.high is not None and self.selector is not None
        chosen = self.selector.select(state, goal, self.tools, _own("selector", memory))
        if not (isinstance(chosen, tuple) and len(chosen) == 2):
            raise UsageError("The selector's select must return two things: the subgoals, and its memory.")
        subgoal, own = chosen
        check_shape("The subgoals from the selector's select", subgoal, len(state), self.space.size)
        subgoal = self.space.project(subgoal if explore is None else self.high.explore(subgoal, explore))
        return {"subgoal": subgoal, **prefixed("selector", own)}


def _own(part: str, memory: Memory) -> Memory:
    return {key.removeprefix(f"{part}/"): rows for key, rows in memory.items() if key.startswith(f"{part}/")}


def _where(mask: Tensor, chosen: Memory, others: Memory) -> Memory:
    return {
        name: torch.where(mask.reshape(-1, *[1] * (rows.ndim - 1)), rows, others[name]) for name, rows in chosen.items()
    }
