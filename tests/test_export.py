import subprocess
import sys

import numpy as np
import onnxruntime
import pytest
import torch

from helpers import SHORT_MAZE, SHORT_POINT, cli, fit
from lit_hrl import Episodes, load_policy
from lit_hrl.export import GivenNoise

RNG = np.random.default_rng(0)


def runner(path):
    if path.endswith(".onnx"):
        session = onnxruntime.InferenceSession(path)
        return lambda **inputs: session.run(None, inputs), {i.name: i.shape for i in session.get_inputs()}
    program = torch.export.load(path)
    shapes = dict(
        zip(("observation", "goal", "noise", "memory"), (x.shape for x in program.example_inputs[0]), strict=True)
    )
    module = program.module()
    return lambda **inputs: [out.numpy() for out in module(*map(torch.from_numpy, inputs.values()))], shapes


def assert_acts_alike(checkpoint, path, draw=lambda shape: RNG.normal(0, 2, shape).astype(np.float32)):
    cli("export", "--ckpt_path", checkpoint, "--output", path, "--batch=3")
    (step, shapes), policy = runner(path), load_policy(checkpoint)
    memory, goal, actions = np.zeros(shapes["memory"], np.float32), draw(shapes["goal"]), []
    for _ in range(12):  # past an online subgoal's ten steps
        observation, noise = draw(shapes["observation"]), RNG.standard_normal(shapes["noise"], np.float32)
        action, memory = step(observation=observation, goal=goal, noise=noise, memory=memory)
        with GivenNoise(torch.from_numpy(noise)):
            np.testing.assert_allclose(action, policy.act(observation, goal), rtol=0, atol=1e-4)
        actions.append(action)
    assert np.std(actions, 0).max() > 1e-3


@pytest.mark.parametrize("path", ["policy.onnx", "policy.pt2"])
def test_an_exported_diffusion_policy_acts_as_load_policy_does_and_needs_no_lit_hrl(path, trained):
    assert_acts_alike(trained, path)
    if path.endswith(".pt2"):
        script = "import sys, torch; sys.modules['lit_hrl'] = None; torch.export.load('policy.pt2').module()"
        subprocess.run([sys.executable, "-c", script], check=True)


def test_a_planner_exports_with_its_graph(data):
    words = ["-c", "hiql", "-c", "planner", "--model.planner.landmarks=20", "--data.source", data]
    assert_acts_alike(fit("run", *words, "--trainer.max_steps=2"), "policy.onnx")


def test_an_online_policy_carries_its_subgoal_in_the_memory():
    words = [
        "--model.selector.epsilon=0.5",
        "--model.selector.fit_every=1",
        "--size.rate=0.003",
        "--trainer.max_steps=100",
    ]
    assert_acts_alike(fit("run", "-c", "hidi", *SHORT_POINT, *words), "policy.onnx")


def test_images_and_discrete_actions():
    def frames(shape):
        return RNG.integers(256, size=shape, dtype=np.uint8)

    Episodes.from_arrays(frames((4, 9, 16, 16, 3)), RNG.choice([2, 5, 6], (4, 8))).save("data.npz")
    words = ["--data.source=data.npz", "--trainer.max_steps=2", "--model.low.head.temperature=1"]
    assert_acts_alike(fit("run", "-c", "hiql", *words), "policy.onnx", frames)


def test_a_chunk_of_actions_is_carried_in_the_memory(data):
    words = ["-c", "hiql", *SHORT_MAZE, "--data.source", data, "--trainer.max_steps=20", "--model.low.chunk=5"]
    assert_acts_alike(fit("run", *words), "policy.onnx")
