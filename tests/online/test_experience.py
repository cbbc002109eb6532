import numpy as np
import pytest
import torch

from helpers import online_agent
from lit_hrl.online.experience import Experience
from lit_hrl.online.relabel import relabel
from lit_hrl.online.replay import Replay
from lit_hrl.tasks.goal_env import probe
from lit_hrl.tasks.task import Task
from lit_hrl.training.online import low_transitions, task_transitions


def gathered(steps, envs=1, **env_args):
    """Experience on the line, whose episodes time out after five steps. A subgoal lasts three."""
    task = Task(env="tests/Line-v0", env_args=env_args)
    agent = online_agent(action_size=1, goal_columns=(0,))
    experience = Experience(agent, task, probe(task)[0], envs, capacity=100)
    experience.start(seed=0)
    for _ in range(steps):
        experience.step(random=False)
    return agent, experience


def test_a_time_out_bootstraps_and_the_last_transition_holds_the_true_final_observation():
    agent, experience = gathered(7)
    steps = low_transitions(agent, experience.steps.newest(), 1.0)
    assert steps.state[:, 0].tolist() == [0, 1, 2, 3, 4, 0, 1]
    assert steps.next_state[:, 0].tolist() == [1, 2, 3, 4, 5, 1, 2]
    assert steps.discount.tolist() == pytest.approx([0.9] * 7)

    rows = experience.segments.newest()
    segments = task_transitions(rows, rows["subgoal"], 0.1, 0.9)
    assert (segments.state[:, 0].tolist(), segments.next_state[:, 0].tolist()) == ([0, 3], [3, 5])
    assert segments.reward.tolist() == pytest.approx([-0.6, -0.9])
    assert segments.discount.tolist() == pytest.approx([0.9, 0.9])
    assert rows["length"].tolist() == [3, 2]


def test_a_termination_does_not_bootstrap():
    agent, experience = gathered(5, terminate_at=4.0)
    assert (low_transitions(agent, experience.steps.newest(), 1.0).discount == 0).tolist() == [0, 0, 0, 1, 0]
    assert experience.segments.newest()["terminal"].tolist() == [0, 1]


def test_the_low_level_is_paid_for_nearing_a_subgoal_that_stays_in_place():
    agent, experience = gathered(3)
    steps = low_transitions(agent, experience.steps.newest(), 1.0)
    aim = 10 * float(steps.goal[0])
    assert steps.reward.tolist() == pytest.approx([-abs(aim - x) for x in (1, 2, 3)], abs=1e-5)
    torch.testing.assert_close(steps.next_goal[:2], steps.goal[1:])


def test_the_replay_is_untangled_into_episodes():
    episodes = gathered(7, envs=2)[1].episodes()
    assert episodes.observations[:, 0].tolist() == [0, 1, 2, 3, 4, 5] * 2 + [0, 1, 2] * 2
    assert episodes.ends.tolist() == [5, 11, 14, 17]


def test_a_full_replay_forgets_the_oldest_and_samples_only_what_it_holds():
    replay = Replay(5, {"x": ()}, torch.device("cpu"))
    replay.add(x=np.arange(1.0, 4.0))
    assert replay.sample(200)["x"].unique().tolist() == [1, 2, 3]
    replay.add(x=np.arange(4.0, 8.0))
    assert replay.newest()["x"].tolist() == replay.sample(200)["x"].unique().tolist() == [3, 4, 5, 6, 7]


@pytest.mark.parametrize("made_by", ["stored", "reached", "neither"])
def test_relabelling_picks_the_subgoal_that_made_the_actions(made_by):
    agent = online_agent()
    agent.low.head.sample = lambda condition, **_: condition[..., -2:] / 10  # it heads straight for its subgoal
    states = torch.randn(50, 4, 2).cumsum(1) / 2
    stored, reached = torch.rand(50, 2) - 0.5, (states[:, -1] - states[:, 0]) / 10
    true = {"stored": stored, "reached": reached, "neither": reached + 0.3}[made_by]
    actions = true[:, None] + (states[:, :1] - states[:, :3]) / 10
    actions[:, 2] = 99  # beyond the segment's length
    rows = {"state": states[:, 0], "next_state": states[:, -1], "states": states[:, :3], "actions": actions}
    draws, tolerance = (2000, 0.1) if made_by == "neither" else (10, 1e-6)
    chosen = relabel(agent, rows | {"subgoal": stored, "length": torch.full((50,), 2)}, draws)
    torch.testing.assert_close(chosen, true, atol=tolerance, rtol=0)
