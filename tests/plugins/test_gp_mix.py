from functools import partial

import pytest
import torch

from helpers import moved_by, online_agent, transitions
from lit_hrl import Lesson
from lit_hrl_plugins.heads.diffusion import DiffusionHead
from lit_hrl_plugins.objectives.policy_gradient import PolicyGradient
from lit_hrl_plugins.selectors.gp_mix import GPMixSelector
from lit_hrl_plugins.selectors.sparse_gp import SparseGP

HIDI_HEAD = partial(DiffusionHead, schedule="vp", prediction="epsilon")


def gp_through(x, y, inducing):
    gp = SparseGP(1, y.shape[1], len(inducing), rate=0.05)
    gp.model.kernel.inducing_points.data = inducing.double()
    gp.model.rbf.base_kernel.lengthscale, gp.model.rbf.outputscale, gp.model.likelihood.noise = 0.8, 1.5, 0.1
    gp.condition(x.double(), y.double())
    return gp


def kernel(a, b):
    return 1.5 * torch.exp(-0.5 * ((a - b.T) / 0.8) ** 2)


X, Y = torch.tensor([[-1.0], [0.0], [1.5]]), torch.tensor([[0.5, 1.0], [-0.3, 0.0], [0.8, -1.0]])
ASKED = torch.linspace(-3, 3, 13)[:, None]


def test_with_the_data_as_inducing_states_the_gp_is_the_exact_one():
    mean, variance = gp_through(X, Y, X)(ASKED)
    gain = kernel(ASKED, X) @ torch.linalg.inv(kernel(X, X) + 0.1 * torch.eye(3))
    torch.testing.assert_close(mean, gain @ Y, atol=1e-4, rtol=0)
    torch.testing.assert_close(variance, 1.5 - (gain * kernel(ASKED, X)).sum(-1) + 0.1, atol=1e-4, rtol=0)


def test_with_fewer_inducing_states_the_gp_is_the_closed_form_of_its_projection():
    inducing = torch.tensor([[-0.5], [1.0]])
    mean, variance = gp_through(X, Y, inducing)(ASKED)

    def projected(a, b):
        return kernel(a, inducing) @ torch.linalg.inv(kernel(inducing, inducing)) @ kernel(inducing, b)

    gain = projected(ASKED, X) @ torch.linalg.inv(projected(X, X) + 0.1 * torch.eye(3))
    torch.testing.assert_close(mean, gain @ Y, atol=1e-4, rtol=0)
    torch.testing.assert_close(variance, 1.5 - (gain * projected(ASKED, X)).sum(-1) + 0.1, atol=1e-4, rtol=0)


def test_fitting_learns_the_function_and_is_less_sure_away_from_the_data():
    x = 4 * torch.rand(200, 1) - 2
    gp = SparseGP(1, 1, 8, rate=0.1)
    gp.fit(x, torch.sin(2 * x) + 0.05 * torch.randn(200, 1))
    before = gp.inducing.clone()
    gp.fit(x, torch.sin(2 * x) + 0.05 * torch.randn(200, 1), steps=80)
    assert not torch.allclose(gp.inducing, before, atol=0.05)
    torch.testing.assert_close(gp(x)[0], torch.sin(2 * x), atol=0.1, rtol=0)
    mean, variance = gp(torch.tensor([[0.0], [3.0], [4.0], [30.0]]))
    assert (variance.diff() > 0).all() and variance[-1] > 10 * variance[0]
    assert mean[-1].abs() < 1e-6


@pytest.mark.parametrize("epsilon", [0.0, 0.1, 0.6])
def test_the_share_of_gp_picks_is_epsilon(epsilon):
    agent = online_agent(partial(GPMixSelector, epsilon=epsilon), HIDI_HEAD)
    state = torch.randn(20_000, 2)
    agent.selector.gp.fit(state[:100], state[:100] / 4)
    subgoal, memory = agent.selector.select(state, state, agent.tools, {})
    picked = (subgoal == agent.selector.gp(state)[0]).all(-1)
    assert float(picked.float().mean()) == pytest.approx(epsilon, abs=0.01)
    assert torch.equal(picked, memory["gp_pick"])


def test_the_gp_loss_pulls_the_head_by_the_gps_certainty_and_leaves_the_gp():
    agent = online_agent(partial(GPMixSelector, prior_weight=0.1))
    agent.high.head.network.layers[-1].weight.data.zero_()
    agent.selector.gp.forward = lambda state: (torch.tensor([[0.3, 0.4]] * 2), torch.tensor([0.5, 0.25]))
    loss = agent.high_losses(transitions(2))["selector/gp_loss"]
    assert float(loss.detach()) == pytest.approx(0.1 * (0.25 / 1 + 0.25 / 0.5) / 2)
    assert all(name.startswith("high.head.") for name in moved_by(loss, agent))


def test_qs_gradient_reaches_the_denoiser_through_every_step_and_does_not_move_q():
    agent = online_agent(GPMixSelector, HIDI_HEAD)
    head, segments, outputs = agent.high.head, transitions(256), []
    head.denoiser.register_forward_hook(lambda module, inputs, output: outputs.append(output))
    lesson = Lesson(head, agent.high.critic, agent.encoder.pair(segments.state, segments.goal), segments, None)
    loss = PolicyGradient().losses(lesson)["gradient_loss"]
    assert len(outputs) == 5
    assert all(gradient.abs().sum() > 0 for gradient in torch.autograd.grad(loss, outputs, retain_graph=True))
    assert moved_by(loss, agent) == {f"high.head.{name}" for name, _ in head.named_parameters()}
