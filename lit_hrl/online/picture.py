"""Generated and reached subgoals, drawn over the maze."""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from torch import Tensor


def subgoal_picture(generated: Tensor, reached: Tensor, landmarks: dict[str, Tensor], walls: np.ndarray) -> Figure:
    """The first two goal coordinates. `walls` is [N, 4]: left, bottom, width and height."""
    figure = Figure(figsize=(5.5, 5.5), layout="constrained")
    axes = figure.subplots()
    for left, bottom, width, height in walls:
        axes.add_patch(Rectangle((left, bottom), width, height, color="0.85", linewidth=0))

    def draw(points: Tensor, **style: Any) -> None:
        x, y = points.detach().cpu().T[:2].numpy()
        axes.scatter(x, y, **style)

    draw(generated, s=7, color="tab:blue", alpha=0.6, label="generated")
    draw(reached, s=7, color="tab:red", alpha=0.6, label="reached")
    for (name, points), color in zip(landmarks.items(), cycle(("black", "tab:green", "tab:orange"))):
        draw(points, s=60, marker="*", color=color, label=name)
    axes.set_aspect("equal")
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return figure
