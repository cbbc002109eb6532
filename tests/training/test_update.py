"""The compiled update. Few tests compile for real, since each takes many seconds."""

import copy
import os
from functools import partial

import pytest
import torch

from helpers import (
    METHODS,
    ONLINE_METHODS,
    SHORT_POINT,
    TINY,
    fit,
    launch,
    offline_agent,
    results,
    stored,
    transitions,
    weights,
)
from lit_hrl.training.clock import Clock
from lit_hrl.training.size import Size
from lit_hrl.training.update import Engine, Update
from lit_hrl_plugins.selectors.fixed import FixedSelector


def make_update(agent, losses, compile=False, autocast=None):
    size = Size("test", 16, 2, 16, rate=1e-3, critic_rate=1e-2, target_rate=0.25)
    update = Update(losses, Engine(agent, size, torch.device("cpu"), autocast, None, compile, Clock()))
    update.start()
    return update


@pytest.fixture
def graphs(monkeypatch):
    """Trace as usual, but run each graph as it is, and keep it."""
    traced = []
    monkeypatch.setattr(torch._inductor, "compile", lambda graph, *_: traced.append(graph) or graph)
    torch.compiler.reset()
    return traced


def test_an_update_is_torchs_adam_at_each_groups_rate_followed_by_the_targets():
    agent, batch = offline_agent(), transitions(16)
    twin = copy.deepcopy(agent)

    def losses(agent):
        return agent.critic_losses("low", batch) | agent.low_losses(batch, batch.goal)

    update = make_update(agent, partial(losses, agent))
    critic = twin.low.critic
    adam = torch.optim.Adam([{"params": twin.low.head.parameters()}, {"params": critic.network.parameters()}])
    for factor in (1.0, 0.5, 0.25):
        update(factor)
        adam.param_groups[0]["lr"], adam.param_groups[1]["lr"] = 1e-3 * factor, 1e-2 * factor
        adam.zero_grad()
        sum(losses(twin).values()).backward()
        adam.step()
        for slow, fast in zip(critic.target.parameters(), critic.network.parameters(), strict=True):
            slow.copy_(0.75 * slow + 0.25 * fast.detach())
    torch.testing.assert_close(agent.state_dict(), twin.state_dict())


def test_two_updates_both_train_a_parameter_that_they_share():
    agent = offline_agent()
    bias = agent.low.head.mean.layers[-1].bias
    engine = Engine(agent, Size("test", 16, 2, 16, 0.1, 0.25), torch.device("cpu"), None, None, False, Clock())
    updates = [Update(lambda: {"loss": bias.sum()}, engine) for _ in range(2)]
    for update in updates:
        update.start()
    for update in updates * 3:
        update()
    assert bias.flatten().tolist() == pytest.approx([-0.6, -0.6])  # Adam moves by its rate along a constant gradient


@pytest.mark.parametrize("regime", ["offline", "online"])
def test_compiled_and_eager_runs_agree(regime, data, capsys):
    if regime == "offline":
        run = ["-c", "quickstart", "--task.dataset=null", "--data.source", data, "--trainer.max_steps=8"]
    else:
        run = ["-c", "hidi", *SHORT_POINT, "--model.relabel_draws=1", "--task.horizon=2", "--trainer.max_steps=64"]
    run += ["--size.depth=2", "--size.rate=1e-3"]
    with torch._inductor.config.patch(fallback_random=True):  # draw the numbers that eager code draws
        compiled = weights(fit("compiled", *run, "--model.compile=true"))
    assert "without compilation" not in capsys.readouterr().err
    torch.testing.assert_close(compiled, weights(fit("eager", *run)), atol=1e-4, rtol=0, equal_nan=True)


@pytest.mark.parametrize("method", METHODS)
def test_every_update_is_one_graph_that_is_traced_once_and_reads_nothing_back(method, data, graphs, capsys):
    if method in ONLINE_METHODS:
        run = [*SHORT_POINT, "--model.relabel_draws=0", "--task.horizon=2", "--trainer.max_steps=120"]
    else:
        run = ["--data.source", data, "--trainer.max_steps=70"]
    checkpoint = fit("run", "-c", method, *run, "--model.compile=true", "--trainer.precision=bf16-mixed")
    assert "without compilation" not in capsys.readouterr().err
    assert len(graphs) == len(stored(checkpoint)["optimizer_states"])
    calls = {str(node.target) for graph in graphs for node in graph.graph.nodes}
    assert "clamp" in calls and not calls & {"item", "tolist", "cpu", "numpy", "nonzero"}


def test_the_update_keeps_to_the_chosen_precision(data):
    run = ["-c", "hiql", "--data.source", data, "--trainer.max_steps=5"]
    full, mixed = weights(fit("full", *run)), weights(fit("mixed", *run, "--trainer.precision=bf16-mixed"))
    name = "agent.low.head.mean.layers.1.weight"
    assert 0 < (full[name] - mixed[name]).abs().mean() < 1e-4


class Branching(FixedSelector):
    def advantage(self, segments, tools):
        advantage = super().advantage(segments, tools)
        return advantage if advantage.mean() > 0 else -advantage


class Counting(FixedSelector):
    calls = 0

    def advantage(self, segments, tools):
        self.calls += 1
        return super().advantage(segments, tools) / self.calls


@pytest.mark.parametrize(("selector", "reason"), [(Branching, "test_update.py, line"), (Counting, "Python state")])
def test_a_plugin_that_cannot_be_compiled_trains_as_it_would_eagerly_and_one_line_says_why(
    selector, reason, graphs, capsys
):
    def train(compile):
        torch.manual_seed(0)
        agent, batch = offline_agent(selector), transitions(16)
        update = make_update(agent, lambda: agent.high_losses(batch), compile)
        for _ in range(6):
            update()
        return agent.state_dict()

    torch.testing.assert_close(train(compile=True), train(compile=False))
    (line,) = capsys.readouterr().err.splitlines()
    assert "slower" in line and reason in line


def test_without_a_compiler_a_run_is_eager_and_says_so_in_one_line(data, tmp_path):
    bare = os.environ | {"CXX": "no-such-compiler", "TORCHINDUCTOR_CACHE_DIR": str(tmp_path / "inductor")}
    run = ["-c", "esd", "--data.source", data, "--data.holdout=0", "--trainer.max_steps=4", *TINY]
    _, errors = launch("fit", *run, "--model.compile=true", "--trainer.default_root_dir=run", env=bare).communicate()
    _, line = errors.splitlines()
    assert "no working C++ compiler" in line and results("run")["step"] == 4
