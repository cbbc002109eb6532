import numpy as np
import ogbench
import pytest

from helpers import cli
from lit_hrl import UsageError
from lit_hrl.data.collect import Maze, collect
from lit_hrl.data.npz import read_npz
from lit_hrl.tasks.ogbench import make_env

NAVIGATE, STITCH = "pointmaze-medium-navigate-v0", "pointmaze-large-stitch-v0"


def test_collected_steps_are_the_simulators_own_and_ogbench_loads_them(tmp_path):
    cli("collect", "-c", "pointmaze-medium-navigate", "--episodes", 3, "--output", "maze.npz")
    data = ogbench.load_dataset("maze.npz", add_info=True)
    assert data["observations"].shape == (3000, 2)
    assert ogbench.load_dataset("maze-val.npz")["observations"].shape == (1000, 2)

    env = make_env(NAVIGATE).unwrapped
    env.reset(seed=0)
    blocked = np.abs(data["next_observations"] - data["observations"] - 0.2 * data["actions"]).max(1) > 1e-3
    assert blocked.any()  # some steps touch a wall, and those are where a shortcut would show
    for row in [*np.flatnonzero(blocked)[:50], *range(50)]:
        env.set_state(data["qpos"][row].astype(float), data["qvel"][row].astype(float))
        np.testing.assert_allclose(env.step(data["actions"][row])[0], data["next_observations"][row], atol=1e-4)


def test_the_way_to_a_goal_is_ogbenchs():
    env = make_env(STITCH).unwrapped
    maze = Maze(env)
    for start, goal in np.random.default_rng(0).integers(len(maze.centres), size=(100, 2)):
        waypoint, _ = env.get_oracle_subgoal(maze.centres[start], maze.centres[goal])
        assert maze.centres[maze.next_cell[start, goal]].tolist() == waypoint.tolist()


def test_stitch_episodes_go_four_cells_and_repeat_from_their_seed(tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        collect(STITCH, tmp_path / f"{name}.npz", seed, episodes=20)
    a, b, c = (read_npz(tmp_path / f"{name}.npz") for name in "abc")
    assert a.fingerprint() == b.fingerprint() != c.fingerprint()
    maze = Maze(make_env(STITCH).unwrapped)
    assert (maze.distance[maze.cell(a.observations[a.ends - 200]), maze.cell(a.observations[a.ends])] == 4).all()


def test_collect_overwrites_nothing(tmp_path):
    (tmp_path / "mine.npz").write_text("precious")
    with pytest.raises(UsageError, match="exists"):
        cli("collect", "-c", "pointmaze-medium-navigate", "--output", "mine.npz")
    assert (tmp_path / "mine.npz").read_text() == "precious"
