"""A trained agent behind a NumPy interface."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from jsonargparse import ArgumentParser

from lit_hrl.agent import Agent
from lit_hrl.config.compose import compose, preview
from lit_hrl.config.registry import Registry
from lit_hrl.config.schema import add_sections, for_parser, learner_class
from lit_hrl.config.sections import short_errors
from lit_hrl.config.stored import vetted
from lit_hrl.data.layout import Layout
from lit_hrl.errors import UsageError
from lit_hrl.parts.selector import Memory
from lit_hrl.runs.checkpoint import KEY, read_checkpoint


class Policy:
    """Acts in one episode, or in a batch of episodes that step together.

    A diffusion head draws from torch's global generator, so `torch.manual_seed` makes it repeatable.
    """

    def __init__(self, agent: Agent, prepend_goal: bool = False, compile: bool = False) -> None:
        self.agent = agent.eval().requires_grad_(False)
        self._layout, self._device = Layout(agent.spec.goal_columns, prepend_goal), agent.scaler.mean.device
        self._memory: Memory | None = None
        self._act = torch.compile(agent.act, dynamic=False) if compile else agent.act

    def reset(self) -> None:
        """Start a new episode, or a new batch of them."""
        self._memory = None

    def act(self, observation: Any, goal: Any = None) -> np.ndarray:
        """The action, in the environment's units and bounds.

        Args:
            observation: [state] or [episodes, state], or a goal-conditioned Gymnasium environment's dict.
                An image is [height, width, channels] in uint8.
            goal: [goal] or [episodes, goal], or a whole state. By default, the dict's `desired_goal`.
        """
        if isinstance(observation, Mapping):
            goal = observation["desired_goal"] if goal is None else goal
            observation = self._layout.state(observation)
        spec = self.agent.spec
        if spec.goal_size < spec.state_size and np.shape(goal)[-1:] == (spec.state_size,):
            goal = np.take(goal, spec.goal_columns, -1)
        states = self._rows(observation, shape := spec.frame or (spec.state_size,), "observation")
        goals = self._rows(goal, spec.frame or (spec.goal_size,), "goal")
        if len(goals) not in (1, len(states)):
            raise UsageError(f"There are {len(goals)} goals for {len(states)} observations. Give one, or one each.")
        if self._memory is None:
            self._memory = self.agent.memory(len(states))
        elif len(self._memory["age"]) != len(states):
            raise UsageError("The number of episodes has changed. Call reset() before a new batch.")
        with torch.inference_mode():
            actions, self._memory = self._act(states, goals.expand(len(states), *goals.shape[1:]), self._memory)
        return actions.cpu().numpy()[0 if np.ndim(observation) == len(shape) else slice(None)]

    def _rows(self, values: Any, shape: tuple[int, ...], name: str) -> torch.Tensor:
        array = np.array(values, None if self.agent.spec.frame else np.float32)
        if self.agent.spec.frame and array.dtype != np.uint8:
            raise UsageError(f"The {name} must be an image in uint8, from 0 to 255, not {array.dtype}.")
        if shape not in (array.shape, array.shape[1:]):
            lacks_goal = self._layout.prepend_goal and name == "observation"
            hint = " Pass the environment's whole dict." if lacks_goal else ""
            size = ", ".join(map(str, shape))
            raise UsageError(f"The {name} must be [{size}] or [episodes, {size}], not {list(array.shape)}.{hint}")
        if not np.isfinite(array).all():
            raise UsageError(f"The {name} holds NaN or infinity, so no action would be safe. Check its source.")
        return torch.from_numpy(array.reshape(-1, *shape)).to(self._device)


def load_policy(
    path: str | Path,
    *presets: str,
    plugins: Sequence[str | Path] | Path = (),
    device: str | torch.device = "cpu",
    compile: bool = False,
) -> Policy:
    """Load a trained policy. It needs no dataset and no simulator.

    Args:
        path: A checkpoint.
        presets: Presets or files that apply on top of the stored settings, as for `lit-hrl test`.
        plugins: The files or modules that were given to `--plugin`.
        device: Where the policy runs.
        compile: Make `act` several times faster. Its first call at each batch size then takes many seconds, so
            make that call, and `reset()`, before a robot is waiting.
    """
    checkpoint = read_checkpoint(Path(path).expanduser())
    plugins = [plugins] if isinstance(plugins, str | Path) else plugins
    registry = Registry([*map(str, plugins), *preview(list(presets))["plugin"]])
    config = compose(list(presets), stored=vetted(checkpoint[KEY]["config"], registry, simulates=False))
    kind = learner_class(config)
    parser = ArgumentParser(exit_on_error=False)
    parser.add_class_arguments(kind, "model")
    add_sections(parser, kind)
    settings = for_parser(config, registry)
    wanted = {key: settings[key] for key in ("model", "task", "size", "evaluation", "data") if key in settings}
    with short_errors(parser):
        learner = parser.instantiate(parser.parse_object(wanted)).model
    with torch.random.fork_rng(devices=[]):  # building draws initial weights
        learner.restore(checkpoint)
    learner.agent.to(device).prepare_planner(learner.sample)
    return Policy(learner.agent, learner.shapes.prepend_goal, compile)
