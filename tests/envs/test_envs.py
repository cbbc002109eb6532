import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import lit_hrl.envs  # noqa: F401

IDS = [name for name in gymnasium.registry if name.startswith("lit_hrl/")]


@pytest.mark.filterwarnings("ignore:.*Box observation space m..imum value is")
@pytest.mark.parametrize("name", IDS)
def test_environments_pass_gymnasiums_checker(name):
    check_env(gymnasium.make(name).unwrapped, skip_render_check=True)


@pytest.mark.parametrize(("name", "state", "steps"), [("PointU", 7, 500), ("AntU", 30, 500), ("Reacher", 17, 100)])
def test_sizes_and_time_limits_are_the_papers(name, state, steps):
    env = gymnasium.make(f"lit_hrl/{name}-v0")
    assert (env.observation_space["observation"].shape, env.spec.max_episode_steps) == ((state,), steps)


def drive(env, observation, waypoints):
    """Steer the point through waypoints, for 60 steps each."""
    for waypoint in np.repeat(waypoints, 60, axis=0):
        x, y, heading = observation["observation"][:3]
        turn = (np.arctan2(waypoint[1] - y, waypoint[0] - x) - heading + np.pi) % (2 * np.pi) - np.pi
        observation, reward, terminated, _, info = env.step(np.array([1.0, turn]))
    return observation["achieved_goal"], reward, terminated, info["success"]


def test_the_goal_lies_behind_a_wall_and_is_reached_by_going_round():
    env = gymnasium.make("lit_hrl/PointU-v0")
    position, reward, _, success = drive(env, env.reset(seed=0, options={"goal": (0, 8)})[0], [(0, 8)])
    assert position[1] < 2 and reward == pytest.approx(-np.hypot(position[0], 8 - position[1])) and not success
    *_, terminated, success = drive(env, env.reset(seed=0, options={"goal": (0, 8)})[0], [(8, 0), (8, 8), (0, 8)])
    assert success and not terminated


def test_sparse_rewards_are_minus_one_until_the_goal():
    env = gymnasium.make("lit_hrl/PointUSparse-v0")
    for goal, reward in (((2, 0), 0.0), ((3, 0), -1.0)):
        env.reset(seed=0, options={"goal": goal})
        assert env.step(np.zeros(2))[1] == reward


def test_the_stochastic_ant_is_jostled_by_the_stated_noise():
    calm, jostled = (gymnasium.make(f"lit_hrl/{name}-v0") for name in ("AntU", "AntUStochastic"))

    def first_step(env, seed):
        env.reset(seed=seed)
        return env.step(np.zeros(8))[0]["achieved_goal"]

    assert np.std([first_step(jostled, s) - first_step(calm, s) for s in range(300)]) == pytest.approx(0.05, rel=0.1)


def test_a_wall_stops_the_ant():
    env = gymnasium.make("lit_hrl/AntU-v0").unwrapped
    env.reset(seed=0)
    for _ in range(40):
        env.data.qvel[1] = 3.0
        y = env.step(np.zeros(8))[0]["achieved_goal"][1]
    assert 0.5 < y < 2


def test_the_w_maze_starts_anywhere_free_but_beside_the_goal():
    env = gymnasium.make("lit_hrl/AntWSparse-v0")
    starts = np.array([env.reset(seed=seed)[0]["achieved_goal"] for seed in range(600)])
    assert len(np.unique(np.round(starts / 2), axis=0)) == 50
    assert not any(env.unwrapped.maze.is_wall(*start) for start in starts)
    assert np.linalg.norm(starts - env.unwrapped.goal, axis=1).min() > 2


def test_the_walking_ant_is_paid_its_speed_along_a_direction_that_changes_until_it_falls():
    env = gymnasium.make("lit_hrl/AntWalk-v0").unwrapped
    goals = [env.reset(seed=0, options={"goal": (0, 1)})[0]["desired_goal"]]
    for _ in range(50):
        y = env.data.qpos[1]
        observation, reward, fallen, *_ = env.step(np.zeros(8))
        assert reward == pytest.approx((env.data.qpos[1] - y) / 0.1) and not fallen
        goals.append(observation["desired_goal"])
    assert goals[49].tolist() == [0, 1] != goals[50].tolist()
    env.data.qpos[3:7] = 0, 1, 0, 0  # on its back
    assert env.step(np.zeros(8))[2]
