"""Choosing several actions at once."""

import pytest
import torch

from helpers import SHORT_MAZE, SHORT_POINT, fit, make_spec, numbered_episodes
from lit_hrl import UsageError
from lit_hrl.agent import Agent
from lit_hrl.data.sampler import GoalMix, Sampler
from lit_hrl.level import LevelRecipe
from lit_hrl.training.offline_losses import offline_losses
from lit_hrl_plugins.encoders.plain import PlainEncoder
from lit_hrl_plugins.heads.gaussian import GaussianHead
from lit_hrl_plugins.objectives.cloning import Cloning
from lit_hrl_plugins.spaces.state import StateSpace


def chunked(**options):
    return Agent(make_spec(), PlainEncoder, StateSpace, None, None, LevelRecipe(GaussianHead, Cloning(), **options))


def test_a_chunk_holds_the_next_actions_and_none_from_past_the_episodes_end():
    episodes = numbered_episodes([4, 4])
    episodes.actions[:] = episodes.observations / 10
    batch = Sampler(episodes, chunked().scaler, GoalMix(), 0.9, chunk=3)(200)
    for (episode, step), chunk in zip(batch.state.tolist(), (10 * batch.action).round().tolist(), strict=True):
        assert chunk == [value for ahead in range(3) for value in (episode, min(step + ahead, 2))]


def test_a_chunk_is_taken_in_order_without_looking_and_each_episode_has_its_own_clock():
    agent = chunked(chunk=3)
    agent.low.head.sample = lambda seen, **_: seen[:, :1] + torch.tensor([0, 0, 0.01, 0, 0.02, 0])
    memory, taken = agent.memory(2), []
    for step in range(5):
        action, memory = agent.act(torch.full((2, 2), step / 10), torch.zeros(2, 2), memory)
        memory = agent.forget(memory, torch.tensor([False, step == 0]))
        taken.append((100 * action[:, 0]).round().tolist())
    assert taken == [[0, 0], [1, 10], [2, 11], [30, 12], [31, 40]]


def test_goal_noise_blurs_what_the_low_level_is_told():
    agent, told = chunked(goal_noise=0.5), []
    agent.low_losses = lambda transitions, aim: told.append(aim - transitions.goal) or {}
    offline_losses(agent, Sampler(numbered_episodes([9]), agent.scaler, GoalMix(), 0.9)(4000))
    assert float(told[0].std()) == pytest.approx(0.5, rel=0.05)


@pytest.mark.parametrize("words", [["-c", "hiro", *SHORT_POINT, "--model.low.chunk=2"], ["--model.high.chunk=2"]])
def test_only_an_offline_low_level_has_chunks(words, data):
    offline = [] if "hiro" in words else ["-c", "hiql", *SHORT_MAZE, "--data.source", data]
    with pytest.raises(UsageError, match="Only an offline low level"):
        fit("run", *offline, *words)
