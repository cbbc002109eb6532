"""Tiny problems, and short ways to build and run things on them."""

import json
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import torch
import yaml
from gymnasium.spaces import Box, Dict
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from lit_hrl import Episodes, Spec, Transitions
from lit_hrl.agent import Agent
from lit_hrl.cli.main import run
from lit_hrl.config.presets import ROOT
from lit_hrl.data.sampler import GoalMix, Sampler
from lit_hrl.level import LevelRecipe
from lit_hrl.networks import Architecture
from lit_hrl_plugins.critics.expectile import ExpectileCritic
from lit_hrl_plugins.critics.td3 import TD3Critic
from lit_hrl_plugins.encoders.plain import PlainEncoder
from lit_hrl_plugins.heads.deterministic import DeterministicHead
from lit_hrl_plugins.heads.gaussian import GaussianHead
from lit_hrl_plugins.objectives.policy_gradient import PolicyGradient
from lit_hrl_plugins.objectives.weighted_regression import WeightedRegression
from lit_hrl_plugins.selectors.fixed import FixedSelector
from lit_hrl_plugins.spaces.offset import OffsetSpace
from lit_hrl_plugins.spaces.state import StateSpace

METHODS = sorted(path.stem for path in (ROOT / "methods").glob("*.yaml"))
ONLINE_METHODS = ["hidi", "hidi-a", "hidi-b", "higl", "hiro", "hrac", "saga", "td3"]

QUIET = [
    "--model.compile=false",
    "--evaluation.pictures=false",
    "--trainer.enable_progress_bar=false",
    "--trainer.accelerator=cpu",
]
TINY = [*QUIET, "--size.width=16", "--size.batch=16", "--trainer.precision=32-true", "--evaluation.episodes=2"]
SHORT_MAZE = ["-c", "pointmaze-medium-navigate", "--task.env_args.max_episode_steps=5"]
SHORT_POINT = ["-c", "point-u", "--task.env_args.max_episode_steps=25", "--size.warmup=48", "--size.envs=4"]


def cli(*words):
    run([str(word) for word in words])


def fit(folder, *words):
    """Train a tiny run, and return its checkpoint."""
    cli("fit", *TINY, *words, "--trainer.default_root_dir", folder)
    return Path(folder) / "checkpoints" / "last.ckpt"


def launch(*words, **options):
    """Start `lit-hrl` as a process of its own."""
    command = [sys.executable, "-m", "lit_hrl", *map(str, words)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


def settings(capsys, *words):
    """What `fit` would run with."""
    capsys.readouterr()
    cli("fit", *words, "--print_config")
    return yaml.safe_load(capsys.readouterr().out)


def board(folder):
    return EventAccumulator(str(folder)).Reload()


def results(folder):
    return json.loads((Path(folder) / "results.json").read_text())


def stored(checkpoint):
    return torch.load(checkpoint, weights_only=True)


def weights(checkpoint):
    return {name: value for name, value in stored(checkpoint)["state_dict"].items() if torch.is_tensor(value)}


def assert_same_weights(first, second):
    torch.testing.assert_close(weights(first), weights(second), rtol=0, atol=0, equal_nan=True)


def numbered_episodes(lengths):
    """Episodes whose state is (episode, step), so that a sample tells where it came from."""
    states = np.array([(episode, step) for episode, length in enumerate(lengths) for step in range(length)])
    return Episodes(states.astype(np.float32), np.zeros((len(states), 2), np.float32), np.cumsum(lengths) - 1)


def walk(path, episodes=24, length=20, seed=0, action_scale=1.0):
    """Write random walks that stay within the medium maze's first cell."""
    actions = np.random.default_rng(seed).uniform(-1, 1, (episodes, length, 2)).astype(np.float32)
    states = (0.1 * (actions.cumsum(1) - actions)).reshape(-1, 2)
    Episodes(states, action_scale * actions.reshape(-1, 2), np.arange(1, episodes + 1) * length - 1).save(path)
    return path


def make_spec(regime="offline", **changes):
    facts = {"state_size": 2, "action_size": 2, "goal_columns": (0, 1), "subgoal_range": 10.0, "horizon": 3}
    facts |= {"discount": 0.9, "width": 16, "depth": 2, "architecture": Architecture()}
    return Spec(regime, **facts | changes)


def offline_agent(
    selector=FixedSelector, head=GaussianHead, critic=ExpectileCritic, space=StateSpace, planner=None, **changes
):
    high, low = LevelRecipe(head, WeightedRegression(1.0)), LevelRecipe(head, WeightedRegression(1.0), critic)
    return Agent(make_spec(**changes), PlainEncoder, space, selector, high, low, planner)


def online_agent(selector=FixedSelector, head=DeterministicHead, space=OffsetSpace, **changes):
    high = LevelRecipe(head, PolicyGradient(), TD3Critic)
    low = LevelRecipe(DeterministicHead, PolicyGradient(), TD3Critic)
    return Agent(make_spec("online", **changes), PlainEncoder, space, selector, high, low)


def sampler(agent, episodes, **goals):
    return Sampler(episodes, agent.scaler, GoalMix(**goals), agent.spec.discount, agent.encoder)


def transitions(count=None, **fields):
    """Transitions with the given fields, and random ones for the rest."""
    fields = {name: torch.as_tensor(value, dtype=torch.float32) for name, value in fields.items()}
    count = count or len(next(iter(fields.values())))
    rest = {name: torch.randn(count, 2) for name in ("state", "goal", "choice", "next_state")}
    rest |= {"reward": -torch.ones(count), "discount": torch.full((count,), 0.9)} | fields
    return Transitions(**{"next_goal": rest["goal"]} | rest)


def moved_by(loss, module):
    """The names of the parameters that a loss has a gradient for."""
    named = {name: parameter for name, parameter in module.named_parameters() if parameter.requires_grad}
    gradients = torch.autograd.grad(loss, list(named.values()), allow_unused=True, retain_graph=True)
    return {name for name, gradient in zip(named, gradients, strict=True) if gradient is not None and gradient.any()}


class Line(gymnasium.Env):
    """A user's environment: a point that drifts right, whose observation does not hold its position."""

    def __init__(self, reports_success=True, terminate_at=None, keys=("observation", "achieved_goal", "desired_goal")):
        self.observation_space = Dict({key: Box(-np.inf, np.inf, (1,), np.float64) for key in keys})
        self.action_space = Box(-3.0, 5.0, (1,), np.float32)
        self.reports_success, self.terminate_at = reports_success, terminate_at

    def _observation(self):
        values = {"observation": -1.0, "achieved_goal": self.x, "desired_goal": 4.0}
        return {key: np.array([values[key]]) for key in self.observation_space}

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.x = 0.0
        return self._observation(), {}

    def step(self, action):
        assert self.action_space.contains(action)
        self.x += 1.0
        info = {"is_success": self.x == 4.0} if self.reports_success else {}
        return self._observation(), -self.x, self.x == self.terminate_at, False, info


gymnasium.register("tests/Line-v0", Line, max_episode_steps=5)
gymnasium.register("tests/EndlessLine-v0", Line)
