"""Every task's preset, on a few rows in its dataset's own format."""

import gzip
import pickle
from importlib.metadata import version

import h5py
import numpy as np
import pytest

from formats import write_minari
from helpers import cli, fit, results, settings, stored
from lit_hrl import Episodes, UsageError, load_policy
from lit_hrl.config import ogbench
from lit_hrl.config.compose import compose
from lit_hrl.config.presets import ROOT
from lit_hrl.tasks.ogbench import OGBenchSimulator

TASKS = sorted(path.stem for path in (ROOT / "tasks").glob("*.yaml"))
BRIEFLY = ["--task.env_args.max_episode_steps=3", "--evaluation.episodes=1", "--trainer.max_steps=1"]
RNG = np.random.default_rng(0)


def named(*prefixes):
    return [task for task in TASKS if task.startswith(prefixes)]


def assert_scored(task):
    assert results("run")["task"] == task and results("run")["final_distance"] > 0


@pytest.mark.parametrize("task", named("ant-", "point-", "reacher"))
def test_an_online_task(task):
    words = ["--size.envs=2", "--size.warmup=10", "--task.env_args.max_episode_steps=12", "--trainer.max_steps=30"]
    fit("run", "-c", task, "-c", "hidi", *BRIEFLY, *words)
    assert_scored(task)


@pytest.mark.parametrize("task", [*(name for name in ogbench.NAMES if "pointmaze" in name), "minigrid-maze"])
def test_a_collected_task(task):
    fit("run", "-c", task, "-c", "gcbc", "--data.source=collect", "--data.episodes=1", *BRIEFLY)
    assert_scored(task)


@pytest.mark.parametrize("task", ["antmaze-large-stitch", "antsoccer-arena-navigate", "scene-play"])
@pytest.mark.parametrize("method", ["hiql", "best"])
def test_an_ogbench_task(method, task):
    simulator = OGBenchSimulator(f"{task}-v0")
    start = simulator.reset(0, 0).state
    Episodes.from_arrays([[start] * 3], [np.zeros((2, len(simulator.action_low)))]).save("data.npz")
    fit("run", "-c", task, "-c", method, "--data.source=data.npz", *BRIEFLY)
    assert_scored(task)


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        ("humanoidmaze-large-stitch", (100, 0.995, "humanoidmaze-large-stitch-v0")),
        ("antmaze-giant-navigate-v0", (25, 0.995, "antmaze-giant-navigate-v0")),
        ("visual-cube-double-play", (10, 0.99, "visual-cube-double-play-v0")),
    ],
)
def test_any_ogbench_task_has_its_published_settings(task, expected):
    assert tuple(compose([task])["task"][key] for key in ("horizon", "discount", "dataset")) == expected


def test_methods_follow_the_published_settings_of_each_family(capsys):
    assert settings(capsys, "-c", "esd", "-c", "scene-play")["model"]["selector"]["max_steps"] == 25
    for task, cloning in {"scene-play": 1, "scene-noisy": 0.03, "antsoccer-arena-stitch": 0.1}.items():
        assert settings(capsys, "-c", "gc-iql", "-c", task)["model"]["low"]["objective"]["cloning"] == cloning
    kitchen = settings(capsys, "-c", "hiql", "-c", "d4rl-kitchen-mixed")
    assert kitchen["model"]["high"]["objective"]["temperature"] == 1 and kitchen["trainer"]["max_steps"] == 500_000
    procgen = settings(capsys, "-c", "hiql", "-c", "procgen-500")
    assert (procgen["size"]["batch"], procgen["task"]["horizon"], procgen["model"]["encoder"]["blocks"]) == (256, 3, 2)


@pytest.mark.parametrize("task", named("d4rl-", "calvin", "procgen"))
def test_a_task_with_no_simulator_trains_and_gets_no_score(task):
    last, source = np.arange(40) % 10 == 9, "data.hdf5"
    if task == "calvin":
        with gzip.open(source := "calvin.gz", "wb") as file:
            pickle.dump([{"obs": RNG.random((10, 39)), "actions": RNG.random((10, 7))}], file)
    elif "procgen" in task:
        frames = RNG.integers(256, size=(40, 3, 64, 64), dtype=np.uint8)
        np.savez(source := "level.npz", observation=frames, action=RNG.choice([2, 3, 5, 6], 40), done=last)
    else:
        with h5py.File(source, "w") as file:
            states = RNG.random((40, 60 if "kitchen" in task else 29))
            file.update(observations=states, actions=RNG.random((40, 8)), terminals=0 * last, timeouts=last)
    checkpoint = fit("run", "-c", task, "-c", "hiql", "--data.source", source, "--trainer.max_steps=1")
    assert (results("run")["task"], results("run")["success"]) == (task, None)
    shapes = stored(checkpoint)["lit_hrl"]["shapes"]
    expected = {"calvin": 21, "kitchen": 30, "antmaze": 29, "procgen": (64, 64, 3)}
    assert [shapes["frame"] or shapes["state_size"]] == [shape for word, shape in expected.items() if word in task]
    with pytest.raises(UsageError, match="no simulator"):
        cli("test", "--ckpt_path", checkpoint)


@pytest.mark.parametrize("task", named("minari-antmaze"))
def test_a_minari_ant_maze_finds_its_data_by_id_and_aims_at_a_position(task):
    observations = {key: RNG.random((6, size)) for key, size in (("observation", 27), ("achieved_goal", 2))}
    write_minari(compose([task])["task"]["download"], [observations], [RNG.random((5, 8))])
    checkpoint = fit("run", "-c", task, "-c", "hiql", *BRIEFLY)
    assert_scored(task)
    observation = {"observation": np.zeros(27), "achieved_goal": np.zeros(2), "desired_goal": np.ones(2)}
    assert load_policy(checkpoint).act(observation).shape == (8,)


@pytest.mark.parametrize("task", named("minari-kitchen"))
def test_a_minari_kitchen_is_scored_or_names_the_mujoco_it_needs(task):
    write_minari(compose([task])["task"]["download"], [{"observation": RNG.random((6, 59))}], [RNG.random((5, 9))])
    if tuple(map(int, version("mujoco").split(".")[:2])) > (3, 8):
        with pytest.raises(UsageError, match=r"mujoco==3\.8\.1"):
            fit("run", "-c", task, "-c", "hiql", *BRIEFLY)
    else:
        fit("run", "-c", task, "-c", "hiql", *BRIEFLY)
        assert_scored(task)
