"""Eq. 19, and the agents that use it."""

from functools import partial

import pytest
import torch

from helpers import make_spec, offline_agent
from lit_hrl import UsageError
from lit_hrl.agent import Agent
from lit_hrl.level import LevelRecipe
from lit_hrl_plugins.critics.expectile import ExpectileCritic
from lit_hrl_plugins.critics.iql import IQLCritic
from lit_hrl_plugins.encoders.plain import PlainEncoder
from lit_hrl_plugins.heads.diffusion import DiffusionHead
from lit_hrl_plugins.heads.gaussian import GaussianHead
from lit_hrl_plugins.objectives.guidance import Guidance
from lit_hrl_plugins.selectors.elastic import ElasticSelector
from lit_hrl_plugins.selectors.fixed import FixedSelector
from lit_hrl_plugins.spaces.state import StateSpace

NOISE_HEAD = partial(DiffusionHead, schedule="vp", prediction="epsilon")


def guided(scale=1.0, head=NOISE_HEAD, selector=ElasticSelector, critic=IQLCritic):
    torch.manual_seed(0)
    high, low = LevelRecipe(head, Guidance(scale=scale)), LevelRecipe(head, Guidance(scale=scale), critic)
    return Agent(make_spec(), PlainEncoder, StateSpace, selector, high, low)


def test_steering_a_standard_normal_by_exp_x_moves_its_mean_to_one():
    """N(0, 1) exp(x) is N(1, 1). The best denoiser of N(0, 1) is known, so no training is needed."""
    head = offline_agent(head=partial(DiffusionHead, steps=200)).high.head
    head.denoise = lambda condition, x, timestep: head.signal[timestep].sqrt() * x

    def log_weight(x):  # of the noisy sample: log E[exp(x₀) | x] = √ᾱ x, up to a constant
        return head.signal[next(timesteps)].sqrt() * x[:, 0]

    timesteps = (step.timestep for step in head.reverse_steps)
    torch.manual_seed(0)
    with torch.inference_mode():
        samples = head.steer(torch.zeros(5000, 4), log_weight)
    assert samples.mean(0).tolist() == pytest.approx([1, 0], abs=0.06)


def test_the_two_classifiers():
    q = torch.tensor([0.0, -5.0])
    assert Guidance("advantage", 3).guidance(q, 0.9).tolist() == [0, -15]
    assert Guidance("q", 1).guidance(q, 0.9).exp().tolist() == pytest.approx([1, 0.5])


def test_each_level_is_steered_up_its_own_q():
    state, goal = torch.randn(2, 500, 2)
    plain, steered = guided(0.0), guided(100.0)
    for name, level in plain.levels().items():
        before, after = (level.q(state, goal, a.levels()[name].choose(state, goal)).mean() for a in (plain, steered))
        assert after > before + 0.01


@pytest.mark.parametrize(
    "parts",
    [
        {"head": GaussianHead},
        {"head": partial(DiffusionHead, scheduler="DDIMScheduler")},
        {"selector": FixedSelector},
        {"critic": ExpectileCritic},
    ],
)
def test_guidance_that_would_do_nothing_is_refused(parts):
    with pytest.raises(UsageError, match="Guiding the"):
        guided(**parts)
