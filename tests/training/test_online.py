from pathlib import Path

import gymnasium
import pytest

from helpers import SHORT_POINT, cli, fit, results, stored
from lit_hrl import UsageError, load_policy
from lit_hrl.agent import Agent


@pytest.mark.parametrize("envs", [1, 4, 24])
def test_the_number_of_updates_does_not_depend_on_the_number_of_environments(envs):
    words = ["--size.updates_per_step=0.25", "--size.updates_per_subgoal=0.5", "--trainer.max_steps=240"]
    checkpoint = stored(fit("run", "-c", "hiro", *SHORT_POINT, *words, f"--size.envs={envs}"))
    assert [int(optimizer["state"][0]["step"]) for optimizer in checkpoint["optimizer_states"]] == [48, 9]


def test_a_users_environment_trains_by_its_id_and_its_policy_takes_its_dicts():
    Path("line.yaml").write_text("task: {env: tests/Line-v0, horizon: 2}")
    checkpoint = fit("run", "-c", "hidi", "-c", "line.yaml", "--size.warmup=32", "--trainer.max_steps=96")
    assert (results("run")["task"], results("run")["success"]) == ("tests/Line-v0", 1)  # reached, though left again
    env = gymnasium.make("tests/Line-v0")
    assert env.action_space.contains(load_policy(checkpoint).act(env.reset()[0]))


def test_a_short_runs_extra_noise_on_subgoals_falls_away_over_the_third_quarter(monkeypatch):
    used, act = [], Agent.act

    def watched(self, observation, goal, memory, explore=None):
        used.append(explore)
        return act(self, observation, goal, memory, explore)

    monkeypatch.setattr(Agent, "act", watched)
    fit("run", "-c", "hiro", *SHORT_POINT, "--size.exploration=5", "--trainer.max_steps=160")
    assert [factor for factor in used if factor is not None][::5] == pytest.approx([5] * 5 + [3, 1, 1])


def test_a_stored_environment_imports_its_module_only_if_the_user_names_it_again():
    Path("line.yaml").write_text("task: {env: 'helpers:tests/Line-v0', horizon: 2}")
    checkpoint = fit("run", "-c", "td3", "-c", "line.yaml", "--trainer.max_steps=16")
    with pytest.raises(UsageError, match="--plugin helpers"):
        cli("fit", "--ckpt_path", checkpoint, "--trainer.max_steps=32")
    cli("fit", "--ckpt_path", checkpoint, "-c", "line.yaml", "--trainer.max_steps=32")
    assert results("run")["step"] == 32


def test_an_environment_with_gyms_four_values_is_refused(monkeypatch):
    monkeypatch.setattr("helpers.Line.step", lambda self, action: (self._observation(), 0.0, False, {}))
    with pytest.raises(UsageError, match="five values"):
        fit("run", "-c", "td3", "--task.env=tests/Line-v0")
