"""The planner on small graphs with known answers."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch

from helpers import SHORT_MAZE, cli, fit, offline_agent, results
from lit_hrl import UsageError, load_policy
from lit_hrl_plugins.planners.graph import GraphPlanner
from lit_hrl_plugins.planners.routes import find_routes


def route(routes, start, end):
    path = [start]
    while path[-1] != end:
        path.append(int(routes.aim[path[-1], end]))
    return path


def graph(count, edges):
    steps = np.where(np.eye(count), 0.0, 1000.0)
    for (first, second), (there, back) in edges.items():
        steps[first, second], steps[second, first] = there, back
    return steps


def test_the_shorter_way_round_a_ring_is_taken_in_strides_of_the_reach():
    routes = find_routes(graph(12, {(i, (i + 1) % 12): (1, 1) for i in range(12)}), trusted=2, reach=2)
    assert (route(routes, 0, 5), route(routes, 0, 8)) == ([0, 2, 4, 5], [0, 10, 8])
    assert routes.cost[0, 8] == pytest.approx(4 * (1 + 0.5**6))


def test_a_one_way_shortcut_and_a_trap_are_avoided_and_a_needed_drop_is_taken():
    line = {(i, i + 1): (1, 1) for i in range(5)}
    routes = find_routes(graph(7, line | {(0, 5): (1, 1000), (1, 6): (1, 1000)}), trusted=2, reach=1)
    assert route(routes, 0, 5) == [0, 1, 2, 3, 4, 5]
    assert route(routes, 3, 6) == [3, 2, 1, 6] and routes.cost[6, 3] == np.inf


def planned(points, **options):
    """A planner whose value knows only straight-line distance, and so sees through walls."""
    planner = GraphPlanner(offline_agent(horizon=5, discount=0.99).high.spec, **options)
    tools = SimpleNamespace(value_across=lambda state, goal: (0.99 ** (state - goal).norm(dim=-1) - 1) / 0.01)
    planner.prepare(points, tools)
    return planner, tools


HAIRPIN = torch.tensor([(x, y) for x in range(21) for y in range(7) if y in (0, 6) or x == 20], dtype=torch.float32)


def test_a_wall_that_a_smooth_value_hides_is_walked_round_to_the_goal_itself():
    planner, tools = planned(HAIRPIN)
    path, goal, memory = [HAIRPIN[:1]], torch.tensor([[0.2, 6.0]]), planner.memory(1)
    for _ in range(20):
        waypoint, helps, memory = planner.guide(path[-1], goal, tools, memory)
        assert helps and (waypoint - path[-1]).norm() <= 4.3
        path.append(waypoint)
    assert torch.cat(path)[:, 0].max() == 20 and torch.equal(path[-1], goal)


def test_an_episode_that_gets_no_further_tries_later_waypoints_and_then_the_selector():
    planner, tools = planned(HAIRPIN)
    planner.near, tried, memory = 4, [], planner.memory(1)
    for _ in range(17):
        waypoint, helps, memory = planner.guide(HAIRPIN[:1], torch.tensor([[20.0, 0]]), tools, memory)
        tried.append(float(waypoint[0, 0]) if helps else None)
    first, second, third, fourth, again = tried[::4]
    assert 0 < first < second < third and fourth is None and again == first == tried[3]


def test_a_new_goal_or_a_sudden_move_is_planned_afresh_and_an_island_is_left_to_the_selector():
    planner, tools = planned(torch.cat([HAIRPIN, torch.tensor([[90.0, 90.0]])]))
    states, goals = torch.tensor([[10.0, 0]] * 3), torch.tensor([[20.0, 0]] * 3)
    memory = planner.guide(states, goals, tools, planner.memory(3))[2]
    states[0], goals[1], goals[2] = torch.tensor([0.0, 6]), torch.zeros(2), torch.tensor([90.0, 90])
    waypoints, helps, _ = planner.guide(states, goals, tools, memory)
    assert helps.tolist() == [True, True, False]
    assert waypoints[0, 0] > 0 and waypoints[0, 1] == 6 and waypoints[1, 0] < 10


def test_the_planner_needs_no_retraining_and_changes_no_training(data):
    words = ["-c", "hiql", *SHORT_MAZE, "--data.source", data, "--trainer.max_steps=2"]
    plain, with_planner = fit("plain", *words), fit("planned", "-c", "planner", *words, "--model.planner.landmarks=20")
    cli("test", "--ckpt_path", plain, "-c", "planner", "--model.planner.landmarks=20")
    assert results("plain/test-1")["method"] == results("planned")["method"] == "hiql+planner"
    assert results("plain/test-1")["final_distance"] == results("planned")["final_distance"]
    assert results("planned")["without_planner"] == results("plain")["success"]
    assert len(load_policy(with_planner).agent.planner.states) == 20
    with pytest.raises(UsageError, match="needs a high level"):
        fit("flat", *words, "-c", "gcbc", "-c", "planner")


def test_blended_waypoints_keep_to_the_middle_of_a_corridor():
    corridor = torch.cartesian_prod(torch.arange(12.0), torch.tensor([-1.0, 0, 1]))
    state, goal = torch.tensor([[0.0, 1]]), torch.tensor([[11.0, 1]])
    sides = []
    for blend in (1, 12):
        planner, tools = planned(corridor, blend=blend)
        sides.append(float(planner.guide(state, goal, tools, planner.memory(1))[0][0, 1]))
    assert sides[0] == 1 and sides[1] < 0.5
