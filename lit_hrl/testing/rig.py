"""A tiny agent around one part, and the checks that all parts share."""

import io
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils._pytree import tree_leaves

from lit_hrl.agent import Agent
from lit_hrl.config.registry import Registry
from lit_hrl.data.episodes import Episodes
from lit_hrl.data.sampler import GoalMix, Sampler
from lit_hrl.level import LevelRecipe
from lit_hrl.networks import Architecture
from lit_hrl.parts.spec import Spec
from lit_hrl.randomness import seeded
from lit_hrl.training.offline_losses import offline_losses
from lit_hrl.transitions import Losses, Transitions

CPU = torch.device("cpu")
ROWS = 32
STATE, ACTION, HORIZON = 4, 3, 5
UPDATES = 25


class PluginFault(AssertionError):
    """A part breaks its interface. The message says how, and what to change."""


class Rig:
    """An agent of built-in parts but for the one under test, with random walks to learn from."""

    def __init__(self, slot: str, kind: Any, options: dict[str, Any], regime: str, seed: int = 0) -> None:
        self.name, self.offline = kind.__name__, regime == "offline"
        self.rebuilt = lambda: Rig(slot, kind, options, regime, seed + 1)
        find: Any = Registry([]).find
        usual = {"selector": "FixedSelector", "head": "GaussianHead"}
        usual["critic"] = "ExpectileCritic" if self.offline else "TD3Critic"
        parts = {name: find(plugin) for name, plugin in usual.items()}
        objective = find("WeightedRegression" if self.offline else "PolicyGradient")
        high = LevelRecipe(parts["head"], objective(), None if self.offline else parts["critic"])
        parts[slot] = partial(kind, **options)
        low = LevelRecipe(parts["head"], objective(), parts["critic"])

        goal, discrete = tuple(range(STATE if self.offline else 2)), getattr(kind, "discrete", False)
        spec = Spec(regime, STATE, ACTION, goal, 2.0, HORIZON, 0.99, 16, 2, Architecture(), discrete=discrete)
        space = find("StateSpace" if self.offline else "OffsetSpace")
        with seeded(seed, CPU):
            self.agent = Agent(spec, find("PlainEncoder"), space, parts["selector"], high, low)
        self.part: Any = self.agent.selector if slot == "selector" else getattr(self.agent.low, slot)

        rng = np.random.default_rng(0)
        walks = [rng.normal(0, 0.3, (length, STATE)).cumsum(0) for length in rng.integers(2, 4 * HORIZON, 20)]
        moves = [rng.integers(ACTION, size=len(w)) if discrete else rng.uniform(-1, 1, (len(w), ACTION)) for w in walks]
        self.episodes = Episodes.from_arrays(walks, moves)
        self.sampler = Sampler(self.episodes, self.agent.scaler, GoalMix(policy_random=0.3), spec.discount)

    def fault(self, message: str) -> PluginFault:
        return PluginFault(f"{self.name} ({self.agent.spec.regime}): {message}")

    def expect_shape(self, what: str, result: Any, *shape: int) -> None:
        if not isinstance(result, Tensor) or result.shape != shape:
            found = list(result.shape) if isinstance(result, Tensor) else type(result).__name__
            raise self.fault(f"{what} has the wrong shape: {found}. It must be a tensor of {list(shape)}.")

    def expect_scalars(self, what: str, losses: Any) -> None:
        if not isinstance(losses, dict):
            raise self.fault(f"{what} returns a {type(losses).__name__}. It must be a dict of named scalars.")
        for name, loss in losses.items():
            self.expect_shape(f"The loss {name} from {what}", loss)

    def transitions(self, level: str) -> Transitions:
        """A batch as that level's critic sees it."""
        batch, agent = self.sampler(ROWS), self.agent
        t = batch.segments(torch.full((ROWS,), HORIZON if level == "high" else 1), batch.goal)
        subgoal = agent.space.project(agent.tools.encode(t.state, agent.spec.achieved(t.next_state)))
        if level == "high":
            return replace(t, choice=subgoal)
        return t if self.offline else replace(t, goal=subgoal, next_goal=subgoal)

    def losses(self) -> Losses:
        """All of the agent's losses, as training computes them."""
        agent = self.agent
        if self.offline:
            return offline_losses(agent, self.sampler(ROWS))
        low, high = self.transitions("low"), self.transitions("high")
        critics = agent.critic_losses("low", low) | agent.critic_losses("high", high)
        return critics | agent.low_losses(low, low.goal) | agent.high_losses(high)

    def train(self) -> None:
        selector, optimizer = self.agent.selector, torch.optim.Adam(self.agent.parameters(), lr=1e-3)
        assert selector is not None
        selector.observe(self.episodes, self.agent.tools)
        for _ in range(UPDATES):
            optimizer.zero_grad()
            torch.stack([loss for loss in self.losses().values() if loss.requires_grad]).sum().backward()
            optimizer.step()
            selector.after_step()

    def act(self, states: Tensor, goals: Tensor, seed: int = 0) -> Tensor:
        """[episodes, steps, ...]: the actions and subgoals along these paths of [steps, episodes, state]."""
        memory, chosen = self.agent.memory(len(goals)), []
        with seeded(seed, CPU):
            for state in states:
                action, memory = self.agent.act(state, goals, memory)
                chosen.append(torch.cat([action.reshape(len(goals), -1), memory["subgoal"]], -1))
        return torch.stack(chosen, 1)

    def paths(self, seed: int) -> tuple[Tensor, Tensor]:
        states = torch.randn(2 * HORIZON + 2, ROWS, STATE, generator=torch.Generator().manual_seed(seed))
        return states[1:], self.agent.spec.achieved(states[0])

    def check_moves_only(self, what: str, results: Any, allowed: list[nn.Module], cure: str) -> None:
        own = {parameter for module in allowed for parameter in module.parameters()}
        others = {name: p for name, p in self.agent.named_parameters() if p.requires_grad and p not in own}
        for result in (leaf for leaf in tree_leaves(results) if leaf.requires_grad):
            gradients = torch.autograd.grad(result.sum(), list(others.values()), retain_graph=True, allow_unused=True)
            for name in (name for name, gradient in zip(others, gradients, strict=True) if gradient is not None):
                raise self.fault(f"A gradient leaks from {what} into the {' '.join(name.split('.')[:2])}. {cure}")

    def check_in_use(self, outputs: Callable[["Rig"], Any]) -> None:
        """Finite numbers, independent episodes and a faithful reload. `outputs` runs the part's own methods."""
        self._check_finite(outputs, False)
        self.train()
        self._check_finite(outputs, False)
        self._check_finite(outputs, True)
        self._check_independence()
        self._check_reload(outputs)

    def _check_finite(self, outputs: Callable[["Rig"], Any], bf16: bool) -> None:
        with torch.autocast("cpu", torch.bfloat16, enabled=bf16, cache_enabled=False):
            losses, results = self.losses(), outputs(self)
        total = torch.stack([loss.float() for loss in losses.values() if loss.requires_grad]).sum()
        trained = [parameter for parameter in self.agent.parameters() if parameter.requires_grad]
        gradients = torch.autograd.grad(total, trained, materialize_grads=True)
        cure = "Guard its divisions, logarithms and exponentials"
        cure += ", or compute them in fp32 under torch.autocast(..., enabled=False)." if bf16 else "."
        for what, values in (results | losses | {"A gradient": gradients}).items():
            if not all(leaf.isfinite().all() for leaf in tree_leaves(values)):
                raise self.fault(f"{what} has NaNs or infinities{' under bf16' if bf16 else ''}. {cure}")

    def _check_independence(self) -> None:
        (states, goals), (other_states, other_goals), half = self.paths(0), self.paths(1), ROWS // 2
        first = self.act(states, goals)
        self.act(other_states, other_goals, seed=1)
        if not _same(first, self.act(states, goals)):
            raise self.fault(
                "Episodes affect each other: one acts differently after others have run. Keep per-episode state in "
                "`memory`, not on the module, and draw from torch's global generator."
            )
        for kept in (slice(half), slice(half, None)):
            mixed_states, mixed_goals = 3 * other_states, 3 * other_goals
            mixed_states[:, kept], mixed_goals[kept] = states[:, kept], goals[kept]
            if not _same(first[kept], self.act(mixed_states, mixed_goals)[kept]):
                raise self.fault(
                    "Episodes in a batch affect each other: one's choice changes with the others' states. "
                    "Look for a mean, a maximum, a sort or a normalisation over the batch's axis."
                )

    def _check_reload(self, outputs: Callable[["Rig"], Any]) -> None:
        file, twin = io.BytesIO(), self.rebuilt()
        try:
            torch.save(self.agent.state_dict(), file)
            twin.agent.load_state_dict(torch.load(io.BytesIO(file.getvalue()), weights_only=True))
        except Exception as error:
            raise self.fault(
                "Its state cannot be reloaded. Store only plain data and tensors of fixed size."
            ) from error

        def behaviour(rig: Rig) -> Iterator[Any]:
            with seeded(0, CPU):
                yield from tree_leaves([rig.act(*self.paths(0)), outputs(rig), rig.losses()])

        if not all(map(_same, list(behaviour(self)), list(behaviour(twin)))):
            raise self.fault(
                "State is lost on reload: a saved and loaded copy behaves differently. Keep what it learns or draws "
                "in parameters, in `register_buffer`, or in `get_extra_state`."
            )


def _same(first: Tensor, second: Tensor) -> bool:
    return torch.allclose(first.float(), second.float(), rtol=1e-4, atol=1e-5)


def rigs(slot: str, kind: Any, options: dict[str, Any]) -> Iterator[Rig]:
    """One for each regime that the part claims. The caller's generators are left as they were."""
    for regime in kind.regimes:
        with seeded(0, CPU):
            yield Rig(slot, kind, options, regime)
