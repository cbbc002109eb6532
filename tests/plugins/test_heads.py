import math
from functools import partial

import pytest
import torch

from helpers import offline_agent, transitions
from lit_hrl import Lesson, UsageError
from lit_hrl_plugins.heads.diffusion import DiffusionHead
from lit_hrl_plugins.heads.gaussian import GaussianHead
from lit_hrl_plugins.objectives.weighted_regression import WeightedRegression


def high_head(kind, **changes):
    return offline_agent(head=kind, **changes).high.head


def samples_after_weighting(kind):
    """Choices at -1 and 1 are equally common, and those at 1 weigh three times as much."""
    head, condition = high_head(kind, width=48), torch.zeros(256, 4)
    optimizer, steps = torch.optim.Adam(head.parameters()), 900
    choices = transitions(choice=[[-1.0, -1.0], [1.0, 1.0]] * 128)
    lesson = Lesson(head, None, condition, choices, lambda t: math.log(3) * (t.choice[:, 0] > 0))
    for step in range(steps):
        optimizer.param_groups[0]["lr"] = 1e-2 * (1 - step / steps)
        optimizer.zero_grad()
        WeightedRegression(temperature=1.0).losses(lesson)["loss"].backward()
        optimizer.step()
    return head.sample(torch.zeros(4000, 4), deterministic=True).detach()[:, 0]


@pytest.mark.parametrize(
    "options",
    [{"schedule": "vp", "prediction": "epsilon"}, {"scheduler": "DDIMScheduler"}, {"schedule": "linear"}],
    ids=["noise", "ddim", "linear"],
)
def test_diffusion_recovers_two_modes_in_the_proportion_of_their_weights(options):
    samples = samples_after_weighting(partial(DiffusionHead, steps=20, **options))
    assert ((samples.abs() - 1).abs() < 0.25).float().mean() > 0.95
    assert float((samples > 0).float().mean()) == pytest.approx(0.75, abs=0.05)


def test_a_gaussian_lands_between_two_modes():
    assert float(samples_after_weighting(GaussianHead)[0]) == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("scheduler", ["DDPMScheduler", "DDIMScheduler"])
@pytest.mark.parametrize(
    "options", [{}, {"schedule": "vp", "prediction": "epsilon"}, {"schedule": "linear", "steps": 20}], ids=str
)
def test_sampling_is_the_diffusers_loop(scheduler, options):
    head = high_head(partial(DiffusionHead, scheduler=scheduler, **options))
    torch.nn.init.normal_(head.denoiser.layers[-1].weight, std=0.3)
    condition, generator = torch.randn(7, 4), torch.Generator().manual_seed(1)
    noise = torch.stack([torch.randn(7, 2, generator=generator) for _ in range(head.steps)])

    x = torch.randn(7, 2, generator=generator.manual_seed(1))
    for timestep in head.scheduler.timesteps.tolist():
        x = head.scheduler.step(head.denoise(condition, x, timestep), timestep, x, generator=generator).prev_sample
    torch.testing.assert_close(head.sample(condition, noise), x, atol=1e-4, rtol=1e-4)


def test_diffusion_clips_actions_and_never_subgoals():
    agent = offline_agent(head=DiffusionHead)
    for level in agent.levels().values():
        level.head.denoiser.layers[-1].bias.data.fill_(7.0)
    assert agent.low.head.sample(torch.zeros(3, 4)).max() == 1
    assert agent.high.head.sample(torch.zeros(3, 4)).min() > 6


def test_hidis_schedule_is_the_published_one():
    betas = high_head(partial(DiffusionHead, schedule="vp")).scheduler.betas
    assert betas.tolist() == pytest.approx([0.196, 0.459, 0.636, 0.755, 0.835], abs=1e-3)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"schedule": "linear", "prediction": "epsilon"}, "ends at beta = 1"),
        ({"scheduler_args": {"beta_schedule": "linear"}}, "leaves 95% of the signal"),
        ({"scheduler": "Nothing"}, "no scheduler Nothing"),
        ({"scheduler": "EulerDiscreteScheduler"}, "Use DDPMScheduler"),
    ],
)
def test_a_schedule_that_cannot_work_is_refused(options, cause):
    with pytest.raises(UsageError, match=cause):
        high_head(partial(DiffusionHead, **options))
