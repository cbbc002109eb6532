import numpy as np
import pytest
import torch

from helpers import offline_agent
from lit_hrl.evaluation import Evaluator
from lit_hrl.tasks.minigrid import TEST_LEVELS, TRAINING_LEVELS, MinigridSimulator, level
from lit_hrl.tasks.ogbench import OGBenchSimulator
from lit_hrl.tasks.task import Simulator, Step, Task
from lit_hrl_plugins.heads.diffusion import DiffusionHead


class Countdown(Simulator):
    """The short case succeeds at once and the long one fails slowly, so that a mix-up between slots would show."""

    protocol, goal_columns = "countdown", (0, 1)

    def __init__(self):
        self.cases = ["short", "long"]

    def reset(self, case, seed):
        self.case, self.left = case, (1, 4 + seed % 3)[case]
        return Step(np.zeros(2), np.zeros(2))

    def step(self, action):
        assert self.left > 0
        self.left -= 1
        return Step(np.array([3.0, 4.0]) * self.case, np.zeros(2), self.case == 0, self.left == 0)

    def twin(self):
        return Countdown()


@pytest.mark.parametrize("episodes", [1, 70])
def test_every_case_gets_its_episodes_however_long_they_last(episodes):
    score = Evaluator(Countdown())(offline_agent(), episodes, seed=0)
    assert score["per_task"] == {"short": 1, "long": 0}
    assert (score["success"], score["episodes"], score["final_distance"]) == (0.5, 2 * episodes, 2.5)


def test_a_score_repeats_from_its_seed_and_leaves_the_generators_alone():
    agent = offline_agent(head=DiffusionHead)
    evaluate = Evaluator(OGBenchSimulator("pointmaze-teleport-navigate-v0", max_episode_steps=10))
    before = torch.get_rng_state()
    first, other, again = (evaluate(agent, 2, seed)["final_distance"] for seed in (1, 2, 1))
    assert first == again != other
    assert torch.equal(torch.get_rng_state(), before)


def test_an_agent_that_knows_the_way_scores_everything_on_ogbenchs_goals():
    simulator, agent = OGBenchSimulator("pointmaze-medium-navigate-v0"), offline_agent()
    maze = simulator.env.unwrapped

    def heading(state, goal):
        arrived = maze.xy_to_ij(state) == maze.xy_to_ij(goal)
        way = (goal if arrived else maze.get_oracle_subgoal(state, goal)[0]) - state
        return way / np.linalg.norm(way)

    agent.act = lambda states, goals, memory: (
        torch.tensor(np.array([heading(*pair) for pair in zip(states.numpy(), goals.numpy(), strict=True)])),
        memory,
    )
    assert Evaluator(simulator)(agent, 1, seed=0)["per_task"] == {f"task{number}": 1 for number in range(1, 6)}


def test_a_goal_of_some_columns_gets_those_columns_of_the_simulators():
    simulator, agent, goals = Countdown(), offline_agent(goal_columns=(1,)), []
    simulator.reset = lambda case, seed: Countdown.reset(simulator, case, seed)._replace(goal=np.array([5.0, 7.0]))
    simulator.in_flight, act = 1, agent.act
    agent.act = lambda state, goal, memory: goals.append(goal.tolist()) or act(state, goal, memory)
    Evaluator(simulator)(agent, 1, seed=0)
    assert goals[0] == [[7.0]]


def test_scene_starts_and_goals_repeat_from_their_seed():
    simulator = OGBenchSimulator("scene-play-v0")
    first, other, again = (np.concatenate(simulator.reset(0, seed)[:2]).tolist() for seed in (1, 2, 1))
    assert first == again != other


def test_an_agent_that_knows_the_way_solves_the_image_maze_on_both_sets_of_levels():
    simulator = MinigridSimulator()
    for case, seed in np.ndindex(2, 10):
        step = simulator.reset(case, seed)
        maze = next(m for m in map(level, (TRAINING_LEVELS, TEST_LEVELS)[case]) if cell_in(m, step.goal) is not None)
        goal = cell_in(maze, step.goal)
        assert len(set(maze.successor[goal]) - {goal}) == 1  # a dead end
        while not step.done:
            step = simulator.step(maze.distance[maze.successor[cell_in(maze, step.state)], goal].argmin())
        assert step.success == 1 and (step.state == step.goal).all()


def cell_in(maze, frame):
    return next(iter(np.flatnonzero((maze.frames == frame).all((1, 2, 3)))), None)


def test_anywhere_goes_between_all_cells_that_can_be_walked_to():
    simulator = Task(dataset="pointmaze-teleport-navigate-v0").simulator(anywhere=True)
    maze = simulator.env.unwrapped
    pairs = [[maze.xy_to_ij(place) for place in simulator.reset(0, seed)[:2]] for seed in range(300)]
    free = {tuple(cell) for cell in np.argwhere(maze.maze_map == 0).tolist()} - {(1, 7), (4, 6), (5, 1)}
    assert {start for start, _ in pairs} == {goal for _, goal in pairs} == free
    assert all(start != goal for start, goal in pairs) and simulator.twin().cases == ["anywhere"]


def test_an_ants_distance_from_its_goal_leaves_out_its_joints():
    step = Step(np.array([3.0, 4.0, *[9.0] * 27]), np.zeros(29))
    assert OGBenchSimulator("antmaze-medium-navigate-v0").distance(step) == 5
