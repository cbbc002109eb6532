from functools import partial

import pytest
import torch

from helpers import moved_by, numbered_episodes, offline_agent, online_agent, sampler, transitions
from lit_hrl import UsageError
from lit_hrl.training.offline_losses import offline_losses
from lit_hrl_plugins.critics.contrastive import ContrastiveCritic
from lit_hrl_plugins.critics.metric import MetricCritic
from lit_hrl_plugins.critics.td3 import TD3Critic
from lit_hrl_plugins.heads.diffusion import DiffusionHead
from lit_hrl_plugins.planners.graph import GraphPlanner
from lit_hrl_plugins.selectors.elastic import ElasticSelector
from lit_hrl_plugins.spaces.code import CodeSpace
from lit_hrl_plugins.spaces.state import StateSpace


def owners(losses, agent):
    """For each loss with a gradient, the parts that it moves."""
    trained = {name: loss for name, loss in losses.items() if loss.requires_grad}
    return {name: {".".join(p.split(".")[:2]) for p in moved_by(loss, agent)} for name, loss in trained.items()}


def test_each_offline_loss_moves_only_its_own_parameters():
    agent = offline_agent(ElasticSelector, DiffusionHead, space=CodeSpace)
    assert owners(offline_losses(agent, sampler(agent, numbered_episodes([9] * 5))(32)), agent) == {
        "low_critic/value_loss": {"low.critic", "space.network"},
        "selector/q_loss": {"selector.q_network"},
        "low/loss": {"low.head"},
        "high/loss": {"high.head"},
    }


def test_each_online_loss_moves_only_its_own_parameters():
    agent, t = online_agent(), transitions(32)
    losses = agent.critic_losses("low", t) | agent.critic_losses("high", t)
    assert owners(losses | agent.low_losses(t, t.goal) | agent.high_losses(t), agent) == {
        "low_critic/q_loss": {"low.critic"},
        "high_critic/q_loss": {"high.critic"},
        "low/gradient_loss": {"low.head"},
        "high/gradient_loss": {"high.head"},
    }


def test_online_a_subgoal_stays_in_place_for_the_horizon_and_each_episode_has_its_own_clock():
    agent = online_agent(head=partial(DiffusionHead, scheduler="DDIMScheduler"), horizon=3)
    memory, aimed = agent.memory(2), []
    for step in range(5):
        if step == 1:
            memory = agent.forget(memory, torch.tensor([False, True]))
        state = torch.randn(2, 2)
        _, memory = agent.act(state, torch.zeros(2, 2), memory)
        aimed.append(agent.space.decode(state, memory["subgoal"]))
    moved = torch.stack(aimed).diff(dim=0).norm(dim=-1) > 1e-4
    assert moved.T.tolist() == [[False, False, True, False], [True, False, False, True]]


def test_exploring_scales_the_noise_on_subgoals_and_not_on_actions():
    agent, zeros = online_agent(), torch.zeros(4000, 2)
    agent.high.exploration, agent.low.exploration = 0.02, 0.1
    action, memory = agent.act(zeros, zeros, agent.memory(4000), explore=5)
    assert float(memory["subgoal"].std(0).mean()) == pytest.approx(0.1, rel=0.05)
    assert float((action - agent.low.choose(zeros, memory["subgoal"]).detach()).std()) == pytest.approx(0.1, rel=0.05)


def test_online_values_across_states_and_goals_are_those_of_each_pair():
    tools, states, goals = online_agent().tools, torch.randn(3, 2), torch.randn(4, 2)
    one_by_one = torch.stack([tools.value(state.expand(4, -1), goals) for state in states])
    torch.testing.assert_close(tools.value_across(states[:, None], goals), one_by_one)


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: online_agent(ElasticSelector), "ElasticSelector cannot train online"),
        (lambda: offline_agent(critic=TD3Critic), "TD3Critic cannot train offline"),
        (lambda: offline_agent(critic=None), "WeightedRegression needs a critic"),
        (lambda: offline_agent(critic=MetricCritic, space=CodeSpace), "code untrained"),
        (lambda: offline_agent(critic=ContrastiveCritic, planner=GraphPlanner), "gives none"),
        (lambda: offline_agent(selector=None), "go together"),
    ],
)
def test_a_pairing_that_cannot_work_is_refused_with_the_reason(build, cause):
    with pytest.raises(UsageError, match=cause):
        build()


def test_a_blind_low_level_acts_alike_wherever_it_is():
    agent = offline_agent(space=partial(StateSpace, blind=True), state_size=3)
    states, subgoal = torch.tensor([[0.0, 0, 1], [5, -3, 1], [0, 0, 2]]), torch.ones(3, 2)
    here, there, other_body = agent.low.choose(states, subgoal)
    assert torch.equal(here, there) and not torch.equal(here, other_body)
