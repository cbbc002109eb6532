"""The metric value, on a maze small enough to know its distances."""

import numpy as np
import pytest
import torch

from helpers import offline_agent, sampler
from lit_hrl import Episodes
from lit_hrl_plugins.critics.metric import MetricCritic


def test_it_learns_the_steps_round_a_bend_and_takes_a_teleport_for_no_way():
    way = [(x, 0) for x in range(10)] + [(10, y) for y in range(4)] + [(x, 4) for x in range(10, -1, -1)]
    states = np.float32([*way, *way, *way, *((x, 12) for x in range(8))]) / 5
    ends = np.array([len(way) - 1, 2 * len(way) - 1, len(states) - 1])
    torch.manual_seed(0)
    agent = offline_agent(critic=MetricCritic, width=32, horizon=5, discount=0.999)
    critic, draw = agent.low.critic, sampler(agent, Episodes(states, np.zeros_like(states), ends))
    optimizer = torch.optim.Adam(critic.parameters(), 3e-3)
    for _ in range(500):
        batch = draw(128)
        optimizer.zero_grad()
        sum(critic.losses(batch.segments(critic.steps(batch), batch.goal)).values()).backward()
        optimizer.step()
    start, middle, end, beyond = torch.from_numpy(states[[0, 5, len(way) - 1, -8]])
    steps = -critic.value(torch.stack([start, start, start, end]), torch.stack([start, middle, end, beyond])).detach()
    assert steps[:3].tolist() == pytest.approx([0, 5, 24], rel=0.25, abs=0.01)  # in a straight line, the last is 4
    assert steps[3] > 10


def test_values_across_states_and_goals_are_those_of_each_pair():
    critic, states, goals = offline_agent(critic=MetricCritic).low.critic, torch.randn(3, 2), torch.randn(4, 2)
    one_by_one = torch.stack([critic.value(state, goal) for state in states for goal in goals]).view(3, 4)
    torch.testing.assert_close(critic.value_across(states[:, None], goals), one_by_one, atol=1e-4, rtol=1e-4)
