from functools import partial

import numpy as np
import pytest
import torch

from helpers import moved_by, online_agent, transitions
from lit_hrl import Episodes
from lit_hrl_plugins.coverage import farthest_points
from lit_hrl_plugins.selectors.adjacency import AdjacencySelector
from lit_hrl_plugins.selectors.adversarial import AdversarialSelector
from lit_hrl_plugins.selectors.landmark import LandmarkSelector

U_PATH = [(x, 0) for x in range(8)] + [(8, y) for y in range(4)] + [(x, 4) for x in range(8, -1, -1)]


def walk_of_the_u():
    states = np.array(U_PATH, np.float32)
    return Episodes(states, np.zeros_like(states), np.array([len(states) - 1]))


def test_td3_regresses_both_critics_on_the_smaller_target_with_a_huber_loss():
    critic = online_agent().low.critic
    for network, values in ((critic.network, [-2.0, -6.0]), (critic.target.copy, [-1.0, -3.0])):
        network.layers[-1].weight.data.zero_()
        network.layers[-1].bias.data = torch.tensor(values).reshape(2, 1, 1)
    # The target is -1 + 0.5 * -3 = -2.5, so the errors are 0.5 and 3.5.
    loss = critic.losses(transitions(reward=[-1.0], discount=[0.5]))["q_loss"]
    assert float(loss.detach()) == pytest.approx(0.5 * 0.5**2 + (3.5 - 0.5))


def test_adjacency_is_learned_along_the_way_and_not_through_a_wall():
    agent = online_agent(partial(AdjacencySelector, fit_steps=300), horizon=2)
    assert agent.high_losses(transitions(8))["selector/adjacency_loss"] == 0  # nothing is known yet
    agent.selector.observe(walk_of_the_u(), agent.tools)
    along, across = agent.selector.distance(torch.zeros(2, 2), torch.tensor([[1.0, 0.0], [0.0, 4.0]]), frozen=True)
    assert along < 1.1 < across


def test_reach_is_the_share_of_the_horizon_that_counts_as_adjacent():
    cells, pairs = online_agent(partial(AdjacencySelector, reach=0.5), horizon=4).selector._adjacency(walk_of_the_u())
    assert cells[pairs[pairs < len(cells)]].tolist() == [[0, 0], [1, 0], [2, 0]]


def test_the_discriminator_and_the_head_each_have_their_own_loss():
    agent = online_agent(AdversarialSelector)
    losses = agent.high_losses(transitions(32))
    for name, owner in (("discriminator_loss", "selector.discriminator."), ("adversarial_loss", "high.head.")):
        moved = moved_by(losses[f"selector/{name}"], agent)
        assert moved and all(parameter.startswith(owner) for parameter in moved)


def test_without_its_adversarial_weight_saga_moves_the_head_as_hrac_does():
    def gradient(selector):
        agent = online_agent(selector)
        agent.load_state_dict(hrac, strict=False)
        total = sum(agent.high_losses(segments).values())
        return torch.cat([part.flatten() for part in torch.autograd.grad(total, list(agent.high.head.parameters()))])

    trained, segments = online_agent(partial(AdjacencySelector, fit_steps=50)), transitions(32)
    trained.selector.observe(walk_of_the_u(), trained.tools)
    trained.high.head.network.layers[-1].bias.data += 1  # far subgoals, which the penalty acts on
    assert trained.high_losses(segments)["selector/adjacency_loss"] > 0
    hrac = trained.state_dict()
    expected = gradient(AdjacencySelector)
    torch.testing.assert_close(gradient(partial(AdversarialSelector, adversarial_weight=0)), expected)
    assert not torch.allclose(gradient(partial(AdversarialSelector, adversarial_weight=1)), expected)


def test_farthest_points_spread_out():
    assert farthest_points(torch.tensor([[0.0], [0.1], [5.0], [10.0], [9.9]]), 3).tolist() == [0, 3, 2]


def test_landmarks_lead_around_a_wall():
    options = {"coverage": 21, "novelty": 0, "shift": 1.0, "longest_edge": 3.5, "arrived": 1.5, "plan_after": 0}
    agent = online_agent(partial(LandmarkSelector, **options))

    class KnownValues:
        def value(self, state, goal):
            return -(goal - state).norm(dim=-1)

        value_across = value

    agent.selector.observe(walk_of_the_u(), KnownValues())
    states = torch.tensor([[0.0, 0.0], [2.0, 4.0]])
    anchor = agent.selector.anchor(states, torch.tensor([[0.0, 4.0]] * 2), KnownValues())
    torch.testing.assert_close(anchor, torch.tensor([[1.0, 0.0], [1.0, 4.0]]))
