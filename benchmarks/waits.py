"""What users wait for, apart from updates. Each function returns seconds, ours first."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import numpy as np
import torch
from torch import nn

from lit_hrl import load_policy
from lit_hrl.tasks.ogbench import make_env
from stopwatch import lit_hrl, seconds_per_call

COMMAND = [sys.executable, "-m", "lit_hrl"]
BRIEF = ["--trainer.enable_progress_bar=false", "--evaluation.episodes=1"]
MAZE = ["-c", "pointmaze-medium-navigate", "--data.source=collect"]
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
"""A small process in between, since a child's peak starts at its parent's size."""


def wall_seconds(*command):
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def untrained(folder, *words):
    """The checkpoint of a run of one update. Its episodes all last until the time limit."""
    quick = ["--trainer.max_steps=1", "--model.compile=false", "--task.env_args.max_episode_steps=1"]
    lit_hrl("fit", *words, *MAZE, *quick, *BRIEF, folder=folder)
    return Path(folder, "checkpoints/last.ckpt")


def evaluation(peer, data):
    """250 episodes of 1,000 steps with HIQL at paper size. The rivals' times are scaled up from fewer episodes."""
    env = make_env("pointmaze-medium-navigate-v0")
    env.reset(seed=0)
    with tempfile.TemporaryDirectory() as folder:
        checkpoint, start = untrained(folder, "-c", "hiql"), time.perf_counter()
        lit_hrl("test", "--ckpt_path", checkpoint, "--evaluation.episodes=50", "--task.env_args.max_episode_steps=1000")
        times = {"lit-hrl": time.perf_counter() - start}
    times["simulators alone"] = 250_000 * seconds_per_call(lambda: env.step(np.zeros(2)), 2)
    if peer:
        with peer.timer("evaluate", data) as turn:
            times["reference"] = 250_000 * median(turn() for _ in range(3))
    return times


def collection(peer):
    with tempfile.TemporaryDirectory() as folder:
        times = {"lit-hrl": wall_seconds(*COMMAND, "collect", *MAZE[:2], f"--output={folder}/data.npz")}
    return times | ({"reference": peer.collection_seconds()} if peer else {})


def plain_sampler(head):
    """The head as a textbook would run it: `nn.Linear` layers in diffusers' own loop."""
    modules = []
    for layer in head.denoiser.layers:
        linear = nn.Linear(*layer.weight.shape[1:])
        linear.load_state_dict({"weight": layer.weight[0].T, "bias": layer.bias[0, 0]})
        modules += [linear, nn.GELU("tanh")]
    network = nn.Sequential(*modules[:-1])

    def sample(condition):
        x = torch.randn(1, head.size)
        for step in head.scheduler.timesteps.tolist():
            output = network(torch.cat([condition, x, head.time_features[step, None]], -1))
            x = head.scheduler.step(output, step, x).prev_sample
        return x

    return sample


def acting(compile):
    with tempfile.TemporaryDirectory() as folder:
        policy = load_policy(untrained(folder, "-c", "esd", "-c", "laptop"), compile=compile)
    agent, observation, goal = policy.agent, np.zeros(2, np.float32), np.ones(2, np.float32)
    high, low = plain_sampler(agent.high.head), plain_sampler(agent.low.head)

    @torch.no_grad()
    def plain():
        state, aim = (agent.scaler.state(torch.from_numpy(row)[None]) for row in (observation, goal))
        return low(torch.cat([state, high(torch.cat([state, aim], -1))], -1)).clamp(-1, 1).numpy()

    policy.act(observation, goal)
    turns = [[seconds_per_call(act) for act in (lambda: policy.act(observation, goal), plain)] for _ in range(5)]
    return dict(zip(("lit-hrl", "plain loop"), np.median(turns, 0).tolist(), strict=True))


def planning(method):
    """`act` with the planner and without it, along one episode of a briefly trained agent."""
    env, times = make_env("pointmaze-medium-navigate-v0"), {}
    with tempfile.TemporaryDirectory() as folder:
        lit_hrl("fit", "-c", method, *MAZE, "--trainer.max_steps=2000", *BRIEF, folder=folder)
        planned, alone = (load_policy(Path(folder, "checkpoints/last.ckpt"), "planner") for _ in range(2))
    alone.agent.planner = None
    (state, info), states, over = env.reset(seed=0, options={"task_id": 1}), [], False
    while not over:
        states.append(state)
        state, _, *ends, _ = env.step(planned.act(state, info["goal"]))
        over = any(ends)
    for name, policy in (("lit-hrl", planned), ("without it", alone)):

        def episode(policy=policy):
            policy.reset()
            for state in states:
                policy.act(state, info["goal"])

        times[name] = median(seconds_per_call(episode) for _ in range(3)) / len(states)
    return times


def bare_import():
    return wall_seconds(sys.executable, "-c", "import torch, lightning; from diffusers import DDPMScheduler")


@contextmanager
def training(*words, env=None):
    """A `fit` whose progress bar has appeared, which is after its first 20 updates, and the seconds that took."""
    start = time.perf_counter()
    with subprocess.Popen([*COMMAND, "fit", *words], stderr=subprocess.PIPE, env=env) as fit:
        while b"step/s" not in (output := os.read(fit.stderr.fileno(), 4096)):
            assert output, "The run ended before its first update."
        yield fit, time.perf_counter() - start


def first_update():
    def start_up():
        with (
            tempfile.TemporaryDirectory() as folder,
            training("-c", "quickstart", f"--trainer.default_root_dir={folder}") as (fit, seconds),
        ):
            fit.kill()
        return seconds

    start_up()  # fills the caches
    return {"lit-hrl": start_up(), "import": bare_import()}


def quick_commands():
    slower = max(median(wall_seconds(*COMMAND, word) for _ in range(3)) for word in ("--help", "list"))
    return {"lit-hrl": slower, "import": bare_import()}


def peak_bytes(*command):
    """A command's peak resident memory."""
    return 1024 * int(subprocess.check_output([sys.executable, "-c", PEAK, *command]))
