import numpy as np
import ogbench
import pytest

from helpers import cli
from lit_hrl import UsageError
from lit_hrl.data.collectors import collect
from lit_hrl.data.collectors.maze import Maze
from lit_hrl.data.readers import read
from lit_hrl.tasks.minigrid import TEST_LEVELS, TRAINING_LEVELS, level
from lit_hrl.tasks.ogbench import make_env
from lit_hrl.tasks.task import Task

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
        collect(Task(dataset=STITCH), tmp_path / f"{name}.npz", seed, episodes=20)
    a, b, c = (read(tmp_path / f"{name}.npz") for name in "abc")
    assert a.fingerprint() == b.fingerprint() != c.fingerprint()
    maze = Maze(make_env(STITCH).unwrapped)
    assert (maze.distance[maze.cell(a.observations[a.ends - 200]), maze.cell(a.observations[a.ends])] == 4).all()


def test_collect_overwrites_nothing(tmp_path):
    (tmp_path / "mine.npz").write_text("precious")
    with pytest.raises(UsageError, match="exists"):
        cli("collect", "-c", "pointmaze-medium-navigate", "--output", "mine.npz")
    assert (tmp_path / "mine.npz").read_text() == "precious"


@pytest.mark.parametrize("kind", ["play", "noisy"])
def test_scene_data_repeats_from_its_seed_and_moves_things(kind, tmp_path, monkeypatch):
    monkeypatch.setattr("lit_hrl.data.collectors.scene.ROWS", 130)
    task = Task(dataset=f"scene-{kind}-v0", env_args={"max_episode_steps": 5})  # which shortens only the scoring
    for name in "ab":
        collect(task, tmp_path / f"{name}.npz", seed=1, episodes=1)
    assert read(tmp_path / "a.npz").fingerprint() == read(tmp_path / "b.npz").fingerprint()
    data = ogbench.load_dataset("a.npz", add_info=True)
    assert data["observations"].shape == (129, 40) and np.abs(data["actions"]).max() <= 1
    assert np.ptp(data["qpos"][:, 14:], axis=0).max() > 0.05 or np.ptp(data["button_states"], axis=0).any()


def test_image_maze_data_follows_its_moves_and_shows_no_test_level(tmp_path):
    collect(Task(suite="minigrid"), tmp_path / "maze.npz", episodes=50)
    episodes = read(tmp_path / "maze.npz")
    assert episodes.observations.shape == (50 * 21, 36, 36, 3) and episodes.action_labels().tolist() == [0, 1, 2, 3]
    maze = level(TRAINING_LEVELS[0])
    cells = (episodes.observations[:21, None] == maze.frames).all((2, 3, 4)).argmax(1)
    assert (maze.successor[cells[:-1], episodes.actions[:20]] == cells[1:]).all()
    unseen = {frame.tobytes() for number in TEST_LEVELS for frame in level(number).frames}
    assert len(unseen) > 1500 and not unseen & {frame.tobytes() for frame in episodes.observations}


def test_the_walker_takes_ants_through_a_maze_by_the_simulators_own_steps(tmp_path):
    collect(Task(dataset="antmaze-large-stitch-v0"), tmp_path / "ants.npz", episodes=10)
    data, env = ogbench.load_dataset("ants.npz", add_info=True), make_env("antmaze-large-stitch-v0").unwrapped
    assert data["observations"].shape == (2000, 29) and np.abs(data["actions"]).max() <= 1
    maze, places = Maze(env), data["observations"][:, :2]
    assert np.median(maze.distance[maze.cell(places[::200]), maze.cell(places[199::200])]) == 4
    for row in range(0, 2000, 97):
        env.set_state(data["qpos"][row].astype(float), data["qvel"][row].astype(float))
        np.testing.assert_allclose(env.step(data["actions"][row])[0], data["next_observations"][row], atol=1e-3)


def test_collect_fills_the_cache_that_fit_reads_with_the_same_file(tmp_path, capsys):
    (tmp_path / "mine.yaml").write_text("presets: [pointmaze-medium-stitch]\ndata: {seed: 3, episodes: 50}")
    cli("collect", "-c", "mine.yaml", "--episodes", 2)
    assert "seed-3-episodes-2" in capsys.readouterr().out
