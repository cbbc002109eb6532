import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

from helpers import fit, results
from lit_hrl import UsageError, load_policy


def test_a_log_with_no_task_gives_a_policy_in_its_own_units_that_needs_no_data_or_simulator():
    states = np.random.default_rng(0).uniform(1000, 1010, (2000, 1))
    actions = np.hstack([20 * (states - 1005), np.full_like(states, 7.0)])
    np.savez("log.npz", observations=states, actions=actions, terminals=np.arange(2000) % 100 == 99)
    checkpoint = fit("run", "-c", "gcbc", "-c", "laptop", "--data.source=log.npz", "--trainer.max_steps=500")
    assert results("run")["success"] is None
    shutil.move(checkpoint, "policy.ckpt")
    Path("log.npz").unlink()

    policy = load_policy("policy.ckpt")
    np.testing.assert_allclose(policy.act([[1002], [1009]], [1005]), [[-60, 7], [80, 7]], atol=5)
    policy.reset()
    assert policy.act([1e6], [1005]).shape == (2,) and abs(policy.act([1e6], [1005])[0]) <= 100
    script = "import sys, lit_hrl; lit_hrl.load_policy('policy.ckpt'); print({'mujoco', 'ogbench'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_a_preset_applies_on_top_of_the_stored_settings(trained):
    Path("ddpm.yaml").write_text("model: {low: {head: {scheduler: DDPMScheduler}}}")
    schedulers = [load_policy(trained, *presets).agent.low.head.scheduler for presets in ([], ["ddpm.yaml"])]
    assert [type(scheduler).__name__ for scheduler in schedulers] == ["DDIMScheduler", "DDPMScheduler"]


def test_acting_repeats_from_torchs_seed(trained):
    def act(seed):
        torch.manual_seed(seed)
        return load_policy(trained).act([0, 0], [1, 1]).tolist()

    assert act(1) == act(1) != act(2)


@pytest.mark.parametrize(
    ("observation", "goal", "cause"),
    [([0, 0, 0], [0, 0], "observation must be"), ([0, np.nan], [0, 0], "NaN"), ([0, 0], None, "goal must be")],
)
def test_a_bad_observation_is_refused(observation, goal, cause, trained):
    with pytest.raises(UsageError, match=cause):
        load_policy(trained).act(observation, goal)
