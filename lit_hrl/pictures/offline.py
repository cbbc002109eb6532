"""Pictures that explain an offline value and selector."""

import numpy as np
import torch
from matplotlib.figure import Figure
from torch import Tensor

from lit_hrl.agent import Agent
from lit_hrl.data.sampler import NEVER, Batch, Sampler
from lit_hrl.evaluation import Rollout
from lit_hrl.pictures.maze import draw_walls, plane
from lit_hrl.pictures.rollouts import rollout_picture
from lit_hrl.training.offline_losses import high_segments, subgoal_steps

ROWS, IMAGE_ROWS = 8192, 512


def offline_pictures(agent: Agent, sampler: Sampler, rollouts: list[Rollout], walls: np.ndarray) -> dict[str, Figure]:
    batch, pictures = sampler(IMAGE_ROWS if agent.spec.frame else ROWS, crop=False), {}
    mappable = not agent.spec.frame and agent.spec.goal_size >= 2
    if mappable and rollouts:
        pictures["rollouts"] = rollout_picture(agent, rollouts, batch.state, walls)
    if agent.low.critic is not None:
        pictures["value_against_distance"] = _value_against_distance(agent, batch)
        if mappable:
            goal = agent.scaler.goal(rollouts[0].goal.to(batch.state.device)) if rollouts else batch.goal.state[0]
            pictures["value_map"] = _value_map(agent, batch.state, goal, walls)
        if agent.selector is not None:
            pictures["subgoal_weights"] = _subgoal_weights(agent, batch)
    return {f"explain/{name}": figure for name, figure in pictures.items()}


def _value(agent: Agent, state: Tensor, goal: Tensor) -> np.ndarray:
    assert agent.low.critic is not None
    return agent.low.critic.value(state, goal.expand(len(state), -1)).cpu().numpy()


def _value_map(agent: Agent, states: Tensor, goal: Tensor, walls: np.ndarray) -> Figure:
    figure = Figure(figsize=(6, 5), layout="constrained")
    draw_walls(axes := figure.subplots(), walls)
    places = plane(agent.scaler.restore_goal(agent.spec.achieved(states)))
    figure.colorbar(axes.scatter(*places, c=_value(agent, states, goal), s=8), label="V(s, g)")
    axes.scatter(*plane(agent.scaler.restore_goal(goal)), s=200, marker="*", color="tab:red")
    axes.set_title("The value of the dataset's states, for the starred goal", fontsize=10)
    return figure


def _value_against_distance(agent: Agent, batch: Batch) -> Figure:
    goal, discount = batch.value_goal, agent.spec.discount
    steps, values = goal.steps.cpu().numpy(), _value(agent, batch.state, goal.state)
    ahead, figure = steps < NEVER, Figure(figsize=(6, 4.5), layout="constrained")
    axes, span = figure.subplots(), np.arange(steps[ahead].max(initial=1) + 1)
    axes.scatter(steps[ahead], values[ahead], s=4, alpha=0.3, label="V(s, g)")
    if agent.low.critic is not None and agent.low.critic.is_return:
        axes.plot(span, (discount**span - 1) / (1 - discount), color="black", label="the return of the logged route")
    axes.set(xlabel="steps from s to g in the data", ylabel="value")
    axes.legend(frameon=False)
    return figure


def _subgoal_weights(agent: Agent, batch: Batch) -> Figure:
    """The mean weight of each subgoal distance, for goals near and far. Each line is relative to its own mean."""
    assert agent.high is not None and agent.selector is not None
    steps = torch.minimum(subgoal_steps(agent, batch), batch.goal.steps).clamp(min=1)
    advantage = agent.selector.advantage(high_segments(agent, batch, steps, batch.goal), agent.tools)
    weight, distance, to_goal = (
        t.cpu().numpy() for t in (agent.high.objective.weights(advantage), steps, batch.goal.steps)
    )

    figure, horizon = Figure(figsize=(6, 4.5), layout="constrained"), agent.spec.horizon
    axes, width = figure.subplots(), distance.max() // 12 + 1
    bands = {f"up to {horizon}": (0, horizon), f"{horizon + 1} to {4 * horizon}": (horizon, 4 * horizon)}
    bands |= {f"over {4 * horizon}": (4 * horizon, NEVER - 1), "not in the episode": (NEVER - 1, NEVER)}
    for label, (nearest, farthest) in bands.items():
        band = (nearest < to_goal) & (to_goal <= farthest)
        groups = [band & (distance // width == group) for group in np.unique(distance[band] // width)]
        means = np.array([(distance[rows].mean(), weight[rows].mean()) for rows in groups]).reshape(-1, 2)
        axes.plot(means[:, 0], means[:, 1] * band.sum() / max(weight[band].sum(), 1e-30), marker=".", label=label)
    axes.set(xlabel="steps to the subgoal", ylabel="mean weight, relative to all of the line's", ylim=(0, None))
    axes.legend(title="steps to the goal", frameon=False)
    return figure
