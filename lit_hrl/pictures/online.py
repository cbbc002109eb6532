"""Generated and reached subgoals, drawn over the maze."""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from torch import Tensor

from lit_hrl.pictures.maze import draw_walls, plane


def subgoal_picture(generated: Tensor, reached: Tensor, landmarks: dict[str, Tensor], walls: np.ndarray) -> Figure:
    figure = Figure(figsize=(5.5, 5.5), layout="constrained")
    axes = figure.subplots()
    draw_walls(axes, walls)

    def draw(points: Tensor, **style: Any) -> None:
        axes.scatter(*plane(points), **style)

    draw(generated, s=7, color="tab:blue", alpha=0.6, label="generated")
    draw(reached, s=7, color="tab:red", alpha=0.6, label="reached")
    for (name, points), color in zip(landmarks.items(), cycle(("black", "tab:green", "tab:orange"))):
        draw(points, s=60, marker="*", color=color, label=name)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return figure
