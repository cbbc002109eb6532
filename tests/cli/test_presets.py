"""Every preset, through the commands that users type."""

import numpy as np
import pytest
import torch

from helpers import METHODS, ONLINE_METHODS, SHORT_MAZE, SHORT_POINT, board, cli, fit, results, stored, weights
from lit_hrl import load_policy
from lit_hrl.config.presets import ROOT

TASKS = sorted(path.stem for path in (ROOT / "tasks").glob("*.yaml"))
REFITS = ["--model.selector.refit_every=40", "--model.selector.fit_steps=2"]
EARLY = {
    "hidi": ["--model.selector.fit_every=2"],
    "hrac": REFITS,
    "saga": REFITS,
    "higl": [*REFITS, "--model.selector.replan_every=40", "--model.selector.plan_after=40"],
}


def assert_reloads_and_repeats_its_score(checkpoint):
    cli("test", "--ckpt_path", checkpoint)
    for key in ("success", "per_task", "final_distance", "step", "method"):
        assert results("run/test-1")[key] == results("run")[key]
    policy = load_policy(checkpoint)
    loaded = {f"agent.{name}": value for name, value in policy.agent.state_dict().items() if torch.is_tensor(value)}
    torch.testing.assert_close(loaded, weights(checkpoint), rtol=0, atol=0, equal_nan=True)
    action = policy.act(np.zeros(policy.agent.spec.state_size), [1.0, 1.0])
    assert action.shape == (2,) and np.abs(action).max() <= 1


def assert_every_head_learned(checkpoint):
    biases = [value for name, value in weights(checkpoint).items() if ".head." in name and name.endswith("bias")]
    assert biases and all(bias.any() for bias in biases)  # they start at zero


@pytest.mark.parametrize("method", ["quickstart", "best", *(name for name in METHODS if name not in ONLINE_METHODS)])
def test_an_offline_preset_trains_saves_reloads_and_evaluates(method, data):
    checkpoint = fit("run", "-c", method, *SHORT_MAZE, "--data.source", data, "--trainer.max_steps=4")
    assert results("run")["episodes"] == 10 and method in results("run")["method"]
    assert_every_head_learned(checkpoint)
    assert_reloads_and_repeats_its_score(checkpoint)


@pytest.mark.parametrize("method", ONLINE_METHODS)
def test_an_online_preset_trains_saves_resumes_and_reloads(method):
    checkpoint = fit("run", "-c", method, *SHORT_POINT, *EARLY.get(method, []), "--trainer.max_steps=100")
    before = stored(checkpoint)["lit_hrl"]
    cli("fit", "--ckpt_path", checkpoint, "--trainer.max_steps=148")
    after = stored(checkpoint)["lit_hrl"]
    assert (after["step"], after["updates"]) == (148, {"low": 100, "high": 0 if method == "td3" else 10})
    assert len(after["experience"]["steps"]) == 148
    for replay in ("steps", "segments"):
        kept = before["experience"][replay]
        assert torch.equal(after["experience"][replay][: len(kept)], kept)
    assert_every_head_learned(checkpoint)
    assert_reloads_and_repeats_its_score(checkpoint)


def test_offline_tensorboard_and_results_hold_what_the_manual_lists(trained):
    assert set(board(trained.parents[1]).Tags()["scalars"]) >= {
        *(f"{level}/{name}" for level in ("low", "high") for name in ("loss", "advantage", "weight")),
        *("low_critic/value_loss", "validation/high/loss", "speed/steps_per_second", "success/mean", "success/task5"),
    }
    result = results(trained.parents[1])
    assert (result["step"], result["seed"], len(result["data"]["fingerprint"])) == (6, 0, 16)
    assert result["train_seconds"] > 0 and result["versions"]["torch"] == torch.__version__.partition("+")[0]
    assert result["protocol"]["episodes_per_task"] == 2 and len(result["per_task"]) == 5


@pytest.mark.parametrize("method", ["esd", "hiql", "gc-iql"])
def test_offline_tensorboard_explains_the_selector(method, data):
    fit("run", "-c", method, *SHORT_MAZE, "--data.source", data, "--trainer.max_steps=2", "--evaluation.pictures=true")
    events, pictures = board("run"), {"rollouts", "value_map", "value_against_distance", "subgoal_weights"}
    expected = pictures - {"subgoal_weights"} if method == "gc-iql" else pictures
    assert set(events.Tags()["images"]) == {f"explain/{name}" for name in expected}
    assert events.Scalars("final/success")[0].value == results("run")["success"]
    assert method.encode() in events.PluginTagToContent("hparams")["_hparams_/session_start_info"]


def test_online_tensorboard_holds_what_the_manual_lists():
    fit(
        "run",
        "-c",
        "hidi",
        *SHORT_POINT,
        "--trainer.max_steps=120",
        "--evaluation.every_steps=100",
        "--evaluation.pictures=true",
    )
    events = board("run")
    assert set(events.Tags()["scalars"]) >= {
        *("high/cloning_loss", "high/gradient_loss", "selector/gp_loss", "selector/gp_deviation", "selector/gp_pick"),
        *("online/subgoal_gap", "online/return"),
    }
    assert [event.step for event in events.Scalars("success/mean")] == [100, 120]
    assert set(events.Tags()["images"]) == {"online/subgoals", "explain/rollouts"}


def test_list_shows_every_preset_and_plugin(capsys):
    cli("list")
    assert {*METHODS, *TASKS, "scene-play", "laptop", "quickstart", "ElasticSelector,"} <= set(
        capsys.readouterr().out.split()
    )
