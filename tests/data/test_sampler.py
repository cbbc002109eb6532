import numpy as np
import pytest
import torch

from helpers import numbered_episodes, offline_agent, sampler
from lit_hrl.data.sampler import NEVER, Goals
from lit_hrl.training.offline_losses import offline_losses
from lit_hrl_plugins.selectors.elastic import ElasticSelector
from lit_hrl_plugins.selectors.fixed import FixedSelector
from lit_hrl_plugins.selectors.gp_mix import GPMixSelector
from lit_hrl_plugins.selectors.por import PORSelector


class Overreaching(FixedSelector):
    def steps(self, batch):
        return torch.randint_like(batch.remaining, -5, 1000)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("selector", [FixedSelector, PORSelector, ElasticSelector, GPMixSelector, Overreaching])
def test_no_subgoal_crosses_an_episodes_end_or_passes_its_goal(selector, seed, monkeypatch):
    lengths = [2, *np.random.default_rng(seed).integers(1, 15, 20)]
    agent = offline_agent(selector, horizon=6)
    seen = {}
    monkeypatch.setattr(agent, "high_losses", lambda segments: seen.update(high=segments) or {})
    monkeypatch.setattr(agent, "low_losses", lambda steps, _: seen.update(low=steps) or {})
    monkeypatch.setattr(agent, "critic_losses", lambda name, t: seen.update({f"{name} critic": t}) or {})
    batch = sampler(agent, numbered_episodes(lengths), policy_random=0.3)(2000)
    offline_losses(agent, batch)

    episode, step = batch.state.T
    for target in (*(t.next_state for t in seen.values()), seen["low"].goal):
        assert (target[:, 0] == episode).all()
        assert (target[:, 1] > step).all()
    goal, subgoal = seen["high"].goal, seen["high"].next_state
    ahead = (goal[:, 0] == episode) & (goal[:, 1] > step)
    assert ahead.any() and (subgoal[ahead, 1] <= goal[ahead, 1]).all()


def test_every_transition_is_equally_likely_and_last_rows_never_start_one():
    batch = sampler(offline_agent(), numbered_episodes([2, 1, 4]))(8000)
    states, counts = batch.state.unique(dim=0, return_counts=True)
    assert states.tolist() == [[0, 0], [2, 0], [2, 1], [2, 2]]
    assert (counts / 8000).tolist() == pytest.approx([0.25] * 4, abs=0.02)


def test_value_goals_are_current_later_or_random_in_the_published_shares():
    batch = sampler(offline_agent(), numbered_episodes([400] * 200))(20_000)
    steps = batch.value_goal.steps
    later = (steps > 0) & (steps < NEVER)
    shares = [float(kind.float().mean()) for kind in (steps == 0, later, steps == NEVER)]
    assert shares == pytest.approx([0.2, 0.5, 0.3], abs=0.015)
    assert float(steps[later & (batch.remaining > 100)].float().median()) == 7  # geometric at 0.9
    assert (batch.value_goal.state[later, 1] - batch.state[later, 1] == steps[later]).all()


@pytest.mark.parametrize(
    ("goal_steps", "reward", "discount"),
    [(NEVER, -2.71, 0.729), (4, -2.71, 0.729), (3, -2.71, 0.729), (2, -1.9, 0), (1, -1, 0), (0, 0, 0)],
)
def test_a_segments_rewards_and_bootstrap_stop_at_a_goal_inside_it(goal_steps, reward, discount):
    batch = sampler(offline_agent(), numbered_episodes([10_000]))(1)
    segment = batch.segments(torch.tensor([3]), Goals(batch.state, torch.tensor([goal_steps])))
    assert (float(segment.reward), float(segment.discount)) == pytest.approx((reward, discount), abs=1e-5)
