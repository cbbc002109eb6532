"""Signals, resuming, divergence and time limits."""

import signal
import time
from pathlib import Path

import pytest
import torch

from helpers import SHORT_MAZE, TINY, assert_same_weights, cli, fit, launch, results, stored, walk, weights
from lit_hrl import UsageError
from lit_hrl.training.offline import Offline


def at_step(step, action, monkeypatch):
    advance = Offline.advance

    def interrupted(self):
        if self.steps_done == step:
            monkeypatch.setattr(Offline, "advance", advance)
            action(self)
        advance(self)

    monkeypatch.setattr(Offline, "advance", interrupted)


def crash(_):
    raise MemoryError


@pytest.mark.parametrize(("number", "status"), [(signal.SIGTERM, 143), (signal.SIGINT, 130)])
def test_a_signal_saves_and_the_resumed_run_is_the_uninterrupted_one(number, status, data):
    run = ["-c", "quickstart", "--data.source", data, "--task.dataset=null", "--size.decay=0"]
    process = launch("fit", *run, *TINY, "--trainer.default_root_dir=run", "--trainer.max_steps=1000000")
    checkpoint = Path("run/checkpoints/last.ckpt")
    while not checkpoint.exists() and process.poll() is None:
        time.sleep(0.05)
    time.sleep(0.5)
    process.send_signal(number)
    _, errors = process.communicate()
    step = stored(checkpoint)["lit_hrl"]["step"]
    assert process.returncode == status
    assert f"Stopped at step {step}" in errors and "Traceback" not in errors

    budget = f"--trainer.max_steps={step + 25}"
    cli("fit", "--ckpt_path", checkpoint, budget)
    assert_same_weights(checkpoint, fit("whole", *run, budget))


def test_a_run_killed_while_it_saves_ends_with_the_uninterrupted_weights(data):
    run = ["-c", "hiql", "--data.source", data, "--trainer.max_steps=2000"]
    checkpoint, saving = Path("run/checkpoints/last.ckpt"), ["--checkpoint.every_minutes=0"]

    def saved_at():
        return checkpoint.exists() and checkpoint.stat().st_mtime_ns

    for words in ([*run, *TINY, "--trainer.default_root_dir=run"], ["--ckpt_path", checkpoint]):
        before = saved_at()
        process = launch("fit", *words, *saving)
        while saved_at() == before or not checkpoint.with_name(".last.ckpt.partial").exists():
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.001)
        process.kill()
        process.communicate()
    step = stored(checkpoint)["lit_hrl"]["step"]
    budget = f"--trainer.max_steps={step + 25}"
    cli("fit", "--ckpt_path", checkpoint, budget, "--checkpoint.every_minutes=2")
    assert_same_weights(checkpoint, fit("whole", *run, budget))


def test_resuming_cannot_rename_or_change_the_method(trained):
    for change in ("--model.name=other", "--model.high.objective.temperature=0.1"):
        with pytest.raises(UsageError, match="cannot become"):
            cli("fit", "--ckpt_path", trained, change)


@pytest.mark.parametrize(("method", "step"), [("esd", 25), ("esd", 45), ("gp-mix", 45), ("quickstart", 45)])
def test_a_crashed_run_continues_bit_for_bit_across_stages_decay_and_evaluations(method, step, data, monkeypatch):
    run = ["-c", method, "-c", "laptop", *SHORT_MAZE, "--data.source", data, "--trainer.max_steps=70"]
    whole = fit("whole", *run, "--evaluation.every_steps=null")
    at_step(step, crash, monkeypatch)
    with pytest.raises(MemoryError):
        fit(
            "run", *run, "--checkpoint.every_steps=20", "--evaluation.every_steps=20", "--evaluation.interim_episodes=1"
        )
    assert stored("run/checkpoints/last.ckpt")["lit_hrl"]["step"] == step - 5
    cli("fit", "--ckpt_path=run/checkpoints/last.ckpt")
    assert_same_weights("run/checkpoints/last.ckpt", whole)
    assert results("run")["final_distance"] == results("whole")["final_distance"]


def test_checkpoints_are_written_by_the_clock(data, monkeypatch):
    at_step(45, crash, monkeypatch)
    with pytest.raises(MemoryError):
        fit("run", "-c", "gcbc", "--data.source", data, "--checkpoint.every_minutes=0")
    assert stored("run/checkpoints/last.ckpt")["lit_hrl"]["step"] == 40


def test_a_nan_stops_the_run_and_leaves_the_last_good_checkpoint(data, monkeypatch):
    at_step(30, lambda learner: learner.agent.scaler.mean.fill_(torch.nan), monkeypatch)
    with pytest.raises(UsageError, match="low/loss became NaN"):
        fit("run", "-c", "gcbc", "--data.source", data, "--checkpoint.every_steps=20")
    assert stored("run/checkpoints/last.ckpt")["lit_hrl"]["step"] == 20
    assert all(value.isfinite().all() for value in weights("run/checkpoints/last.ckpt").values())
    assert not Path("run/results.json").exists()


def test_a_failed_save_leaves_the_previous_checkpoint_whole(data, monkeypatch):
    checkpoint = fit("run", "-c", "gcbc", "--data.source", data, "--trainer.max_steps=2")
    before = checkpoint.read_bytes()

    def fill_the_disk(_, file):
        file.write(b"half")
        raise OSError("No space left on device")

    monkeypatch.setattr(torch, "save", fill_the_disk)
    with pytest.raises(UsageError, match="No space"):
        cli("fit", "--ckpt_path", checkpoint, "--trainer.max_steps=4")
    assert checkpoint.read_bytes() == before and list(checkpoint.parent.iterdir()) == [checkpoint]


def test_a_run_does_not_resume_on_other_data():
    checkpoint = fit("run", "-c", "gcbc", "--data.source", walk(Path("log.npz")), "--trainer.max_steps=2")
    walk(Path("log.npz"), seed=1)
    with pytest.raises(UsageError, match="not what this run was trained on"):
        cli("fit", "--ckpt_path", checkpoint, "--trainer.max_steps=4")


def test_a_time_limit_passes_through_both_stages_and_ends_with_a_score(data):
    checkpoint = fit("run", "-c", "esd", *SHORT_MAZE, "--data.source", data, "--trainer.max_time=00:00:00:04")
    assert 0 < results("run")["step"] == stored(checkpoint)["lit_hrl"]["step"] < 1_000_000
    assert weights(checkpoint)["agent.high.head.denoiser.layers.0.bias"].any()
    assert results("run")["episodes"] == 10


def test_the_value_stage_trains_no_policy_and_the_policy_stage_no_value(data, monkeypatch):
    halfway = {}
    at_step(5, lambda learner: halfway.update({k: v.clone() for k, v in learner.state_dict().items()}), monkeypatch)
    final = weights(fit("run", "-c", "esd", "--data.source", data, "--trainer.max_steps=10"))
    for name in (name for name in final if name.endswith("bias")):
        is_policy = ".head." in name
        assert (bool(halfway[name].any()), torch.equal(halfway[name], final[name])) == (not is_policy, not is_policy)


def test_a_checkpoint_from_before_an_option_existed_resumes(data):
    checkpoint = fit("run", "-c", "esd", *SHORT_MAZE, "--data.source", data, "--trainer.max_steps=4")
    content = stored(checkpoint)
    model = content["lit_hrl"]["config"]["model"]
    del model["goal"], model["goals"]["balance"], model["space"]["blind"], model["low"]["chunk"], model["high"]["chunk"]
    torch.save(content, checkpoint)
    with pytest.raises(UsageError, match="goal_noise"):
        cli("fit", "--ckpt_path", checkpoint, "--trainer.max_steps=6", "--model.low.goal_noise=1")
    cli("fit", "--ckpt_path", checkpoint, "--trainer.max_steps=6")
    assert results("run")["step"] == 6
