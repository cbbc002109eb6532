"""Scored episodes with their subgoals."""

import numpy as np
from matplotlib.figure import Figure
from torch import Tensor

from lit_hrl.agent import Agent
from lit_hrl.diagnostics import subgoal_places
from lit_hrl.evaluation import Rollout
from lit_hrl.pictures.maze import draw_walls, plane


def rollout_picture(agent: Agent, rollouts: list[Rollout], known: Tensor | None, walls: np.ndarray) -> Figure:
    figure = Figure(figsize=(2.8 * max(2, len(rollouts)), 3.4), layout="constrained")
    for axes, rollout in zip(figure.subplots(1, len(rollouts), squeeze=False)[0], rollouts, strict=True):
        path, steps, places = subgoal_places(agent, rollout, known)
        xy, aims = (np.stack(plane(agent.scaler.restore_goal(points))) for points in (path, places))
        draw_walls(axes, walls)
        axes.plot(*xy, color="tab:blue", linewidth=1.2, label="path")
        axes.plot(*np.stack([xy[:, steps.numpy()], aims], 1), color="tab:orange", linewidth=0.6)
        axes.scatter(*aims, s=12, color="tab:orange", zorder=3, label="subgoals")
        axes.scatter(*xy[:, 0], s=40, color="black", zorder=4, label="start")
        axes.scatter(*plane(rollout.goal), s=120, marker="*", color="tab:green", zorder=4, label="goal")
        axes.set_title(f"{rollout.case}: {len(path)} steps", fontsize=10)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False)
    return figure
