"""Generated and reached subgoals, drawn over the maze."""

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
    axes.scatter(*generated.T[:2].numpy(), s=7, color="tab:blue", alpha=0.6, label="generated")
    axes.scatter(*reached.T[:2].numpy(), s=7, color="tab:red", alpha=0.6, label="reached")
    for (name, points), color in zip(landmarks.items(), ("black", "tab:green", "tab:orange"), strict=False):
        axes.scatter(*points.detach().cpu().T[:2].numpy(), s=60, marker="*", color=color, label=name)
    axes.set_aspect("equal")
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return figure
