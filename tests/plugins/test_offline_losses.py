"""The ESD paper's equations, held to values computed by hand. V(s, g) is -|g - s| along the first column."""

import math
from functools import partial

import pytest
import torch
from torch import nn

from helpers import numbered_episodes, offline_agent, sampler, transitions
from lit_hrl.data.sampler import NEVER, Goals
from lit_hrl_plugins.critics.contrastive import ContrastiveCritic
from lit_hrl_plugins.critics.expectile import ExpectileCritic
from lit_hrl_plugins.critics.iql import IQLCritic
from lit_hrl_plugins.heads.diffusion import DiffusionHead
from lit_hrl_plugins.selectors.elastic import ElasticSelector
from lit_hrl_plugins.selectors.stochastic import StochasticSelector


class Formula(nn.Module):
    """Stands in for an ensemble: each member gives `function(...)` plus its own offset."""

    def __init__(self, function, *offsets):
        super().__init__()
        self.function, self.offsets = function, offsets

    def forward(self, *inputs, **_):
        return torch.stack([self.function(*inputs) + offset for offset in self.offsets])


def minus_distance(state_and_goal):
    return -(state_and_goal[..., 2] - state_and_goal[..., 0]).abs()


def with_known_values(agent):
    agent.low.critic.network = agent.low.critic.target = Formula(minus_distance, 0.0)
    if isinstance(agent.selector, ElasticSelector):
        agent.selector.q_network = Formula(lambda x: torch.full(x.shape[:-1], -4.0), 0.0)
    return agent


def along(*positions):
    return [[x, 0.0] for x in positions]


def segment(steps, goal_steps, goal):
    """From 0 along a line at one unit a step, through the sampler's own rewards."""
    batch = sampler(offline_agent(), numbered_episodes([10_000]))(1)
    batch.state, batch.ahead = torch.zeros(1, 2), lambda steps: torch.tensor(along(float(steps)))
    return batch.segments(torch.tensor([steps]), Goals(torch.tensor(along(goal)), torch.tensor([goal_steps])))


@pytest.mark.parametrize(
    ("goal_steps", "goal", "loss"),
    [
        (NEVER, 10.0, 0.3 * (-2.71 - 0.729 * 7 + 4) ** 2),  # χ is below Q = -4
        (3, 3.0, 0.7 * (-2.71 + 4) ** 2),  # the goal ends the segment
        (2, 2.0, 0.7 * (-1.9 + 4) ** 2),  # the goal is inside it: V(z, g) = -1 must not count
        (0, 0.0, 0.7 * 4**2),
    ],
)
def test_equation_14(goal_steps, goal, loss):
    agent = with_known_values(offline_agent(ElasticSelector))
    losses = agent.selector.losses(segment(3, goal_steps, goal), agent.tools)
    assert float(losses["q_loss"]) == pytest.approx(loss, rel=1e-5)


@pytest.mark.parametrize(
    ("goal_steps", "goal", "loss"),
    [(NEVER, 5.0, 0.7 * (-1 - 0.9 * 4 + 5) ** 2), (NEVER, -5.0, 0.3 * (-1 - 0.9 * 6 + 5) ** 2), (0, 0.0, 0.0)],
)
def test_equation_15(goal_steps, goal, loss):
    critic = with_known_values(offline_agent()).low.critic
    assert float(critic.losses(segment(1, goal_steps, goal))["value_loss"]) == pytest.approx(loss, rel=1e-5)


def test_the_target_networks_pick_the_expectiles_side_and_each_member_has_its_own_residual():
    critic = offline_agent().low.critic
    critic.target, critic.network = Formula(minus_distance, 0.0, -0.2), Formula(minus_distance, 1.0, 2.0)
    # Returns are -4.6 and -4.78, above the targets' mean of -5.1, though below the online values -4 and -3.
    loss = critic.losses(segment(1, NEVER, 5.0))["value_loss"]
    assert float(loss) == pytest.approx(0.7 * (0.6**2 + 1.78**2), rel=1e-5)


def denoising_error(agent, level, errors, monkeypatch):
    """Make each row's noise `sqrt(error / 2)` in both columns, and the network predict none of it."""
    monkeypatch.setattr(torch, "randn_like", lambda x: (torch.tensor(errors)[:, None] / 2).sqrt().expand_as(x))
    agent.levels()[level].head.denoise = lambda condition, x, timestep: torch.zeros_like(x)


NOISE_HEAD = partial(DiffusionHead, schedule="vp", prediction="epsilon")


def test_equation_22(monkeypatch):
    agent = with_known_values(offline_agent(ElasticSelector, NOISE_HEAD))
    denoising_error(agent, "high", [2.0, 8.0, 0.5], monkeypatch)
    # Q_h is -4 and V is -5, -3 and -20, so the advantages are 1, -1 and 16. The last weight is capped.
    loss = agent.high_losses(transitions(state=along(0, 0, 0), goal=along(5, 3, 20)))["high/loss"]
    assert float(loss) == pytest.approx((math.e * 2 + 8 / math.e + 100 * 0.5) / 3, rel=1e-5)


@pytest.mark.parametrize(("form", "advantages"), [("td", (0.2, -1.6)), ("gain", (1, -1))])
def test_equation_23(form, advantages, monkeypatch):
    agent = with_known_values(offline_agent(ElasticSelector, NOISE_HEAD, partial(ExpectileCritic, advantage=form)))
    denoising_error(agent, "low", [2.0, 8.0], monkeypatch)
    steps = transitions(state=along(0, 0), next_state=along(1, -1), goal=along(3, 3))
    loss = agent.low_losses(steps, steps.goal)["low/loss"]
    assert float(loss) == pytest.approx((math.exp(advantages[0]) * 2 + math.exp(advantages[1]) * 8) / 2, rel=1e-5)


def test_hiqls_high_advantage_is_the_gain_in_value():
    agent = with_known_values(offline_agent())
    segments = transitions(state=along(0, 0), next_state=along(3, -2), goal=along(10, 10))
    assert agent.selector.advantage(segments, agent.tools).tolist() == [3, -2]


def test_iql_follows_equations_2_and_3():
    critic = offline_agent(critic=IQLCritic).low.critic
    critic.v_network = Formula(minus_distance, 0.0)
    critic.q_network = critic.q_target = Formula(lambda x: torch.full(x.shape[:-1], -4.0), 0.0, 1.0)
    losses = critic.losses(segment(1, NEVER, 5.0))
    assert float(losses["value_loss"]) == pytest.approx(0.9 * 1**2)
    assert float(losses["q_loss"]) == pytest.approx(0.6**2 + 1.6**2, rel=1e-5)


def test_the_elastic_selector_pursues_the_candidate_that_q_ranks_best():
    agent = offline_agent(partial(ElasticSelector, candidates=200))
    agent.selector.q_target = Formula(lambda x: -(x[..., -2:] - torch.tensor([1.0, -1.0])).norm(dim=-1), 0.0)
    subgoal, _ = agent.selector.select(torch.zeros(5, 2), torch.zeros(5, 2), agent.tools, {})
    torch.testing.assert_close(subgoal, torch.tensor([[1.0, -1.0]] * 5), atol=0.4, rtol=0)


def test_for_stochastic_dynamics_the_high_level_has_a_value_of_its_own():
    agent = with_known_values(offline_agent(StochasticSelector))
    selector, segments = agent.selector, segment(3, NEVER, 10.0)
    selector.v_network = Formula(lambda x: 2 * minus_distance(x), 0.0)
    selector.q_target = Formula(lambda x: torch.full(x.shape[:-1], -4.0), 0.0, 1.0)
    losses = selector.losses(segments, agent.tools)
    assert float(losses["value_loss"]) == pytest.approx(0.7 * (-4 + 20) ** 2)
    assert float(losses["q_loss"]) == pytest.approx(0.3 * (-2.71 - 0.729 * 14 + 4) ** 2, rel=1e-5)
    assert float(selector.advantage(segments, agent.tools)) == pytest.approx(-4 + 20)


def test_the_contrastive_loss_takes_each_rows_own_goal_for_the_true_one():
    critic = offline_agent(critic=ContrastiveCritic, width=4).low.critic
    critic.phi = critic.psi = Formula(lambda x, frozen: x[..., :1], 0.0, 0.0)
    batch = transitions(state=along(2.0, -2.0), goal=along(1.0, 3.0))  # the logits are [[1, 3], [-1, -3]]
    expected = sum(math.log1p(math.exp(wrongness)) for wrongness in (-1, 3, -1, 3)) / 4
    assert float(critic.losses(batch)["contrastive_loss"]) == pytest.approx(expected)
    assert critic.q(batch.state, batch.goal, batch.choice).tolist() == [1, -3]
