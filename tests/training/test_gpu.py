"""The GPU path. These skip without a CUDA device."""

import numpy as np
import pytest
import torch

from helpers import SHORT_POINT, fit, numbered_episodes, offline_agent, results, sampler, transitions, weights
from lit_hrl import load_policy
from lit_hrl.training.clock import Clock
from lit_hrl.training.offline_losses import offline_losses
from lit_hrl.training.size import Size
from lit_hrl.training.update import Engine, Update

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
ON_GPU = ["--trainer.accelerator=gpu", "--model.compile=true"]


def engine(agent, compile, autocast=None):
    return Engine(agent, Size("test", 16, 2, 64, 1e-3, 0.05), torch.device("cuda"), autocast, None, compile, Clock())


def test_a_replayed_graph_follows_the_eager_update_and_its_rate():
    def train(compile):
        torch.manual_seed(0)
        agent, batch = offline_agent().cuda(), transitions(64)
        vars(batch).update({name: rows.cuda() for name, rows in vars(batch).items()})
        update = Update(lambda: agent.critic_losses("low", batch), engine(agent, compile))
        update.start()
        for step in range(80):
            update(1 - step / 80)
        return agent.state_dict(), update

    (replayed, update), (eager, _) = train(True), train(False)
    assert update.graph is not None
    torch.testing.assert_close(replayed, eager, atol=2e-3, rtol=0)


def test_replays_draw_new_batches_and_never_wait_for_the_host():
    agent = offline_agent()
    draw = sampler(agent, numbered_episodes([50] * 20)).cuda()
    update = Update(lambda: offline_losses(agent, draw(64)), engine(agent.cuda(), True, torch.bfloat16))
    update.start()
    for _ in range(5):
        update(0.0)
    assert update.graph is not None
    losses = []
    for _ in range(2):
        update.means()
        torch.cuda.set_sync_debug_mode("error")
        try:
            update(0.0)
        finally:
            torch.cuda.set_sync_debug_mode("default")
        losses.append(update.means()["high/loss"])
    assert losses[0] != pytest.approx(losses[1], rel=1e-5)  # the rate is zero, so only the batches differ


@pytest.mark.parametrize("precision", ["bf16-mixed", "16-mixed"])
def test_mixed_precision_trains_and_the_run_moves_to_a_cpu(precision, data, capsys):
    run = ["-c", "esd", "--data.source", data, *ON_GPU, f"--trainer.precision={precision}"]
    start = weights(fit("start", *run, "--model.compile=false", "--size.rate=1e-12", "--trainer.max_steps=2"))
    checkpoint = fit("run", *run, "--trainer.max_steps=80")
    assert "without compilation" not in capsys.readouterr().err
    for name in ("agent.high.head.denoiser.layers.1.weight", "agent.selector.q_network.network.layers.1.weight"):
        assert (weights(checkpoint)[name].cpu() - start[name].cpu()).abs().max() > 1e-3
    assert np.isfinite(load_policy(checkpoint).act([0, 0], [1, 1])).all()
    fit("run", "--ckpt_path", checkpoint, "--trainer.max_steps=90")
    assert results("run")["step"] == 90


@pytest.mark.parametrize("method", ["hidi", "higl"])
def test_online_methods_train_and_resume(method, capsys):
    options = ["--model.selector.fit_every=2"]
    if method == "higl":
        options = [
            f"--model.selector.{name}=100" for name in ("refit_every", "replan_every", "plan_after", "fit_steps")
        ]
    run = [*ON_GPU, "--trainer.precision=bf16-mixed"]
    checkpoint = fit("run", "-c", method, *SHORT_POINT, *run, *options, "--trainer.max_steps=200")
    fit("run", "--ckpt_path", checkpoint, *run, "--trainer.max_steps=400")
    assert "without compilation" not in capsys.readouterr().err
    assert results("run")["step"] == 400
